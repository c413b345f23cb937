"""Controllers as stored: what they sense, what they can do, and how they choose."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, rows
from ..declare.errors import InputError, check_limit, check_unique, quoted, raise_first, unknown
from ..declare.hints import PLAIN_NUMBER, Choice, Flag, Name, Number, Part, Several, Text
from ..declare.spec import Family, Spec
from ..declare.tree import once_per_spec, walk
from ..query.dynamic import Binding
from ..query.scope import Scope
from ..query.scoring import Score
from .network import ACTIVATIONS, Layer, Network
from .recipes import RECIPES, Recipe
from .scaling import Scaling, scaling_for

WEIGHT_LIMIT = 20_000
EXAMPLE_LIMIT = 50_000

_NUMBERS = Several("", each=PLAIN_NUMBER)


class Sense(NamedTuple):
    words: str
    keys: tuple[str, ...] = ()  # These fields of an input say what is sensed.
    needs_selector: bool = False
    since: int = 1


SENSES = {
    "attribute": Sense("an attribute", ("attribute",)),
    "enemies": Sense("how many it perceives", needs_selector=True),
    "target_distance": Sense("distance to its target", needs_selector=True),
    "count": Sense("how many of a context are near", ("context", "within"), since=2),
    "target_in_sight": Sense("whether it sees its target", needs_selector=True, since=2),
    "target_attribute": Sense("an attribute of its target", ("attribute",), needs_selector=True, since=2),
    "time_since_hit": Sense("seconds since it was hit", since=2),
    "query_finds": Sense("whether a query finds a point", ("query",), since=2),
    "query_total": Sense("a query's best total", ("query",), since=2),
}
SENSED_BY = {key for sense in SENSES.values() for key in sense.keys}


class Input(Spec):
    """One number that a controller is told. A living agent's reading is scaled, then held to the range."""

    title = "Input"

    name: Annotated[str, Text("Name")]
    min: Annotated[float, Number("Lowest", fixed=True, always_saved=True)] = 0.0
    max: Annotated[float, Number("Highest", fixed=True, always_saved=True)] = 1.0
    whole: Annotated[bool, Flag("Whole only", "A reading is rounded to the nearest.")] = True
    sense: Annotated[
        str,
        Choice(
            "Reads",
            words={name: sense.words for name, sense in SENSES.items()},
            added={name: sense.since for name, sense in SENSES.items()},
        ),
    ] = "attribute"
    attribute: Annotated[str | None, Name("Attribute", of="attribute", unset="the input's name")] = None
    context: Annotated[
        str | None, Name("Counts", "The agent never counts itself.", of="context", start="target", since=2)
    ] = None
    within: Annotated[
        float | None,
        Number("Within", unit="m", least=0, slider=(1, 40), fixed=True, unset="any distance", start=10, since=2),
    ] = None
    query: Annotated[str | None, Name("Query", "It is asked at each recheck.", of="query", since=2)] = None
    scale: Annotated[float, Number("Scale", "0.02 turns a health of 0 to 100 into 0 to 2.", unit="×", fixed=True)] = 1.0

    def check(self) -> None:
        if self.min >= self.max:
            raise InputError("the highest value must be above the lowest", ("max",))

    @property
    def reads_an_attribute(self) -> bool:
        return "attribute" in SENSES[self.sense].keys

    def faults(self, scope: Scope) -> Iterator[InputError]:
        """What keeps an agent from sensing it."""
        keys = SENSES[self.sense].keys
        for key in ("context", "query"):
            if key in keys and getattr(self, key) is None:
                yield InputError(f"the input {quoted(self.name)} needs a {key} to read", (key,))
        for path, message in scope.part_faults(self, ()):
            yield InputError(message, path)

    @property
    def attribute_read(self) -> str:
        return self.attribute or self.name

    def reading(self, raw: float) -> float:
        value = min(max(raw * self.scale, self.min), self.max)
        return (value + 0.5) // 1.0 if self.whole else value


class Controller(Spec):
    inputs: Annotated[tuple[Input, ...], Several("Inputs", each=Part("Input", of=Input), at_least=1)]
    actions: Annotated[tuple[str, ...], Several("Actions", each=Text("Action"), at_least=2)]

    def check(self) -> None:
        check_unique([one.name for one in self.inputs], "input", "inputs", "name")
        for index, action in enumerate(self.actions):
            if action in self.actions[:index]:
                raise InputError(f"duplicate action {quoted(action)}", ("actions", index))

    @property
    def input_names(self) -> list[str]:
        return [one.name for one in self.inputs]

    def outputs(self, inputs: Floats) -> Floats:
        """A row of outputs for each row of inputs. The highest acts; the first wins a tie."""
        raise NotImplementedError

    def decisions(self, inputs: Floats) -> list[dict[str, object]]:
        """What `navscope decide --json` prints."""
        outputs = self.outputs(inputs)
        return [
            {"action": self.actions[winner], "outputs": dict(zip(self.actions, row, strict=True))}
            for winner, row in zip(outputs.argmax(axis=1).tolist(), outputs.tolist(), strict=True)
        ]

    def faults(self) -> Iterator[InputError]:
        """The errors that keep the controller from deciding."""
        return iter(())


