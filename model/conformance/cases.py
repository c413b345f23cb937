"""Conformance cases: a request, all that is needed to answer it, and navscope's answer. See docs/porting.md."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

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
from ..rules.rules import Config
from ..rules.text import to_data
from ..runtime.game_world import world_of_game
from ..runtime.learning import Learning
from ..scene import situation_of
from ..targeting.selector_state import SelectorState
from ..world.contract import World
from ..world.entities import Entity
from ..world.partial import PartialWorld
from ..world.plan import PlanWorld
from .answers import OPTIONAL, GameTables, LevelTables, Tables
from .matches import Match, play

if TYPE_CHECKING:
    from ..level.world import LevelWorld

Json = dict[str, Any]

# A case with these optional methods has a game's world; one with None has a level's.
Methods = Collection[str] | None
HEAD = {"format": "navscope-case", "version": 1}


def query_case(name: str, project: Project, world: "LevelWorld", request: Json, methods: Methods = None) -> Json:
    """With `four_methods` in the request, the world is asked only its basic questions, and the rest are estimated."""
    request = {"agent": None, "target": None, "seed": 0, "params": {}, "time": 0, "hits": []} | request
    config, (tables, asked) = storage.config_of(project, queries=[request["query"]]), _tabled(world, methods)
    situation = _situation(
        project, PartialWorld(asked) if "four_methods" in request else asked, project.entities, request
    )
    result = run_query(project.scope(), request["query"], situation, request["params"])
    setting = _setting(project, config, tables)
    version = 2 if "four_methods" in request or methods is not None else setting["config"]["version"]
    return _case(name, "query", request, result.to_json(trace=True)) | setting | {"version": version}


def selector_case(name: str, project: Project, world: "LevelWorld", request: Json, methods: Methods = None) -> Json:
    """Each of the request's `ticks` has its `time`, `entities`, `events` and `hits`."""
    config, (tables, asked) = storage.config_of(project, selectors=[request["selector"]]), _tabled(world, methods)
    selecting, expected = SelectorState(project.selectors[request["selector"]]), []
    for tick in request["ticks"]:
        moment = request | tick | {"target": selecting.target}
        selecting.update(_situation(project, asked, tick["entities"], moment), tick["events"])
        totals = None
        if selecting.evaluated:
            pairs = (
                zip(selecting.decision.candidates, selecting.decision.totals.tolist(), strict=True)
                if selecting.decision
                else ()
            )
            totals = {candidate: None if math.isnan(total) else total for candidate, total in pairs}
        expected.append({"target": selecting.target, "totals": totals})
    ticks = [tick | {"entities": _entities(tick["entities"], world.axes)} for tick in request["ticks"]]
    setting = _setting(project, config, tables)
    version = 2 if methods is not None else setting["config"]["version"]
    return _case(name, "selector", request | {"ticks": ticks}, expected) | setting | {"version": version}


def behaviour_case(name: str, project: Project, world: "LevelWorld", match: Match, methods: Collection[str]) -> Json:
    config, tables = storage.config_of(project, behaviours=set(match.agents.values())), GameTables(world, methods)
    ticks, intents = zip(*play(match, config, project.entities, world, cast(PlanWorld, tables)), strict=True)
    listed = [tick | {"entities": _entities(tick["entities"], world.axes)} for tick in ticks]
    request = {"agents": dict(match.agents), "seed": match.seed, "ticks": listed}
    setting = {"config": to_data(config), "world": tables.to_json(), "version": 2}
    return _case(name, "behaviour", request, list(intents)) | setting


def teaching_case(name: str, project: Project, request: Json) -> Json:
    """Each of the request's `lessons` has its `inputs` and `action`, and after each all the `probes` are decided."""
    config, learning, expected = storage.config_of(project, controllers=[request["controller"]]), Learning(), []
    for lesson in request["lessons"]:
        learning.teach(config, request["controller"], tuple(lesson["inputs"]), lesson["action"])
        own, *probed = learning.controllers[request["controller"]].decisions(
            np.array([lesson["inputs"], *request["probes"]], np.float64)
        )
        expected.append({"learnt": own["action"] == lesson["action"], "probes": probed})
    return _case(name, "teaching", request, expected) | {"config": to_data(config), "version": 2}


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
    """Each query as `navscope run` would ask it, and the first seconds of the entities that have a behaviour."""
    agents = {one.id: one.agent.behaviour for one in project.entities if one.agent and one.agent.behaviour}
    if not project.queries and not agents:
        raise InputError("the project has no queries to make cases of")
    world = Baker().world(project.level)
    preview, methods = situation_of(project, world), OPTIONAL if _needs_every_table(project) else None
    agent, target = (one and one.id for one in (preview.agent, preview.target))
    for query in project.queries:
        request = {"query": query, "agent": agent, "target": target, "seed": preview.seed}
        yield query_case(query, project, world.for_agent(preview.agent), request, methods)
    if agents:
        yield behaviour_case("behaviours", project, world, Match(agents, ticks=12, seed=preview.seed), OPTIONAL)


def _needs_every_table(project: Project) -> bool:
    """Otherwise a port works out clearance and cover from the obstacles alone, as those of version 1 do."""
    level = project.level
    is_plain = not (level.has_floors or level.links) and level.navigation.max_slope is None
    return not is_plain or any(one.open for one in level.obstacles) or any(one.radius for one in project.entities)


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


def _tabled(world: "LevelWorld", methods: Methods) -> tuple[Tables, World]:
    """The tables, and the world that fills them as it is asked."""
    if methods is None:
        return (tables := LevelTables(world)), tables
    return (game := GameTables(world, methods)), world_of_game(cast(PlanWorld, game))


def _setting(project: Project, config: Config, tables: Tables) -> Json:
    """The scene is a project of its own, so that it can be opened. Where all is in tables, it has no level."""
    version = version_needed(project.level)
    level = {"level": to_json(project.level, with_defaults=True, version=version)}
    scene = {"format": Project.FORMAT, "version": version} | (level if isinstance(tables, LevelTables) else {})
    entities = _entities(project.entities, tables.axes)
    return {"config": to_data(config), "scene": scene | {"entities": entities}, "world": tables.to_json()}


def _entities(entities: Iterable[Entity], axes: int) -> list[Json]:
    return [
        to_json(
            Entity.parse({key: one.fields()[key] for key in Entity.slots()} | {"position": one.position[:axes]}), True
        )
        for one in entities
    ]
