"""The import dialog's choices for a glTF or OBJ file."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from ...model.declare.words import counted
from ...model.importers.parsed_level import Taken
from ...model.picture.marks import shortened
from ...model.project.editor_state import ImportChoices
from ...widgets import theme
from ...widgets.controls import button, checkbox, combo, note, remove_button, row, text
from ...widgets.view import Child, Element

MOST_NODES = 200

Choose = Callable[[ImportChoices], object]

_KINDS = {"geometry": "geometry: walls and floors", "navmesh": "a navmesh"}
_UNKNOWN = "(guess)"


def labelled(label: str, *controls: Child) -> Element:
    return row(text(label), row(*controls), xoffset=70)


def model_rows(
    choices: ImportChoices, taken: Taken | None, width: int, choose: Choose, ask_navmesh: Callable[[], object]
) -> Iterator[Child]:
    """What was guessed stands in for each choice until that is made. Nothing is `taken` while the file is refused."""
    kind, up, inner = choices.taken_as or (taken and taken.kind), choices.up or (taken and taken.up), width - 70
    kinds = combo(_KINDS, kind or _UNKNOWN, lambda one: choose(choices.for_kind(one)), width=inner, name="import/as")
    yield labelled("Take as", kinds)
    axes = combo(
        {"y": "y", "z": "z"}, up or _UNKNOWN, lambda one: choose(choices.changed(up=one)), width=100, name="import/up"
    )
    yield labelled("Up axis", axes)
    if kind != "navmesh":
        words = shortened(Path(choices.navmesh).name, inner - 50) if choices.navmesh else "Choose the game's own…"
        tip = "Without one, a grid is baked from the geometry"
        drop = remove_button(lambda: choose(choices.changed(navmesh=None)), "Bake a grid instead", "import/no navmesh")
        yield labelled(
            "Navmesh", button(words, ask_navmesh, name="import/navmesh", tip=tip), drop if choices.navmesh else None
        )


def node_rows(choices: ImportChoices, nodes: Mapping[str, int], width: int, choose: Choose) -> Iterator[Child]:
    """A checkbox for each of the largest nodes, and for each that is left out."""

    def tick(name: str, on: bool) -> None:
        others = [one for one in choices.leave_out if one != name]
        choose(choices.changed(leave_out=others if on else [*others, name]))

    names = sorted({*sorted(nodes, key=lambda name: -nodes[name])[:MOST_NODES], *choices.leave_out})
    if len(names) > 1 or choices.leave_out:
        yield text("Nodes", font=theme.bold())
        for name in names:
            label = f"{shortened(name, width - 160)}  ({counted(nodes.get(name, 0), 'triangle')})"
            yield checkbox(label, name not in choices.leave_out, partial(tick, name), name=f"nodes/{name}", tip=name)
        if len(nodes) > MOST_NODES:
            yield note(f"These are the largest {MOST_NODES} of {len(nodes):,}.", width)
