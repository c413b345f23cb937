"""A port of the evaluator that follows docs/porting.md section by section, with only the standard library."""

import itertools
import math
from collections import namedtuple

EPS, INF = 1e-9, math.inf
YES_NO = {"visible", "in_view", "low_cover", "line_of_fire", "path_exists", "reached_first"}
YES_NO |= {"has_tag", "is_current", "in_area"}
WHOLE = {"count", "rings", "cells", "rows", "columns", "seed"}

Point = namedtuple("Point", "xyz entity obstacle", defaults=(None, None))
Contact = namedtuple("Contact", "entity sensed seen")


def held(x, low, high):
    return min(max(x, low), high)


def minus(a, b, axes=2):
    return [a[axis] - b[axis] for axis in range(axes)]


def apart(p, q, axes=2):
    return math.hypot(*minus(p.xyz, q.xyz, axes))


def direction(degrees):
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0


def cosine(v, w, axes=2):
    size = math.hypot(*v[:axes]) * math.hypot(*w[:axes])
    return 1 if size <= EPS else held(sum(v[axis] * w[axis] for axis in range(axes)) / size, -1, 1)


def facing(p):
    return p.entity["facing"] if p.entity else 0


def above(p, height=None):
    eye_height = p.entity["eye_height"] if p.entity else 1.7
    return *p.xyz[:2], p.xyz[2] + (eye_height if height is None else height)


def in_cone(m, p, angle):
    return cosine(minus(p.xyz, m.xyz), direction(facing(m))) >= math.cos(math.radians(angle / 2)) - EPS


def to_segment(p, a, b):
    along, offset = minus(b, a), minus(p, a)
    share = held((offset[0] * along[0] + offset[1] * along[1]) / max(math.hypot(*along) ** 2, EPS**2), 0, 1)
    return math.hypot(offset[0] - share * along[0], offset[1] - share * along[1])


def within(value, bounds):
    return bounds.get("min", -INF) - EPS <= value <= bounds.get("max", INF) + EPS


def hashed(*keys):
    s = 0
    for key in keys:
        s = ((s ^ key % 2**32) + 0x9E3779B9) % 2**32
        s = (s ^ s >> 16) * 0x85EBCA6B % 2**32
        s = (s ^ s >> 13) * 0xC2B2AE35 % 2**32
        s ^= s >> 16
    return s


def edges(shape):
    """With the solid on the left."""
    for place, ring in enumerate([shape["polygon"], *shape.get("holes", [])]):
        ring = [*ring, ring[0]]
        anticlockwise = sum(a[0] * b[1] - a[1] * b[0] for a, b in itertools.pairwise(ring)) > 0
        yield from itertools.pairwise(ring if anticlockwise == (place == 0) else ring[::-1])


def distance_to_shape(xy, shape):
    x, y = xy[:2]
    crossed = sum(
        (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]) for a, b in edges(shape)
    )
    return 0 if crossed % 2 else min(to_segment(xy, a, b) for a, b in edges(shape))


def centroid(shape):
    parts = [(a[0] * b[1] - a[1] * b[0], a, b) for a, b in edges(shape)]
    return [sum(w * (a[axis] + b[axis]) for w, a, b in parts) / (3 * sum(w for w, _, _ in parts)) for axis in (0, 1)]


def rounded(numbers):
    return tuple(round(one, 7) for one in numbers)


