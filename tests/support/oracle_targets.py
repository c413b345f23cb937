"""Routes and target selection, written plainly from the file format and sharing no code with the model."""

import itertools
import math

TINY = 1e-9


def _legs(start, route):
    """Each leg as (from, to, seconds), for as long as the route goes on."""
    corners = [start, *route["points"], *([start] if route["loop"] == "cycle" else [])]
    legs = [(a, b, math.dist(a, b) / route["speed"]) for a, b in itertools.pairwise(corners)]
    for index, (left, arrived) in enumerate(itertools.pairwise([0, *route.get("times", ())])):
        legs[index] = (*legs[index][:2], arrived - left)
    if route["loop"] == "bounce":
        legs += [(b, a, seconds) for a, b, seconds in reversed(legs)]
    return legs if route["loop"] == "once" else itertools.cycle(legs)


def walked(entity, time):
    """x, y and facing, by walking one leg after another."""
    (x, y), facing = entity["position"], entity.get("facing", 0)
    for a, b, seconds in _legs(entity["position"], entity["route"]) if "route" in entity else ():
        if time <= TINY:
            break
        if a != b:
            share = min(time / seconds, 1)
            x, y = a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])
            facing = math.degrees(math.atan2(b[1] - a[1], b[0] - a[0]))
        time -= seconds
    return x, y, facing


def _passes(test, value):
    bounds = test.get("filter", {})
    return bounds.get("min", -math.inf) - TINY <= value <= bounds.get("max", math.inf) + TINY


def _totals(profile, values, target):
    totals = {name: profile["current_bonus"] if name == target else 0 for name in values}
    for test in profile["tests"] if values else ():
        score, column = test["score"], [row[test["id"]] for row in values.values()]
        low, high = score.get("range", (min(column), max(column)))
        for name, value in zip(values, column, strict=True):
            u = 0.5 if high - low < TINY else min(max((value - low) / (high - low), 0), 1)
            factor = test["current"].get("weight_factor", 1) if name == target else 1
            totals[name] += factor * score["weight"] * (1 - u if score["prefer"] == "low" else u)
    return {name: round(total, 9) for name, total in totals.items()}


class _Chooser:
    def __init__(self, profile):
        self.profile, self.target, self.since, self.failing = profile, None, 0, {}

    def _survives(self, name, row, now):
        failed = [test for test in self.profile["tests"] if not _passes(test, row[test["id"]])]
        if name != self.target:
            return not failed
        self.failing = {test["id"]: self.failing.get(test["id"], now) for test in failed}
        return all(
            test["current"].get("skip_filter")
            or now - self.failing[test["id"]] <= test["current"].get("grace", -1) + TINY
            for test in failed
        )

    def choice(self, values, now):
        survivors = {name: row for name, row in values.items() if self._survives(name, row, now)}
        totals = _totals(self.profile, survivors, self.target)
        best = max(totals, key=totals.get, default=None)
        if self.target not in totals:
            return best
        ours = totals[self.target]
        beaten = totals[best] > ours + (self.profile["switch_ratio"] - 1) * abs(ours) + TINY
        return best if beaten and now - self.since >= self.profile["min_time"] - TINY else self.target


def switches_of(rules, me, rivals, script, tick, ticks):
    """For one profile of distance and attribute tests. Times in the script and the interval are whole ticks."""
    chooser, mode, found = _Chooser(rules["profiles"][0]), rules["mode"], []
    attributes = {one["id"]: dict(one["attributes"]) for one in rivals}
    for k in range(ticks + 1):
        now, before = round(k * tick, 9), chooser.target
        rows = [row for row in script if round(row["time"] / tick) == k]
        for row in rows:
            attributes.get(row["entity"], {}).update(row.get("set", {}))
            if row.get("remove"):
                attributes.pop(row["entity"], None)
        if chooser.target not in attributes:
            chooser.target = None
        if mode["type"] == "reactive":
            due = chooser.target is None or any(row.get("event") in mode["events"] for row in rows)
        else:
            due = k % max(round(mode["interval"] / tick), 1) == 0
        if due:
            values = {
                one["id"]: attributes[one["id"]] | {"near": math.dist(walked(me, now)[:2], walked(one, now)[:2])}
                for one in rivals
                if one["id"] in attributes
            }
            chooser.target = chooser.choice(values, now)
        if chooser.target != before:
            chooser.since, chooser.failing = now, {}
            found.append((now, chooser.target))
    return found