CONTROLLERS: Family[Controller] = Family("controller", default="network")


class Example(Spec):
    inputs: Annotated[tuple[float, ...], _NUMBERS]
    action: Annotated[str, Text("Action")]
    held_out: Annotated[bool, Flag("Held out", "It tests the network, which never learns from it.", since=2)] = False


class OffCell(Spec):
    """A hidden cell that is switched off. Its row of the next layer's weights is 0, and is kept here meanwhile."""

    place: Annotated[int, Number("Place", whole=True, least=0, fixed=True, since=2)]
    weights: Annotated[tuple[float, ...], Several("Weights", each=PLAIN_NUMBER, since=2)]


class StoredLayer(Spec):
    """`weights` has a row for each cell before the layer, and a column for each cell in it."""

    weights: Annotated[tuple[tuple[float, ...], ...], Several("", each=_NUMBERS)]
    biases: Annotated[tuple[float, ...], _NUMBERS]
    off: Annotated[tuple[OffCell, ...], Several("Cells off before it", each=Part("Cell", of=OffCell), since=2)] = ()

    def check(self) -> None:
        for index, cell in enumerate(self.off):
            if cell.place >= len(self.weights) or len(cell.weights) != len(self.biases):
                raise InputError("this cell does not fit the layer's weights", ("off", index))
            if any(self.weights[cell.place]):
                raise InputError("a cell that is off must have a row of zeros in the layer's weights", ("off", index))

    def layer(self) -> Layer:
        """The layer with the weights of the cells that are off put back."""
        weights = np.array(self.weights)
        for cell in self.off:
            weights[cell.place] = cell.weights
        return Layer(weights, np.array([self.biases]))