class World:
    def __init__(self, case):
        self.tables, self.level, self._exact = case["world"], case["scene"]["level"], {}

    def ask(self, table, *numbers):
        if table not in self._exact:
            self._exact[table] = {rounded(row[:-1]): row for row in self.tables[table]}
        close = (
            row for row in self.tables[table] if all(abs(a - b) <= 1e-6 for a, b in zip(numbers, row, strict=False))
        )
        return (self._exact[table].get(rounded(numbers)) or next(close))[-1]

    def on_ground(self, xy, entity=None, obstacle=None):
        return Point((xy[0], xy[1], self.ask("ground", *xy[:2])), entity, obstacle)

    def sees(self, m, target):
        return self.ask("sees", *above(m), *target)

    def walk(self, start, end, table="path_length"):
        length = self.ask(table, *start.xyz[:2], *end.xyz[:2])
        return INF if length is None else length

    def reachable(self, start, distance, spacing):
        return self.ask("nodes_within", *start.xyz[:2], distance, spacing)

    def project_on_island(self, home, max_distance, xy):
        return self.ask("project_on_island", *home, max_distance, *xy)

    def cost(self, start, end):
        return self.walk(start, end, "path_cost")

    def path(self, start, end):
        """Its steps: the two ends and the length of each."""
        corners = self.ask("path", *start, *end)
        return None if corners is None else [(a, b, math.dist(a, b)) for a, b in itertools.pairwise(corners)]

    def room(self, xy, max_distance):
        return min(self.clearance(xy), max_distance)

    def cover(self, centres, g):
        """Each spot on a side, the way out from it, and its obstacle."""
        for one in self.level.get("obstacles", []):
            tagged = "tag" not in g or g["tag"] in one.get("tags", [])
            if not (one["blocks_sight"] and one["height"] >= g["min_height"] and tagged):
                continue
            total = sum(math.dist(a, b) for a, b in edges(one))
            n = max(math.floor(total / g["spacing"] + 0.5), 1)
            for k in range(n):
                left = (k + 0.5) * total / n
                for a, b in edges(one):
                    if left < (size := math.dist(a, b)) - EPS:
                        break
                    left -= size
                dx, dy = (part / size for part in minus(b, a))
                spot, out = (a[0] + left * dx, a[1] + left * dy), (dy, -dx)
                if self.clearance(along(spot, out, g["gap"])) > 0:
                    yield spot, out, one

    def clearance(self, xy):
        blockers = [one for one in self.level.get("obstacles", []) if one["blocks_movement"]]
        return min((distance_to_shape(xy, one) for one in blockers), default=INF)


def along(xy, way, distance):
    return xy[0] + distance * way[0], xy[1] + distance * way[1]


