"""Conformance cases: a request, all that is needed to answer it, and navscope's answer. See docs/porting.md."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..declare.errors import InputError
from ..declare.files import write_atomically
from ..declare.json_text import format_json
from ..declare.tree import to_json, version_needed
from ..level.baker import Baker
from ..project import storage
from ..project.project import Project
from ..query.chance import uniform
from ..query.pipeline import picks_in, run_query
from ..query.situation import Hit, Situation
from ..rules.text import to_data
from ..scene import situation_of
from ..targeting.selector_state import SelectorState
from ..world.contract import World
from ..world.entities import Entity
from ..world.partial import PartialWorld
from .answers import AnswerTables

if TYPE_CHECKING:
    from ..level.world import LevelWorld

Json = dict[str, Any]

HEAD = {"format": "navscope-case", "version": 1}


def query_case(name: str, project: Project, world: "LevelWorld", request: Json) -> Json:
    """With `four_methods` in the request, the world is asked only its basic questions, and the rest are estimated."""
    request = {"agent": None, "target": None, "seed": 0, "params": {}, "time": 0, "hits": []} | request
    config, tables = storage.config_of(project, queries=[request["query"]]), AnswerTables(world)
    situation = _situation(
        project, PartialWorld(tables) if "four_methods" in request else tables, project.entities, request
    )
    result = run_query(project.scope(), request["query"], situation, request["params"])
    setting = {"config": to_data(config), "scene": _scene(project), "world": tables.to_json()}
    version = 2 if "four_methods" in request else setting["config"]["version"]
    return _case(name, "query", request, result.to_json(trace=True)) | setting | {"version": version}


def selector_case(name: str, project: Project, world: "LevelWorld", request: Json) -> Json:
    """Each of the request's `ticks` has its `time`, `entities`, `events` and `hits`."""
    config, tables = storage.config_of(project, selectors=[request["selector"]]), AnswerTables(world)
    selecting, expected = SelectorState(project.selectors[request["selector"]]), []
    for tick in request["ticks"]:
        moment = request | tick | {"target": selecting.target}
        selecting.update(_situation(project, tables, tick["entities"], moment), tick["events"])
        totals = None
        if selecting.evaluated:
            pairs = (
                zip(selecting.decision.candidates, selecting.decision.totals.tolist(), strict=True)
                if selecting.decision
                else ()
            )
            totals = {candidate: None if math.isnan(total) else total for candidate, total in pairs}
        expected.append({"target": selecting.target, "totals": totals})
    ticks = [tick | {"entities": _entities(tick["entities"])} for tick in request["ticks"]]
    setting = {"config": to_data(config), "scene": _scene(project), "world": tables.to_json()}
    return _case(name, "selector", request | {"ticks": ticks}, expected) | setting


def controller_case(name: str, project: Project, request: Json) -> Json:
    """The request's `sensed` has rows of raw numbers, one for each input."""
    config = storage.config_of(project, controllers=[request["controller"]])
    controller = config.controllers[request["controller"]]
    rows = [[one.reading(raw) for one, raw in zip(controller.inputs, row, strict=True)] for row in request["sensed"]]
    expected = [{"inputs": row} | one for row, one in zip(rows, controller.decisions(np.array(rows)), strict=True)]
    return _case(name, "controller", request, expected) | {"config": to_data(config)}


def random_case(name: str, keys: list[list[int]]) -> Json:
    return _case(name, "random", {"keys": keys}, [int(uniform(*row)[0] * 2**32) for row in keys])


def project_cases(project: Project) -> Iterator[Json]:
    """Each query as `navscope run` would ask it."""
    if not project.queries:
        raise InputError("the project has no queries to make cases of")
    if lacking := _beyond_cases(project):
        raise InputError(f"a case cannot hold {lacking}, so the project's queries cannot be made into cases")
    world = Baker().world(project.level)
    preview = situation_of(project, world)
    agent, target = (one and one.id for one in (preview.agent, preview.target))
    for query in project.queries:
        yield query_case(
            query, project, world, {"query": query, "agent": agent, "target": target, "seed": preview.seed}
        )


def _beyond_cases(project: Project) -> str | None:
    """A case's tables are in plan, and a port works out clearance and cover from the obstacles alone."""
    level = project.level
    uses = {
        "a level with floors": level.has_floors,
        "links": level.links,
        "a steepest slope": level.navigation.max_slope is not None,
        "an open door": any(one.open for one in level.obstacles),
        "an entity with its own radius": any(one.radius for one in project.entities),
    }
    return next((what for what, is_used in uses.items() if is_used), None)


def write_cases(cases: Iterable[Json], folder: Path, check: Callable[[Path], object]) -> list[str]:
    """Writes nothing unless every case can be made and every file passes `check`.

    `index.json` lists the files, as older ones may lie there too.
    """
    files = {}
    for number, case in enumerate(cases, 1):
        plain = re.sub(r"[^a-z0-9_]+", "-", case["name"].lower()).strip("-")[:60]
        files[f"{number:03}-{plain}".strip("-") + ".json"] = format_json(case)
    for name in (*files, "index.json"):
        check(folder / name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else (error.strerror or str(error)).lower()
        raise InputError(f"cannot be used as a folder: {cause}", source=str(folder)) from None
    index = format_json({"format": "navscope-cases", "version": 1, "cases": list(files)})
    for name, text in (files | {"index.json": index}).items():
        write_atomically(folder / name, text.encode("utf-8"))
    return list(files)


def _case(name: str, kind: str, request: Json, expected: Any) -> Json:
    return HEAD | {"name": name, "kind": kind, "request": request, "expected": expected}


def _situation(project: Project, world: World, entities: Iterable[Entity], moment: Json) -> Situation:
    by_id = {entity.id: entity for entity in entities}
    return Situation(
        world,
        tuple(by_id.values()),
        project.contexts,
        by_id.get(moment["agent"]),
        by_id.get(moment["target"]),
        moment["seed"],
        picks_in(project.scope()),
        time=moment["time"],
        hits=[Hit(**hit) for hit in moment["hits"]],
        destinations={name: tuple(spot) for name, spot in moment.get("destinations", {}).items()},
    )


def _scene(project: Project) -> Json:
    """A project of its own, so that it can be opened."""
    level = to_json(project.level, with_defaults=True, version=version_needed(project.level))
    return {
        "format": Project.FORMAT,
        "version": version_needed(project.level),
        "level": level,
        "entities": _entities(project.entities),
    }


def _entities(entities: Iterable[Entity]) -> list[Json]:
    return [
        to_json(Entity.parse({key: entity.fields()[key] for key in Entity.slots()} | {"position": entity.xy}), True)
        for entity in entities
    ]
