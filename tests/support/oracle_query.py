"""The contract's five stages, a point at a time over plain JSON. It shares no code with the engine.

It takes plain numbers and contexts that have members; the other cases have worked examples.
"""

import itertools
import math
import statistics

from support.oracle import TINY, OracleLevel

COMBINE = {"min": min, "max": max, "mean": statistics.fmean, "sum": sum}


class OracleScene:
    def __init__(self, project):
        self.project = project
        self.level = OracleLevel(project["level"])

    def members(self, context):
        if context in ("self", "target"):
            rule = {"entities": [self.project["preview"]["agent" if context == "self" else "target"]]}
        else:
            rule = self.project["contexts"][context]
        return [
            entity
            for entity in self.project["entities"]
            if entity["id"] in rule.get("entities", []) or rule.get("tag") in entity.get("tags", [])
        ]

    def on_ground(self, xy):
        return [*xy, float(self.level.ground(xy)[0])]

    def trace(self, option):
        """Every generated point, as `--trace` gives it, plus its `entity`."""
        points = self._generate(option["generator"])
        self._project(points, option.get("projection", {"max_distance": 1}))
        placed = [point for point in points if point["rejected_by"] is None]
        tests = option.get("tests", [])
        for test in tests if placed else []:
            for point, value in zip(placed, self._values(test, placed), strict=True):
                point["values"][test["id"]] = value
                if point["rejected_by"] is None and not passes(test, value):
                    point["rejected_by"] = test["id"]
        survivors = [point for point in placed if point["rejected_by"] is None]
        for test in tests:
            if "score" in test:
                add_scores(test, survivors)
        for point in survivors:
            point["total"] = sum(point["scores"].values())
        return points

    def _generate(self, generator):
        members = self.members(generator["context"])
        if generator["type"] == "entities":
            spots = [(member["position"], member) for member in members]
        else:
            spacing = generator["spacing"]
            line = [i * spacing for i in range(-99, 100) if abs(i * spacing) <= generator["half_size"] + TINY]
            centres = [member["position"] for member in members]
            spots = [([x + dx, y + dy], None) for x, y in centres for dy in line for dx in line]
        return [
            {"generated": xy, "entity": entity, "position": None, "rejected_by": None, "total": None}
            | {"values": {}, "scores": {}}
            for xy, entity in spots
        ]

    def _project(self, points, projection):
        taken = set()
        for point in points:
            if projection is None:
                point["position"] = self.on_ground(point["generated"])
            elif (node := self.level.project(point["generated"], projection["max_distance"])) is None:
                point["rejected_by"] = "projection"
            else:
                point["position"] = self.on_ground(self.level.nodes[node])
                point["rejected_by"] = "duplicate" if node in taken else None
                taken.add(node)

    def _values(self, test, points):
        if test["type"] == "attribute":
            return [(point["entity"] or {}).get("attributes", {}).get(test["name"]) for point in points]
        combine = COMBINE[test.get("combine", "max" if test["type"] == "visible" else "min")]
        rows = [self._measure(test, member, points) for member in self.members(test["context"])]
        return [combine(column) for column in zip(*rows, strict=True)]

    def _measure(self, test, member, points):
        here, spots = self.on_ground(member["position"]), [point["position"] for point in points]
        match test["type"]:
            case "distance":
                axes = 3 if test.get("mode") == "3d" else 2
                return [math.dist(here[:axes], spot[:axes]) for spot in spots]
            case "elevation":
                return [z - here[2] for _, _, z in spots]
            case "facing":
                facing = math.radians(member.get("facing", 0))
                offsets = [(x - here[0], y - here[1]) for x, y, _ in spots]
                return [math.cos(math.atan2(y, x) - facing) if x or y else 1 for x, y in offsets]
            case "path_length":
                return self.level.walks(here[:2], [spot[:2] for spot in spots])
            case "visible":
                heights = [test.get("item_height", eye_height(point["entity"] or {})) for point in points]
                targets = [(x, y, z + up) for (x, y, z), up in zip(spots, heights, strict=True)]
                clear, blocked = self.level.sight((*here[:2], here[2] + eye_height(member)), targets)
                assert (clear | blocked).all(), "a ray grazes, so the contract allows either answer"
                return [float(seen) for seen in clear]
        raise NotImplementedError(test["type"])


def eye_height(entity):
    return entity.get("eye_height", 1.7)


def passes(test, value):
    if value is None or (value == math.inf and test.get("unreachable") != "keep"):
        return False
    rule = test.get("filter", {})
    if "equals" in rule:
        return (value != 0) == rule["equals"]
    return rule.get("min", -math.inf) - TINY <= value <= rule.get("max", math.inf) + TINY


def add_scores(test, survivors):
    score, values = test["score"], [point["values"][test["id"]] for point in survivors]
    finite = [value for value in values if value != math.inf] or [0]
    yes_no = test["type"] == "visible" and test.get("combine") != "sum"
    low, high = score.get("range", (0, 1) if yes_no else (min(finite), max(finite)))
    for point, value in zip(survivors, values, strict=True):
        u = 0.5 if high - low < 1e-9 else min(max((value - low) / (high - low), 0), 1)
        u = 1 - u if score.get("prefer") == "low" else u
        point["scores"][test["id"]] = score.get("weight", 1) * curve(score.get("curve", {}), u)


def curve(shape, u):
    if shape.get("type") == "points":
        (u0, y0), (u1, y1) = next(pair for pair in itertools.pairwise(shape["points"]) if u <= pair[1][0])
        return y0 + (y1 - y0) * (u - u0) / (u1 - u0)
    return u ** shape.get("exponent", 1)


def best_first(points):
    """The survivors. The sort is stable, so ties go to the point generated first."""
    survivors = [point for point in points if point["rejected_by"] is None]
    return sorted(survivors, key=lambda point: -round(point["total"], 9))