class FourMethodWorld(World):
    """The section "Estimates"."""

    def project(self, xy, max_distance):
        return self.ask("project", max_distance, *xy[:2])

    def length(self, start, end):
        return self.walk(Point(start), Point(end))

    def cost(self, start, end):
        return self.walk(start, end)

    def project_on_island(self, home, max_distance, xy):
        found = self.project(xy, max_distance)
        return found if found and self.length(home, found) < INF else None

    def lattice(self, origin, radius, spacing):
        n = math.floor((radius + EPS) / spacing)
        for j, i in itertools.product(range(-n, n + 1), repeat=2):
            inside = math.hypot(i * spacing, j * spacing) <= radius + EPS
            if inside and (found := self.project(along(origin, (i, j), spacing), 0.71 * spacing)):
                yield (j, i), found

    def reachable(self, start, distance, spacing):
        origin, spots = self.project(start.xyz, self.tables["reach"]), {}
        for _, found in self.lattice(origin, distance, spacing) if origin else ():
            spots.setdefault(found[2], found[:2])
        return [xy for xy in spots.values() if self.length(start.xyz, xy) <= distance + EPS]

    def path(self, start, end):
        if (left := self.length(start, end)) == INF:
            return None
        origin, s = self.project(start, self.tables["reach"])[:2], max(self.tables["reach"] / 2, 0.1)
        nodes = {cell: (xy[:2], self.length(start, xy)) for cell, xy in self.lattice(origin, left + s, s)}
        here, cell, steps = end, tuple(math.floor((end[axis] - origin[axis]) / s + 0.5) for axis in (1, 0)), []
        while True:
            around = itertools.product(*(range(at - 2, at + 3) for at in cell))
            misfits = {
                one: abs(w + math.dist(xy, here) - left) + 0.05 * (math.dist(xy, here) + math.dist(xy, origin))
                for one in around
                if one in nodes
                for xy, w in [nodes[one]]
                if w < left - 1e-6
            }
            if not misfits:
                return [*steps, (here, origin, left)]
            cell = next(one for one, misfit in misfits.items() if misfit <= min(misfits.values()) + 1e-6)
            steps.append((here, nodes[cell][0], left - nodes[cell][1]))
            here, left = nodes[cell]

    def fans(self, points, within, height, rounds):
        """For each fan its foot, and for each ray the hit and the spot behind it."""
        q = max(self.tables["reach"], 0.2)
        far = within + 2.7 * q
        n = math.floor(far / q)
        offsets = [(j, i) for j, i in itertools.product(range(-n, n + 1), repeat=2) if math.hypot(i, j) * q <= far]
        for j, i in sorted({(y // q + j, x // q + i) for x, y, *_ in points for j, i in offsets}):
            if foot := self.project(((i + 0.5) * q, (j + 0.5) * q), 0.71 * q):
                yield foot, [self.feel(foot, direction(4 + 15 * k), height, q, rounds) for k in range(24)]

    def feel(self, foot, way, height, q, rounds):
        z = self.ask("ground", *foot[:2])

        def clear(distance):
            return self.ask("sees", *foot[:2], z + height, *along(foot, way, distance), z + height)

        free, stretch = 0, 1.25 * q
        if clear(stretch):
            return None, None
        for _ in range(rounds):
            stretch /= 8
            free += stretch * next((k for k in range(7) if not clear(free + (k + 1) * stretch)), 7)
        hit = along(foot, way, free + stretch / 2)
        behind = self.project(along(hit, way, q / 4), q / 4)
        return (None, None) if behind and self.ask("ground", *behind[:2]) > z + height / 2 else (hit, behind)

    def room(self, xy, max_distance):
        walls = [
            math.dist(hit, xy[:2])
            for foot, rays in self.fans([xy], max_distance, 0.3, 1)
            for hit, behind in rays
            if hit and not (behind and self.length(foot, behind) <= 1.1 * math.dist(foot[:2], behind[:2]) + EPS)
        ]
        return min([max_distance, *walls])

    def cover(self, centres, g):
        kept, height = [], max(g["min_height"] - 0.05, 0.05)
        for _, rays in self.fans([m.xyz for m in centres], g["radius"] + g["gap"], height, 2):
            for (a, _), (b, _) in itertools.pairwise([*rays, rays[0]]):
                if a and b and (size := math.dist(a, b)) <= 0.43 * max(self.tables["reach"], 0.2):
                    spot, out = along(a, minus(b, a), 0.5), ((a[1] - b[1]) / size, (b[0] - a[0]) / size)
                    if all(math.dist(along(spot, out, g["gap"]), other) >= 0.8 * g["spacing"] for other in kept):
                        kept.append(along(spot, out, g["gap"]))
                        yield spot, out, None


class Moment:
    def __init__(self, config, world, entities, request):
        self.config, self.world, self.entities, self.request = config, world, entities, request
        self.agent, self.target = (
            next((one for one in entities if one["id"] == request.get(role)), None) for role in ("agent", "target")
        )
        self.certainty = None

    def random(self, *keys):
        return hashed(self.request["seed"], *keys) / 2**32

    def standing(self, entities):
        return [self.world.on_ground(one["position"], one) for one in entities if one]

    def members(self, name):
        if name in ("self", "target"):
            return self.standing([self.agent if name == "self" else self.target])
        context = self.config["contexts"][name]
        if "query" in context:
            return run_query(self, context["query"])[0]
        if "destinations" in context:
            going = self.request.get("destinations", {})
            members = self.members(context["destinations"])
            return [m._replace(xyz=tuple(going.get(m.entity and m.entity["id"], m.xyz))) for m in members]
        others = [one for one in self.entities if not (context.get("without_self") and one is self.agent)]
        if "tag" in context:
            return self.standing(one for one in others if context["tag"] in one.get("tags", []))
        return self.standing(one for one in others if one["id"] in context["entities"])

    def is_on(self, part):
        def holds(condition):
            if "has_target" in condition:
                return (self.target is not None) == condition["has_target"]
            value = self.agent.get("attributes", {}).get(condition["attribute"])
            return value is not None and within(value, condition)

        return part["enabled"] and all(map(holds, part.get("when", [])))

    def bound(self, value, params, key=None):
        if isinstance(value, list):
            return [self.bound(item, params, key) for item in value]
        if not isinstance(value, dict) or key == "when":
            return value
        if "param" in value:
            number = params[value["param"]]
        elif "attribute" in value:
            (a, b), (c, d) = value["from"], value["to"]
            share = held((self.agent["attributes"][value["attribute"]] - a) / (b - a), 0, 1)
            number = (1 - share) * c + share * d
        else:
            return {name: self.bound(item, params, name) for name, item in value.items()}
        return int(number + 0.5) if key in WHOLE else number


def offsets(moment, g, place, member):
    if g["type"] == "grid":
        n = math.floor((g["half_size"] + EPS) / g["spacing"])
        return [(i * g["spacing"], j * g["spacing"], 0) for j in range(-n, n + 1) for i in range(-n, n + 1)]
    if g["type"] == "box":
        axes = zip(g["size"], g["cells"], g["offset"], strict=True)
        x, y, z = ([(k + 0.5) * size / n - size / 2 + shift for k in range(n)] for size, n, shift in axes)
        return [offset[::-1] for offset in itertools.product(z, y, x)]
    if g["type"] == "scatter":
        draws = [[moment.random(g["seed"], place, k, draw) for draw in (0, 1)] for k in range(g["count"])]
        return [[g["radius"] * math.sqrt(area) * part for part in direction(360 * turn)] for area, turn in draws]
    aim = facing(member)
    if "toward" in g:
        if not (goals := moment.members(g["toward"])):
            return []
        x, y = (sum(goal.xyz[axis] for goal in goals) / len(goals) - member.xyz[axis] for axis in (0, 1))
        aim = math.degrees(math.atan2(y, x))
    return [[radius * part for part in direction(aim + g["turn"] + angle)] for radius, angle in polar(g)]


def polar(g):
    if g["type"] == "cone":
        n, rings = math.floor((g["arc"] / 2 + EPS) / g["angle_step"]), math.floor((g["radius"] + EPS) / g["spacing"])
        angles = [k * g["angle_step"] for k in range(-n, n + 1) if k * g["angle_step"] > EPS - 180]
        return [(r * g["spacing"], angle) for r in range(1, rings + 1) for angle in angles]
    if g["type"] == "circle":
        places = [(g["radius"], k) for k in range(g["count"])]
    else:
        step = (g["outer_radius"] - g["inner_radius"]) / max(g["rings"] - 1, 1)
        places = [
            (g["inner_radius"] + r * step, k + (r / g["rings"] if g["spiral"] else 0))
            for r in range(g["rings"])
            for k in range(g["count"])
        ]
    last = max(p for _, p in places)
    return [(r, p * 360 / g["count"] if g["arc"] == 360 else last and (p / last - 0.5) * g["arc"]) for r, p in places]


def cover_spots(moment, g):
    threats = moment.members(g["away_from"]) if "away_from" in g else None
    for spot, out, obstacle in moment.world.cover(moment.members(g["context"]), g) if threats != [] else []:
        if all(sum(a * b for a, b in zip(minus(t.xyz, spot), out, strict=True)) < -EPS for t in threats or []):
            yield moment.world.on_ground(along(spot, out, g["gap"]), obstacle=obstacle)


def generate(moment, g):
    world, members = moment.world, moment.members(g["context"]) if "context" in g else []

    def near(points):
        return [p for p in points if any(apart(p, m) <= g["radius"] + EPS for m in members)]

    match g["type"]:
        case "entities":
            return members
        case "current":
            return [Point(moment.members("self")[0].xyz)]
        case "query":
            return run_query(moment, g["query"])[0]
        case "merge":
            return [p for one in g["generators"] for p in generate(moment, one)]
        case "tagged_entities":
            return near(moment.standing(one for one in moment.entities if g["tag"] in one.get("tags", [])))
        case "tagged_obstacles":
            tagged = [one for one in world.level.get("obstacles", []) if g["tag"] in one.get("tags", [])]
            return near(world.on_ground(centroid(one), obstacle=one) for one in tagged)
        case "reachable":
            found = [world.reachable(m, g["distance"], g["spacing"]) for m in members]
            return [world.on_ground(xy) for nodes in found for xy in nodes]
        case "cover":
            return near(cover_spots(moment, g))
    return [
        Point(tuple(a + b for a, b in zip(m.xyz, offset, strict=True)))
        for place, m in enumerate(members)
        for offset in offsets(moment, g, place, m)
    ]


def project(moment, points, projection):
    """Each point as it lands, and what rejected it."""
    world, taken = moment.world, set()
    for p in points:
        if projection is None:
            yield world.on_ground(p.xyz, *p[1:]), None
            continue
        if projection["same_island"]:
            answer = world.project_on_island(moment.agent["position"], projection["max_distance"], p.xyz[:2])
        else:
            answer = world.ask("project", projection["max_distance"], *p.xyz[:2])
        moved = answer and world.on_ground(answer, *p[1:])
        if not moved or abs(moved.xyz[2] - p.xyz[2]) > projection.get("max_height", INF) + EPS:
            yield None, "projection"
        else:
            yield moved, "duplicate" if answer[2] in taken else None
            taken.add(answer[2])


def contexts_of(test):
    parts = [test, test.get("first", {}), test.get("second", {})]
    return list({part[key] for part in parts for key in ("context", "aim", "from", "to") if key in part})


def arrow(d, cast, p):
    match d["type"]:
        case "facing" | "point_facing":
            return direction(facing(cast[d["context"]] if "context" in d else p))
        case "compass":
            return direction(d["angle"])
        case "to_point":
            return minus(p.xyz, cast[d["context"]].xyz, 3)
        case "from_point":
            return minus(cast[d["context"]].xyz, p.xyz, 3)
    return minus(cast[d["to"]].xyz, cast[d["from"]].xyz, 3)


def number(moment, t, m, p):
    world, axes = moment.world, 3 if t.get("mode") == "3d" else 2
    match t["type"]:
        case "distance":
            return apart(p, m, axes)
        case "elevation":
            return p.xyz[2] - m.xyz[2]
        case "facing":
            return cosine(minus(p.xyz, m.xyz), direction(facing(m)))
        case "directness":
            (agent,) = moment.members("self")
            return (apart(m, agent) - apart(m, p)) / apart(p, agent) if apart(p, agent) > EPS else 0
        case "dot":
            return cosine(arrow(t["first"], m, p), arrow(t["second"], m, p), axes)
        case "visible":
            return world.sees(m, above(p, t.get("item_height")))
        case "in_view":
            inside = in_cone(m, p, t["angle"]) and apart(p, m) <= t.get("range", INF) + EPS
            return inside and (not t["needs_sight"] or world.sees(m, above(p, t.get("item_height"))))
        case "low_cover":
            return world.sees(m, above(p, t["stand_height"])) and not world.sees(m, above(p, t["crouch_height"]))
        case "visible_share":
            vx, vy = (part / max(apart(p, m), EPS) for part in minus(p.xyz, m.xyz))
            spots = [above(p, (r + 0.5) / t["rows"] * t["height"]) for r in range(t["rows"])]
            sides = [((c + 0.5) / t["columns"] - 0.5) * t["width"] for c in range(t["columns"])]
            seen = [world.sees(m, (x - side * vy, y + side * vx, z)) for x, y, z in spots for side in sides]
            return sum(seen) / len(seen)
        case "line_of_fire":
            pairs = {"blocks": [(p, m)], "blocked": [(m, p)], "either": [(p, m), (m, p)]}[t["mode"]]
            gaps = [to_segment(a.xyz, b.xyz, aim.xyz) for a, b in pairs for aim in moment.members(t["aim"])]
            return min(gaps) <= t["width"] / 2 + EPS
        case "path_length" if t.get("mode") == "3d":
            if (steps := world.path(m.xyz[:2], p.xyz[:2])) is None:
                return INF
            return sum(max(size, apart(*map(world.on_ground, ends), 3)) for *ends, size in steps if size)
        case "path_length":
            return world.walk(m, p)
        case "path_cost":
            return world.cost(m, p)
        case "path_exists":
            return world.walk(m, p) < INF
        case "detour":
            if (walk := world.walk(m, p)) == INF:
                return INF
            d = math.dist(*(world.ask("project", world.tables["reach"], *one.xyz[:2])[:2] for one in (m, p)))
            return walk / d if d > EPS else 1
        case "reached_first":
            return world.walk(moment.members("self")[0], p) * t["speed_ratio"] < world.walk(m, p) - EPS
        case "attribute":
            return (p.entity or {}).get("attributes", {}).get(t["name"])
        case "has_tag":
            return t["tag"] in (p.entity or p.obstacle or {}).get("tags", [])
        case "is_current":
            return m.entity["id"] == p.entity["id"] if m.entity and p.entity else apart(p, m) <= t["radius"] + EPS
        case "noise":
            return moment.random(t["seed"], *(math.floor(100 * part + 0.500001) for part in p.xyz[:2]))
        case "threat":
            hits = [hit for hit in moment.request["hits"] if p.entity and hit["source"] == p.entity["id"]]
            return sum(hit["damage"] * 0.5 ** ((moment.request["time"] - hit["time"]) / t["half_life"]) for hit in hits)
        case "certainty":
            return moment.certainty.get(p.entity["id"], 0) if p.entity and moment.certainty is not None else 1
        case "clearance":
            return world.room(p.xyz, t["max_distance"])
        case "in_area":
            areas = [one for one in world.level.get("areas", []) if t["tag"] in one.get("tags", [])]
            return any(distance_to_shape(p.xyz, one) == 0 for one in areas)
        case "chokepoint":
            middles = [((ax + bx) / 2, (ay + by) / 2) for ax, ay, bx, by in world.tables["chokepoints"]]
            return min([t["max_distance"], *(math.dist(p.xyz[:2], middle) for middle in middles)])
        case "path_exposure":
            if (steps := world.path(moment.agent["position"], p.xyz[:2])) is None:
                return INF
            height = t.get("item_height")
            return sum(
                size / 2 * world.sees(m, above(world.on_ground(xy), height)) for *ends, size in steps for xy in ends
            )
    raise NotImplementedError(t["type"])


def measure(moment, tests, points, params, warnings):
    """Each test that runs, with its value at each point."""
    for test in filter(moment.is_on, tests):
        test = moment.bound(test, params)
        groups = {name: moment.members(name) for name in contexts_of(test)}
        if not all(groups.values()):
            if test["if_empty"] == "skip":
                warnings.append(test["id"])
            else:
                yield test, [None] * len(points)
            continue
        members = groups.get(test.get("context"), [None])
        if test["type"] == "dot":
            members = [dict(zip(groups, choice, strict=True)) for choice in itertools.product(*groups.values())]
        elif test["type"] == "line_of_fire":
            members = [m for m in members if m.entity is not moment.agent]
        yield test, [combined(test, [number(moment, test, m, p) for m in members] or [0]) for p in points]


def combined(test, numbers):
    if None in numbers:
        return None
    numbers = [abs(one) if test.get("absolute") else one for one in numbers]
    way = test.get("combine", "max" if test["type"] in YES_NO else "min")
    return float({"min": min, "max": max, "sum": sum, "mean": lambda some: sum(some) / len(some)}[way](numbers))


def passes(test, value):
    if value is None or (value == INF and test.get("unreachable") != "keep"):
        return False
    rule = test.get("filter", {})
    return (value != 0) == rule["equals"] if "equals" in rule else within(value, rule)


def curve(c, u):
    match c["type"]:
        case "linear":
            return u
        case "power":
            return u ** c["exponent"]
        case "logistic":
            low, high, y = (math.tanh(c["steepness"] * (x - c["midpoint"]) / 2) for x in (0, 1, u))
            return (y - low) / (high - low)
        case "bell":
            return math.exp(-(((u - c["centre"]) / c["width"]) ** 2) / 2)
        case "step":
            return float(u >= c["threshold"] - EPS)
        case "sine":
            return (1 - math.cos(2 * math.pi * (c["cycles"] * u + c["phase"]))) / 2
    points = sorted(c["points"], key=lambda point: point[0])
    for (u0, y0), (u1, y1) in itertools.pairwise(points):
        if u0 <= u < u1:
            return y0 + (y1 - y0) * (u - u0) / (u1 - u0)
    return points[0 if u < points[0][0] else -1][1]


def scored(score, value, low, high):
    u = 0.5 if high - low < EPS else held((value - low) / (high - low), 0, 1)
    return score["weight"] * curve(score["curve"], 1 - u if score["prefer"] == "low" else u)


def key_of(total):
    return round(total * 1e9) / 1e9


def rank(measured, rows, method):
    """Fills in the rows' scores and totals, and gives the survivors' places, best first."""
    survivors = [place for place, row in enumerate(rows) if row["rejected_by"] is None]
    for test, values in sorted(measured, key=lambda pair: pair[0]["id"]):
        if score := test.get("score"):
            finite = [values[place] for place in survivors if values[place] < INF] or [0]
            binary = test["type"] in YES_NO and test.get("combine") != "sum"
            span = score.get("range", (0, 1) if binary else (min(finite), max(finite)))
            for place in survivors:
                rows[place]["scores"][test["id"]] = scored(score, values[place], *span)
    for place in survivors:
        rows[place]["total"] = (math.prod if method == "product" else sum)(rows[place]["scores"].values())
    return sorted(survivors, key=lambda place: -key_of(rows[place]["total"]))


def pick(moment, rule, ranking):
    """`ranking` has pairs of a point and its total."""
    best = ranking[0][1]
    match rule["mode"]:
        case "best" | "all":
            return ranking[: 1 if rule["mode"] == "best" else None]
        case "top":
            taken = []
            for one in ranking:
                if len(taken) < rule["count"] and all(apart(one[0], p) >= rule["min_spacing"] - EPS for p, _ in taken):
                    taken.append(one)
            return taken
        case "random_top_share":
            pool = ranking[: max(math.ceil(rule["share"] * len(ranking) - EPS), 1)]
        case "random_above":
            pool = [one for one in ranking if one[1] >= rule["threshold"] - EPS]
        case "random_near_best":
            pool = [one for one in ranking if one[1] >= best - rule["within"] * abs(best) - EPS]
    return pool and [pool[math.floor(moment.random() * len(pool))]]


def run_query(moment, name, overrides=None):
    """The picked points, and the result as a case has it."""
    query, result = moment.config["queries"][name], {"option": None, "picked": [], "warnings": [], "trace": []}
    params = query.get("params", {}) | (overrides or {})
    for option in filter(moment.is_on, query["options"]):
        generated = generate(moment, moment.bound(option["generator"], params))
        if option.get("in_the_air") and option["projection"] is None:
            landed = [(p, None) for p in generated]
        else:
            landed = list(project(moment, generated, moment.bound(option["projection"], params)))
        rows = [
            {
                "generated": p.xyz,
                "position": q and q.xyz,
                "rejected_by": fate,
                "values": {},
                "scores": {},
                "total": None,
            }
            for p, (q, fate) in zip(generated, landed, strict=True)
        ]
        result["trace"].append({"option": option["name"], "points": rows})
        points, rows = [p for p, fate in landed if not fate], [row for row in rows if not row["rejected_by"]]
        measured = list(measure(moment, option.get("tests", []), points, params, result["warnings"]))
        for test, values in measured:
            for row, value in zip(rows, values, strict=True):
                if value is not None:
                    row["values"][test["id"]] = None if value == INF else value
                if not passes(test, value):
                    row["rejected_by"] = row["rejected_by"] or test["id"]
        ranking = [(points[place], rows[place]["total"]) for place in rank(measured, rows, option["total"])]
        if picked := ranking and pick(moment, moment.bound(query["pick"], params), ranking):
            listed = [{"position": p.xyz, "total": total, "entity": p.entity and p.entity["id"]} for p, total in picked]
            return [p for p, _ in picked], result | {"option": option["name"], "picked": listed}
    return [], result


class Chooser:
    def __init__(self, selector):
        self.rules, self.params = selector, selector.get("params", {})
        self.target, self.since, self.contacts, self.failing, self.period, self.round = None, 0, {}, {}, -1, None

    def tick(self, moment, now, events):
        before, under_way = self.target, self.round is not None
        self.contacts = dict(self.gather(moment, now))
        if self.target is not None and self.target not in self.contacts:
            self.target, self.round = None, None
        moment.target = self.target and self.contacts[self.target].entity
        if "perception" in self.rules:
            memory = self.rules["perception"]["memory"]
            fading = {name: memory and (now - one.sensed) / memory for name, one in self.contacts.items()}
            moment.certainty = {name: max(1 - share, 0) for name, share in fading.items()}
        totals = self.evaluate(moment, now) if under_way or self.is_due(now, events) else None
        if self.target != before:
            self.since, self.failing = now, {}
        return {"target": self.target, "totals": totals}

    def gather(self, moment, now):
        (agent,), sense = moment.members("self"), self.rules.get("perception")
        others = [m.entity for m in moment.members(self.rules["candidates"]) if m.entity is not moment.agent]
        for p in moment.standing(others):
            name, last, d = p.entity["id"], self.contacts.get(p.entity["id"]), apart(p, agent) - EPS
            if not sense:
                yield name, Contact(p.entity, now, True)
                continue
            reach = max(sense["sight_range"], sense.get("lose_sight_range", 0) if last and last.seen else 0)
            ahead = sense["field_of_view"] == 360 or in_cone(agent, p, sense["field_of_view"])
            seen = d <= reach and ahead and moment.world.sees(agent, above(p))
            if seen or (sense["hearing_range"] > 0 and d <= sense["hearing_range"]):
                yield name, Contact(p.entity, now, seen)
            elif last and now - last.sensed <= sense["memory"] + EPS:
                yield name, last._replace(seen=False)

    def is_due(self, now, events):
        mode = self.rules["mode"]
        if mode["type"] == "reactive":
            return self.target is None or bool(set(events) & set(mode.get("events", [])))
        if mode["interval"] < EPS:
            return True
        last, self.period = self.period, math.floor((now + EPS) / mode["interval"])
        return self.period > last

    def evaluate(self, moment, now):
        if self.round is None:
            if not (profile := next(filter(moment.is_on, self.rules["profiles"]), None)):
                self.target = None
                return {}
            self.round = profile, list(self.contacts), []
        profile, waiting, batches = self.round
        waiting = [name for name in waiting if name in self.contacts]
        batch = waiting[: self.rules["mode"].get("per_tick")]
        points = moment.standing(self.contacts[name].entity for name in batch)
        found = list(measure(moment, profile.get("tests", []), points, self.params, []))
        batches = [*batches, (batch, {test["id"]: values for test, values in found})]
        self.round = (profile, waiting[len(batch) :], batches) if len(waiting) > len(batch) else None
        if self.round:
            return None
        kept = [
            (name, at, values) for names, values in batches for at, name in enumerate(names) if name in self.contacts
        ]
        whole = [test for test, _ in found if all(test["id"] in values for _, values in batches)]
        measured = [(test, [values[test["id"]][at] for _, at, values in kept]) for test in whole]
        profile = moment.bound(profile | {"tests": []}, self.params)
        return self.decide(profile, [name for name, _, _ in kept], measured, now)

    def decide(self, profile, names, measured, now):
        current = names.index(self.target) if self.target in names else None
        rows, failing = [{"rejected_by": None, "scores": {}, "total": None} for _ in names], {}
        for (test, values), place in itertools.product(measured, range(len(names))):
            if passes(test, values[place]):
                continue
            if place == current:
                since = failing[test["id"]] = self.failing.get(test["id"], now)
                rule = test.get("current") if values[place] is not None else None
                if rule and (rule["skip_filter"] or (rule["grace"] > 0 and now - since <= rule["grace"] + EPS)):
                    continue
            rows[place]["rejected_by"] = test["id"]
        self.failing, ranking = failing, rank(measured, rows, profile["total"])
        if current not in ranking:
            self.target = names[ranking[0]] if ranking else None
        else:
            row = rows[current]
            for test in (test for test, _ in measured if "current" in test and "score" in test):
                part = row["total"] if profile["total"] == "product" else row["scores"][test["id"]]
                row["total"] += part * (test["current"]["weight_factor"] - 1)
            row["total"] += profile["current_bonus"]
            rival = next((place for place in ranking if place != current), current)
            theirs, ours = key_of(rows[rival]["total"]), key_of(row["total"])
            ahead = theirs > ours + (profile["switch_ratio"] - 1) * abs(ours) + EPS
            if ahead and now - self.since >= profile["min_time"] - EPS:
                self.target = names[rival]
        return {name: row["total"] for name, row in zip(names, rows, strict=True)}


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def act(controller, sensed):
    inputs = []
    for one, raw in zip(controller["inputs"], sensed, strict=True):
        value = held(raw * one["scale"], one["min"], one["max"])
        inputs.append(math.floor(value + 0.5) if one["whole"] else value)
    outputs = dict.fromkeys(controller["actions"], 0)
    if controller["type"] == "utility":
        by_name = {one["name"]: (one, value) for one, value in zip(controller["inputs"], inputs, strict=True)}
        for one in controller.get("considerations", []):
            (source, value), score = by_name[one["input"]], one["score"]
            outputs[one["action"]] += scored(score, value, *score.get("range", (source["min"], source["max"])))
    else:
        modern, values = controller["recipe"] == "modern", inputs
        name = controller.get("activation", "tanh" if modern else "sigmoid")
        for layer in controller["layers"]:
            columns = zip(layer["biases"], *layer["weights"], strict=True)
            sums = [bias + sum(v * w for v, w in zip(values, weights, strict=True)) for bias, *weights in columns]
            values = list(map({"sigmoid": sigmoid, "tanh": math.tanh, "relu": lambda x: max(x, 0)}[name], sums))
        last = [math.exp(x) / sum(map(math.exp, sums)) if modern else sigmoid(x) for x in sums]
        outputs = dict(zip(outputs, last, strict=True))
    return {"inputs": inputs, "action": max(outputs, key=outputs.get), "outputs": outputs}


def answer(case):
    request, config = case["request"], case.get("config")
    if case["kind"] == "random":
        return [hashed(*row) for row in request["keys"]]
    if case["kind"] == "controller":
        return [act(config["controllers"][request["controller"]], row) for row in request["sensed"]]
    world = FourMethodWorld(case) if request.get("four_methods") else World(case)
    if case["kind"] == "query":
        return run_query(
            Moment(config, world, case["scene"]["entities"], request), request["query"], request["params"]
        )[1]
    chooser = Chooser(config["selectors"][request["selector"]])
    return [
        chooser.tick(Moment(config, world, tick["entities"], request | tick), tick["time"], tick["events"])
        for tick in request["ticks"]
    ]
