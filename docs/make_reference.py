"""Write reference.md from the declarations: `python docs/make_reference.py`."""

import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from navscope.model.declare.hints import BINDINGS, Choice, Flag, Name, Named, Number, Numbers, Part, Several
from navscope.model.declare.schema import since_note
from navscope.model.declare.spec import Family, Hint, Slot, Spec
from navscope.model.declare.tree import to_json
from navscope.model.level.level import Area, Level, Obstacle, Platform, Ramp
from navscope.model.level.navgraphs import NAVIGATIONS, Link, Waypoint
from navscope.model.neuro.controller import CONTROLLERS, Consideration, Input
from navscope.model.project.canvas_notes import CanvasNote
from navscope.model.project.controller_expectations import OnController
from navscope.model.project.entities import PlacedEntity, Route
from navscope.model.project.expectations import EXPECTATIONS, Expectation, OnAgent, OnQuery, OnSelector
from navscope.model.project.fit_limits import FitLimit
from navscope.model.project.scenarios import Scenario
from navscope.model.project.script import Correction, Cue, Simulation
from navscope.model.query.curves import CURVES, PRESETS
from navscope.model.query.dynamic import CONDITIONS
from navscope.model.query.generators import GENERATORS
from navscope.model.query.picking import PICKS
from navscope.model.query.query import Option, Projection, Query
from navscope.model.query.scoring import Filter, Score
from navscope.model.query.tests import TESTS, PointTest
from navscope.model.query.tests.base import Current
from navscope.model.query.tests.direction import DIRECTIONS
from navscope.model.rules.behaviour import Agent, Behaviour
from navscope.model.targeting.selector import MODES, Perception, Profile, Selector
from navscope.model.world.entities import CONTEXTS

SECTIONS: dict[str, Iterable[type[Spec]]] = {
    "Generators": GENERATORS.members.values(),
    "Tests": [PointTest, Filter, Score, *TESTS.members.values()],
    "Directions": DIRECTIONS.members.values(),
    "Curves": CURVES.members.values(),
    "Picks": PICKS.members.values(),
    "Queries": [Query, Option, Projection, *BINDINGS.members.values(), *CONDITIONS.members.values()],
    "Selectors": [Selector, Perception, Profile, Current, *MODES.members.values()],
    "Controllers": [*CONTROLLERS.members.values(), Input, Consideration],
    "Behaviours": [Behaviour],
    "Expectations": [Expectation, OnQuery, OnSelector, OnAgent, OnController, *EXPECTATIONS.members.values(), FitLimit],
    "Levels": [Level, Obstacle, Platform, Ramp, Area],
    "Navigation": [*NAVIGATIONS.members.values(), Waypoint, Link],
    "Entities": [
        PlacedEntity,
        *CONTEXTS.members.values(),
        Route,
        Agent,
        Simulation,
        Cue,
        Correction,
        Scenario,
        CanvasNote,
    ],
}


def _kind(hint: Hint) -> str:
    match hint:
        case Number():
            limits = {">": hint.above, "≥": hint.least, "≤": hint.most}
            within = [f"{sign} {limit:g}" for sign, limit in limits.items() if math.isfinite(limit)]
            return " ".join(filter(None, ["whole number" if hint.whole else "number", *within, hint.unit]))
        case Numbers():
            return hint.forms
        case Choice():
            return ", ".join(f"`{json.dumps(value)}`" for value in hint.words)
        case Flag():
            return "true or false"
        case Name():
            return f"{hint.of} name"
        case Part():
            return hint.of.noun if isinstance(hint.of, Family) else (hint.of.title or hint.of.__name__).lower()
        case Several() | Named():
            return f"{'list' if isinstance(hint, Several) else 'map'} of {_kind(hint.each)}"
    return "text"


def _default(slot: Slot) -> str:
    if slot.required:
        return "required"
    value: Any = to_json(slot.default)
    return slot.hint.unset if value is None and slot.hint else f"`{json.dumps(value)}`"


def _with_since(words: str, version: int) -> str:
    return f"{words} {since_note(version)}".strip()


def _entry(spec: type[Spec]) -> Iterator[str]:
    title = "Every test" if spec is PointTest else spec.title or spec.__name__
    yield f"### {title}" + (f" (`{spec.kind}`)" if spec.kind else "")
    is_test = issubclass(spec, PointTest) and spec is not PointTest
    shared = {
        key
        for base in (PointTest, Expectation, OnQuery, OnSelector, OnAgent)
        if base in spec.__mro__[1:]
        for key in base.slots()
    }
    yield _with_since(spec.summary() + (" A yes/no test." if is_test and spec.yes_no else ""), spec.since)
    rows = [
        f"| `{key}` | {slot.hint.label} | {_kind(slot.hint)} | {_default(slot)} "
        f"| {_with_since(slot.hint.help, slot.since)} |"
        for key, slot in spec.slots().items()
        if slot.hint is not None and key not in shared
    ]
    if rows:
        yield "\n".join(["| key | in the editor | value | default | |", "|---|---|---|---|---|", *rows])


def reference() -> str:
    contents = " · ".join(f"[{title}](#{title.lower()})" for title in SECTIONS)
    blocks = ["# Reference", "Generated from the declarations by `python docs/make_reference.py`.", contents]
    for title, specs in SECTIONS.items():
        blocks += [f"## {title}", *(block for spec in specs for block in _entry(spec) if block)]
        if title == "Curves":
            rows = (f"| {name} | `{json.dumps(curve)}` |" for name, curve in PRESETS.items())
            blocks += ["### Presets", "\n".join(["| preset | curve |", "|---|---|", *rows])]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8", newline="\n")
