"""What a picture of a level with floors costs its worker, in the plan and in 3D."""

import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.level.baker import Baker
from navscope.model.picture.camera import Camera
from navscope.model.picture.composition import Shot, compose
from navscope.model.picture.cuts import Cut
from navscope.model.picture.orbit import OrbitCamera
from navscope.model.project.project import Project

from .floors import level_of, levels, write_town
from .timing import timed

SIZE = {"width": 734, "height": 456}  # This is the canvas in a window of 1366 x 768.


def frames(name, level):
    baker = Baker()
    graph = baker.world(level).graph
    nodes = graph.positions[graph.islands == 0]
    walk = {"id": "walk", "type": "path_length", "context": "self", "score": {}}
    grid = {"type": "grid", "context": "self", "half_size": 12.5, "spacing": 0.25}
    project = {
        "level": level,
        "entities": [{"id": "agent", "position": nodes[len(nodes) // 2].tolist()}],
        "preview": {"agent": "agent"},
        "queries": {"walk": {"options": [{"name": "", "generator": grid, "tests": [walk]}]}},
    }
    evaluation = Evaluator(baker)(Request(Project.parse(project), "walk"))
    for view, blank in (("plan", Camera(**SIZE)), ("3D", OrbitCamera(**SIZE))):
        camera = blank.on(evaluation.world, evaluation.agent_position).framing(None if blank.in_3d else level.bounds)
        moving = replace(camera, moving=True)
        changes = {
            "dragged": [moving.orbited((k, 0)) if camera.in_3d else moving.panned((k, 0)) for k in range(9)],
            "at rest": [camera.panned((k, 0)) for k in range(9)],
            "cut moved": [replace(moving, cut=Cut(evaluation.world, camera.cut.top - k / 20)) for k in range(9)],
            "new heatmap": [camera] * 9,
        }
        times = {
            change: statistics.median(timed(lambda one=one: compose(Shot(evaluation, one))).cpu for one in cameras)
            for change, cameras in changes.items()
        }
        print(f"  {name}, {view}: " + ", ".join(f"{change} {taken:.0f} ms" for change, taken in times.items()))


def main():
    """paint a picture with 10,201 points, in CPU time"""
    with tempfile.TemporaryDirectory() as folder:
        level = levels(Path(folder))[0]
        frames(Path(level.models[0].file).name, level)
        frames("a million triangles", level_of({"file": write_town(Path(folder)), "up": "z"}))
