"""The inspector's forms for the nodes of a query."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...model.debugger.problems import Severity
from ...model.declare.errors import JsonPath
from ...model.declare.hints import Choice, Hint, Number, Numbers, Part
from ...model.declare.spec import Spec
from ...model.declare.tree import find, value_at
from ...model.declare.words import rounded, sentence
from ...model.picture.colours import ACCENT
from ...model.project import node_edits
from ...model.project.lengths import scaled_to_level
from ...model.project.node_paths import is_test, is_unwired, node_at, owner_of, row_of, sink_of
from ...model.query.assess import extent
from ...model.query.curves import PRESETS
from ...model.query.picking import PICKS
from ...model.query.query import Option, Projection
from ...model.query.scoring import Filter, Score
from ...model.query.tests import PointTest
from ...model.query.tests.base import Current
from ...model.query.trace import Measured
from ...model.targeting.selector import MODES, Perception
from ...widgets import theme
from ...widgets.controls import button, checkbox, column
from ...widgets.curve_editor import CurveEditor
from ...widgets.form import Form
from ...widgets.view import Child
from ..state.session import Session
from .problem_rows import SEVERITY_COLOURS, problem_rows
from .weights import limit_rows, sensitivity_row

MARK_COLOURS = SEVERITY_COLOURS | {Severity.HINT: ACCENT}


class NodeForms:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._curve = CurveEditor()

    def title(self, path: JsonPath) -> str:
        if is_test(path):
            return self.session.selection.item.title
        fixed = {"pick": "Pick", "projection": "Projection", "mode": "Take the best", "candidates": "Candidates"}
        return fixed.get(str(path[-1])) or f"{value_at(self.session.project, row_of(path)).title} {int(path[3]) + 1}"

    def rows(self, form: Form, path: JsonPath) -> Iterator[Child]:
        session, node = self.session, self.session.selection.item
        marked = [one for one in session.results.problems if one.mark and node_at(one.path) == path]
        yield column(
            [form.remark(sentence(one.text) + ".", MARK_COLOURS[one.severity], name="in game") for one in marked],
            show=bool(marked),
        )
        if is_test(path):
            yield from self._test(form, path, node)
        elif path[-1] == "pick":
            yield form.field(path, Part("Mode", of=PICKS), node)
            yield form.fields(session.project.preview, ("preview",), ["seed"] if node.random else [])
        elif path[-1] == "projection":
            yield form.all_fields(node, path) if node else None
            yield form.remark(
                "Delete this node to leave points where they were generated, on the ground or in the air."
            )
        elif path[-1] == "mode":
            yield form.field(path, Part("Evaluates", of=MODES), node)
        elif path[-1] == "candidates":
            selector = value_at(session.project, path[:2])
            node = selector.perception
            yield form.fields(selector, path[:2], ["candidates"])
            start = scaled_to_level(Perception.starter(), session.project.level)
            yield form.heading("Perception", self._switch(path[:2], "perception", selector, start))
            yield form.fields(selector, path[:2], ["perception"])
        elif path[0] == "selectors":
            node = value_at(session.project, row_of(path))
            yield form.fields(node, row_of(path), ["name", "total", "when"]), self._order(form, row_of(path))
            yield (
                form.heading("Stickiness"),
                form.fields(node, row_of(path), ["current_bonus", "switch_ratio", "min_time"]),
            )
        else:
            yield from self._option(form, path, value_at(session.project, row_of(path)))
        # These come last, so that a problem coming or going never moves a slider from under the pointer.
        yield form.remark(node.summary() if node else "")
        yield problem_rows(session, form, path)

    def _order(self, form: Form, row: JsonPath) -> Child:
        session, index, count = self.session, int(row[3]), len(value_at(self.session.project, row[:3]))

        def mover(label: str, to: int) -> Child:
            def move() -> None:
                session.apply("Reorder", node_edits.move_row(session.project, row, to))

            return button(label, move, width=int((form.room - theme.GAP) / 2), enabled=0 <= to < count)

        hint = Hint("Try it", value_at(session.project, row).summary())
        return form.labelled(hint, mover("↑ Earlier", index - 1), mover("↓ Later", index + 1)) if count > 1 else None

    def _option(self, form: Form, path: JsonPath, option: Option) -> Iterator[Child]:
        session, root = self.session, row_of(path)
        yield form.fields(option, root, ["name", "total", "when"]), self._order(form, root)
        if option.projection is None:
            add = partial(session.change, "Add projection", (*root, "projection"), {})
            yield form.action("Project its points", add, Projection.summary())
            yield form.fields(option, root, ["in_the_air"])
        yield form.heading("Points")
        yield form.fields(option, root, ["generator"])

    def _test(self, form: Form, path: JsonPath, test: PointTest) -> Iterator[Child]:
        session, measured = self.session, self.session.results.measured(path)
        if is_unwired(path):
            sink = sink_of(owner_of(path))
            yield form.action(
                "Wire it in", lambda: session.apply("Wire", node_edits.connect(session.project, path, sink))
            )
        yield form.fields(test, path, [key for key, slot in test.slots().items() if slot.hint and not slot.hint.late])
        low, high = _usual_values(measured)
        yield form.heading(
            "Filter", self._switch(path, "filter", test, {"equals": True} if test.is_binary else {"max": high})
        )
        yield test.filter and self._filter(form, (*path, "filter"), test, test.filter, (low, high))
        if measured is not None and not test.is_binary:
            yield self._curve.element(
                test, measured, form.width, lambda label, inner, value: session.change(label, (*path, *inner), value)
            )
        yield form.heading("Score", self._switch(path, "score", test, {}))
        in_query = row_of(path)[:1] == ("queries",)
        if test.score is not None:
            yield form.fields(test.score, (*path, "score"), ["weight"])
            yield sensitivity_row(session, form, path) if in_query else None
            yield self._score(form, (*path, "score"), test, test.score, (low, high))
        if owner_of(path)[0] == "selectors":
            yield form.heading("The target", self._switch(path, "current", test, {}), tip=Current.summary())
            yield form.fields(test, path, ["current"])
        yield form.heading("More")
        yield form.fields(test, path, [*(["combine", "if_empty"] if test.contexts() else []), "when"])
        yield limit_rows(session, form, str(path[1]), test) if in_query and test.score else None

    def _switch(self, path: JsonPath, key: str, test: Spec, start: object) -> Child:
        def change(on: bool) -> None:
            self.session.change(f"{'Add' if on else 'Remove'} {key}", (*path, key), start if on else None)

        words = {
            "filter": "reject points",
            "score": "rank the survivors",
            "perception": "only whom it senses",
            "current": "is treated differently",
        }[key]
        return checkbox(words, find(test, (key,)) is not None, change, name=key)

    def _filter(self, form: Form, path: JsonPath, test: PointTest, rule: Filter, usual: tuple[float, float]) -> Child:
        def change(equals: bool | None) -> None:
            self.session.change("Change filter", path, {"max": usual[1]} if equals is None else {"equals": equals})

        keep = None
        if test.yes_no or rule.equals is not None:
            words = {yes: test.answer(yes) if test.yes_no else "not 0" if yes else "0" for yes in (True, False)}
            keep = form.chooser(Hint("Keep"), {**words, None: "within bounds"}, rule.equals, change, "keep")
        hints = {
            key: Number(label, "Inclusive.", unit=test.unit, slider=usual, start=start, unset="no bound")
            for key, label, start in (("min", "At least", usual[0]), ("max", "At most", usual[1]))
        }
        return keep, form.fields(rule, path, hints if rule.equals is None else (), hints)

    def _score(self, form: Form, path: JsonPath, test: PointTest, score: Score, usual: tuple[float, float]) -> Child:
        keys = [key for key in score.slots() if key != "weight"]
        if test.is_binary:
            prefer = Choice("Prefer", words={"high": test.answer(True), "low": test.answer(False)})
            plain = score.range is None and score.curve.kind == "linear"
            return form.fields(score, path, ["prefer"] if plain else keys, {"prefer": prefer})
        declared = score.slots()["range"].hint
        assert isinstance(declared, Numbers)
        hints = {"range": replace(declared, start=usual, each=Number("", unit=test.unit))}

        def use_preset(name: str) -> None:
            self.session.change("Change curve", (*path, "curve"), PRESETS[name])

        presets = form.nested().chooser(
            Hint("Preset"), {name: name for name in PRESETS}, "choose…", use_preset, "preset"
        )
        return form.fields(score, path, keys, hints), presets


def _usual_values(measured: Measured | None) -> tuple[float, float]:
    """Find round numbers that take in all the test's values."""
    low, high = extent(measured.values) if measured else (0, 10)
    step = 10 ** math.floor(math.log10(max(high - low, 1) / 2))
    low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    return rounded(low, step), rounded(max(high, low + step), step)