@CONTROLLERS.add("network", "Network")
class NetworkController(Controller):
    """A network that learns from examples. The action with the highest output wins."""

    recipe: Annotated[
        str, Choice("Recipe", words={name: one.words for name, one in RECIPES.items()}, always_saved=True)
    ] = "modern"
    hidden: Annotated[
        tuple[int, ...],
        Several(
            "Hidden cells",
            "A number for each layer.",
            each=Number("Cells", whole=True, least=1, fixed=True),
            always_saved=True,
        ),
    ] = (3,)
    activation: Annotated[
        str | None,
        Choice("Activation", "Of the hidden cells.", words={name: name for name in ACTIVATIONS}, unset="the recipe's"),
    ] = None
    rate: Annotated[
        float | None, Number("Learning rate", above=0, slider=(0.01, 1), fixed=True, unset="the recipe's", start=0.1)
    ] = None
    goal: Annotated[
        float | None,
        Number(
            "Goal",
            "Training stops at this mean error, once every row is right.",
            least=0,
            fixed=True,
            unset="the recipe's",
            start=0.05,
        ),
    ] = None
    seed: Annotated[
        int, Number("Seed", "Decides the first weights, and the order of the rows.", whole=True, fixed=True)
    ] = 0
    regularisation: Annotated[
        str,
        Choice(
            "Regularisation",
            "L2 keeps all weights small. L1 drives the needless ones to 0.",
            words={"l2": "L2: small weights", "l1": "L1: few weights"},
            since=2,
        ),
    ] = "l2"
    penalty: Annotated[
        float | None,
        Number(
            "Penalty",
            "The strength of the regularisation. More gives smoother borders, and 0 turns it off.",
            least=0,
            most=10,
            fixed=True,
            unset="the recipe's",
            start=0.01,
            since=2,
        ),
    ] = None
    noise: Annotated[
        float,
        Number(
            "Noise",
            "In each epoch, every input of every row is moved at random by up to this share of its range.",
            least=0,
            most=1,
            slider=(0, 0.5),
            fixed=True,
            since=2,
        ),
    ] = 0.0
    raw_inputs: Annotated[
        bool, Flag("Never scale", "Train on the inputs as they are, however large or small.", since=2)
    ] = False
    examples: tuple[Example, ...] = ()
    layers: tuple[StoredLayer, ...] = ()  # There are no layers until the network is trained.

    def check(self) -> None:
        super().check()
        shapes = list(pairwise(self.sizes))
        check_limit(sum((before + 1) * after for before, after in shapes), WEIGHT_LIMIT, "weights", ("hidden",))
        check_limit(len(self.examples), EXAMPLE_LIMIT, "examples", ("examples",))
        for index, example in enumerate(self.examples):
            if len(example.inputs) != len(self.inputs):
                raise InputError(
                    f"expected {len(self.inputs)} numbers, one for each input", ("examples", index, "inputs")
                )
            if example.action not in self.actions:
                raise InputError(unknown("action", example.action, self.actions), ("examples", index, "action"))
        found = [(len(one.weights), *{len(one.biases), *map(len, one.weights)}) for one in self.layers]
        if found and found != shapes:
            raise InputError(f"the weights do not fit a {'-'.join(map(str, self.sizes))} network", ("layers",))
        if self.layers and self.layers[0].off:
            raise InputError("only a hidden cell can be switched off", ("layers", 0, "off"))

    @property
    def sizes(self) -> list[int]:
        return [len(self.inputs), *self.hidden, len(self.actions)]

    @property
    def settings(self) -> Recipe:
        """The recipe with the user's own choices."""
        chosen = {"activation": self.activation, "rate": self.rate, "goal": self.goal, "penalty": self.penalty}
        return RECIPES[self.recipe]._replace(**{name: value for name, value in chosen.items() if value is not None})

    @once_per_spec
    def table(self) -> tuple[Floats, Ints]:
        """The examples' inputs, and the place of each one's action."""
        answers = np.array([self.actions.index(one.action) for one in self.examples], np.int64)
        return rows([one.inputs for one in self.examples], len(self.inputs)), answers

    @once_per_spec
    def held_out(self) -> Bools:
        """Which examples are held out."""
        return np.array([one.held_out for one in self.examples], np.bool_)

    @once_per_spec
    def ranges(self) -> tuple[Floats, Floats]:
        """Each input's lowest and highest value, as declared or as found in the examples."""
        values = np.vstack([self.table()[0], [one.min for one in self.inputs], [one.max for one in self.inputs]])
        return values.min(axis=0), values.max(axis=0)

    @once_per_spec
    def scaling(self) -> Scaling | None:
        """How training scales the inputs. The stored weights have it folded in, so they take raw numbers."""
        return None if self.raw_inputs else scaling_for(*self.ranges())

    def contradictions(self) -> dict[int, int]:
        """For each example that another contradicts, one that does."""
        alike: dict[tuple[float, ...], dict[str, int]] = {}
        for index, example in enumerate(self.examples):
            alike.setdefault(example.inputs, {}).setdefault(example.action, index)
        return {
            index: next(other for action, other in alike[example.inputs].items() if action != example.action)
            for index, example in enumerate(self.examples)
            if len(alike[example.inputs]) > 1
        }

    @once_per_spec
    def network(self) -> Network:
        off = frozenset((depth, cell.place) for depth, one in enumerate(self.layers) for cell in one.off)
        return Network([one.layer() for one in self.layers], self.settings.activation, self.settings.softmax, off=off)

    def with_network(self, network: Network) -> "NetworkController":
        """The stored layers alone give the network's answers, so a game need not know of scaling or of cells off."""
        layers = [
            {"weights": one.weights.tolist(), "biases": one.biases[0].tolist(), "off": []}
            for one in network.rescaled(None).layers
        ]
        for depth, place in sorted(network.off):
            weights = layers[depth]["weights"]
            layers[depth]["off"].append({"place": place, "weights": weights[place]})
            weights[place] = [0.0] * len(weights[place])
        return self.changed(layers=layers)

    def outputs(self, inputs: Floats) -> Floats:
        raise_first(self.faults())
        return self.network().forward(inputs)[-1]

    def faults(self) -> Iterator[InputError]:
        if not self.layers:
            yield InputError("the network has not been trained yet", ("layers",))


class Consideration(Spec):
    """What one input adds to one action: a weight times a curve, over the input's range unless it has its own."""

    title = "Consideration"

    action: Annotated[str, Text("Action")]
    input: Annotated[str, Text("Input")]
    score: Annotated[Score, Part("Score", of=Score, start={})]

    def check(self) -> None:
        for path, _, value in walk(self):
            if isinstance(value, Binding):
                raise InputError("a controller's numbers cannot be dynamic", path)

    def at(self, values: Floats, source: Input) -> Floats:
        return self.score.weight * self.score.curved(values, *(self.score.range or (source.min, source.max)))


@CONTROLLERS.add("utility", "Utility table")
class UtilityController(Controller):
    """Each action's output is the sum of its curves over the inputs. The highest wins."""

    considerations: tuple[Consideration, ...] = ()

    def check(self) -> None:
        super().check()
        for index, one in enumerate(self.considerations):
            known: dict[str, Sequence[str]] = {"action": self.actions, "input": self.input_names}
            for key, names in known.items():
                if getattr(one, key) not in names:
                    raise InputError(unknown(key, getattr(one, key), names), ("considerations", index, key))

    def outputs(self, inputs: Floats) -> Floats:
        outputs = np.zeros((len(inputs), len(self.actions)))
        for one in self.considerations:
            column = self.input_names.index(one.input)
            outputs[:, self.actions.index(one.action)] += one.at(inputs[:, column], self.inputs[column])
        return outputs
