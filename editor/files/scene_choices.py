"""The import dialog's choices for a Godot scene, and its list of the nodes that were not understood."""

from collections.abc import Iterator, Mapping

from ...model.declare.words import counted, sentence
from ...model.importers.parsed_level import ParsedLevel
from ...model.picture.colours import WARNING
from ...model.picture.marks import shortened
from ...model.project.editor_state import ImportChoices
from ...widgets import theme
from ...widgets.controls import combo, note, text
from ...widgets.view import Child
from .model_choices import Choose, labelled

MOST_UNREAD = 300

_GROUNDS = {
    None: "its navmesh, among its walls",
    "geometry": "a grid, baked from its walls",
    "navmesh": "its navmesh alone",
}


def scene_rows(choices: ImportChoices, parsed: ParsedLevel, width: int, choose: Choose) -> Iterator[Child]:
    def walk_on(kind: str | None) -> None:
        choose(choices.for_kind(kind) if kind else choices.changed(taken_as=None))

    def use_layer(layer: int) -> None:
        choose(choices.changed(navigation_layer=layer))

    if parsed.navigation_layers:
        yield labelled("Walk on", combo(_GROUNDS, choices.taken_as, walk_on, width=width - 70, name="import/as"))
    if len(layers := parsed.navigation_layers) > 1:
        words = {layer: f"navigation layer {layer}" for layer in sorted(layers)}
        yield labelled("Layer", combo(words, layers[0], use_layer, width=width - 70, name="import/layer"))


def unread_rows(unread: Mapping[str, str], width: int) -> Iterator[Child]:
    if not unread:
        return
    yield text(f"Not read: {counted(len(unread), 'node')}", WARNING, font=theme.bold(), name="import/unread")
    nodes: dict[str, list[str]] = {}
    for node, cause in list(unread.items())[:MOST_UNREAD]:
        nodes.setdefault(cause, []).append(shortened(node, width - 20))
    for place, (cause, names) in enumerate(nodes.items()):
        yield note(sentence(cause) + ":", width, WARNING)
        yield note("\n".join(names), width - 12, indent=12, name=f"import/unread/{place}")
    if len(unread) > MOST_UNREAD:
        yield note(f"The command lists the other {len(unread) - MOST_UNREAD:,}, with --json.", width)
