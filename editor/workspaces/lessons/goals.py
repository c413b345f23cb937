"""What a step can wait for. Each goal can also meet itself, for a learner who is stuck."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from ....model.declare.errors import InputError, located, quoted, unknown
from ....model.declare.hints import Number, Part, Text
from ....model.declare.spec import Family, Spec
from ....model.declare.tree import find, replaced, to_json
from ....model.declare.words import amount
from ....model.neuro.controller import NetworkController
from ....model.project.expectations import spot_text
from ....model.project.project import Project
from ....model.world.units import XY
from ...panels.workspace import Workbench
from ..neuro.workspace import NeuroWorkspace
from .addresses import in_words, path_of
from .showing import INPUTS, SPOT, Showing, controller_on_show, one_of, verify_inputs


class Goal(Spec):
    def describe(self) -> str:
        """What the student must do."""
        return self.title.lower()

    def verify(self, project: Project) -> None:
        """Raise InputError if it cannot be met in this project."""
        raise NotImplementedError

    def holds(self, bench: Workbench) -> bool:
        """This may raise InputError, if the learner has removed what it is about."""
        raise NotImplementedError

    def meet(self, bench: Workbench) -> None:
        raise NotImplementedError

    def reached(self, bench: Workbench) -> None:
        """The guide calls this once, when it holds and the mouse has let go."""


GOALS: Family[Goal] = Family("goal", key=None)


@GOALS.add("showing", "Showing")
class Shown(Goal):
    showing: Annotated[Showing, Part("Showing", of=Showing)]

    def check(self) -> None:
        if self.showing.area is not None:
            raise InputError("a step can show an area, but not wait for one", ("showing", "area"))
        if all(value is None for value in self.showing.fields().values()):
            raise InputError("must not be empty", ("showing",))

    def describe(self) -> str:
        return self.showing.describe()

    def verify(self, project: Project) -> None:
        with located("showing"):
            self.showing.verify(project)

    def holds(self, bench: Workbench) -> bool:
        return self.showing.holds(bench)

    def meet(self, bench: Workbench) -> None:
        self.showing.apply(bench)

    def reached(self, bench: Workbench) -> None:
        """The playhead stops at the moment that the step goes on to describe."""
        Showing(time=self.showing.time).apply(bench)


@GOALS.add("value", "Value")
class Value(Goal):
    value: Annotated[str, Text("Value")]
    is_: Any = None
    min: Annotated[float | None, Number("At least", fixed=True)] = None
    max: Annotated[float | None, Number("At most", fixed=True)] = None

    def check(self) -> None:
        if (self.is_ is None) == (self.min is None and self.max is None):
            raise InputError(f"needs either {quoted('is')}, or {quoted('min')}, {quoted('max')} or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise InputError(f"must not be less than min, which is {self.min:g}", ("max",))

    def describe(self) -> str:
        bounds = [
            f"{words} {amount(one)}"
            for words, one in (("at least", self.min), ("at most", self.max))
            if one is not None
        ]
        return f"make {in_words(self.value)} {' and '.join(bounds) or quoted(self.is_)}"

    @property
    def _answer(self) -> Any:
        bounds = [one for one in (self.min, self.max) if one is not None]
        return sum(bounds) / len(bounds) if bounds else self.is_

    def verify(self, project: Project) -> None:
        with located("value"):
            path = path_of(project, self.value)
        try:
            replaced(project, path, self._answer)
        except InputError as error:
            raise InputError(f"it can never be {quoted(self._answer)}: {error.message}", ("value",)) from None

    def holds(self, bench: Workbench) -> bool:
        project = bench.session.project
        found = to_json(find(project, path_of(project, self.value)), with_defaults=True)
        if isinstance(self.is_, dict) and isinstance(found, dict):
            return all(found.get(key) == value for key, value in self.is_.items())
        if self.is_ is not None:
            return found == self.is_
        low, high = -math.inf if self.min is None else self.min, math.inf if self.max is None else self.max
        return isinstance(found, int | float) and low <= found <= high

    def meet(self, bench: Workbench) -> None:
        bench.session.change("Do the step", path_of(bench.session.project, self.value), self._answer)


def count_like(item: Any, items: Sequence[Any]) -> int:
    """Objects are alike if they have the same type, and other values if they are equal."""
    if isinstance(item, dict):
        return sum(isinstance(one, Spec) and one.kind == item.get("type", one.kind) for one in items)
    return to_json(items).count(item)


@GOALS.add("adds", "Adds", since=2)
class Adds(Goal):
    """The list then has `count` items like this one."""

    adds: Any
    to: Annotated[str, Text("To")]
    count: Annotated[int, Number("Count", whole=True, least=1, fixed=True)] = 1

    def describe(self) -> str:
        what = self.adds.get("type", "one") if isinstance(self.adds, dict) else self.adds
        return f"add {what} to the {self.to.rpartition('/')[2]}"

    def _added(self, project: Project) -> Project:
        path = path_of(project, self.to)
        if not isinstance(items := find(project, path), tuple):
            raise InputError(f"{quoted(self.to)} is not a list")
        return replaced(project, path, [*items, self.adds])

    def verify(self, project: Project) -> None:
        try:
            self._added(project)
        except InputError as error:
            raise InputError(error.message, ("adds",)) from None

    def holds(self, bench: Workbench) -> bool:
        project = bench.session.project
        return count_like(self.adds, find(project, path_of(project, self.to)) or ()) >= self.count

    def meet(self, bench: Workbench) -> None:
        bench.session.edit("Do the step", self._added(bench.session.project))


@GOALS.add("entity", "Entity near")
class Near(Goal):
    entity: Annotated[str, Text("Entity")]
    near: Annotated[XY, SPOT]
    within: Annotated[float, Number("Within", unit="m", above=0, fixed=True)] = 2.0

    def describe(self) -> str:
        return f"move {self.entity} to within {amount(self.within, 'm')} of {spot_text(self.near)}"

    def verify(self, project: Project) -> None:
        with located("entity"):
            project.entity_index(self.entity)

    def holds(self, bench: Workbench) -> bool:
        entity = bench.session.project.entity(self.entity)
        return entity is not None and math.dist(entity.xy, self.near) <= self.within

    def meet(self, bench: Workbench) -> None:
        index = bench.session.project.entity_index(self.entity)
        bench.session.change(
            "Do the step", ("entities", index, "position"), bench.session.viewport.position_under(self.near)
        )


@GOALS.add("trained", "Trained")
class Trained(Goal):
    trained: Annotated[str, one_of("Trained", "one example", "every example")]

    def describe(self) -> str:
        return "press One example" if self.trained == "one example" else "train until every row is right"

    def verify(self, project: Project) -> None:
        if not any(isinstance(one, NetworkController) and one.examples for one in project.controllers.values()):
            raise InputError("the project has no network with examples", ("trained",))

    def holds(self, bench: Workbench) -> bool:
        training = bench.feature(NeuroWorkspace).training
        if self.trained == "one example":
            return training.backprop is not None
        checkpoint, trainer = training.checkpoint, training.trainer
        return bool(checkpoint and trainer and checkpoint.correct == trainer.rows and not training.running)

    def meet(self, bench: Workbench) -> None:
        training = bench.feature(NeuroWorkspace).training
        if self.trained == "one example":
            training.one_example()
        else:
            training.set_pace("watch" if training.pace == "slow" else training.pace)
            if not training.running:
                training.toggle()


@GOALS.add("chooses", "Chooses")
class Chooses(Goal):
    chooses: Annotated[str, Text("Action")]
    inputs: Annotated[tuple[float, ...], INPUTS]

    def describe(self) -> str:
        return f"teach it {self.chooses} for {', '.join(map(amount, self.inputs))}"

    def verify(self, project: Project) -> None:
        verify_inputs(project, self.inputs)
        actions = [action for one in project.controllers.values() for action in one.actions]
        if self.chooses not in actions:
            raise InputError(unknown("action", self.chooses, actions), ("chooses",))

    def _controller_fits(self, bench: Workbench) -> bool:
        controller = controller_on_show(bench)
        return len(controller.inputs) == len(self.inputs) and self.chooses in controller.actions

    def holds(self, bench: Workbench) -> bool:
        workspace, controller = bench.feature(NeuroWorkspace), controller_on_show(bench)
        if workspace.training.running or not self._controller_fits(bench):
            return False
        outputs = workspace.probe.outputs(controller, np.array([self.inputs]))
        return controller.actions[int(outputs.argmax())] == self.chooses

    def meet(self, bench: Workbench) -> None:
        if not self._controller_fits(bench):
            raise InputError("the controller no longer has these inputs and this action")
        bench.feature(NeuroWorkspace).probe.teach(self.inputs, self.chooses)
