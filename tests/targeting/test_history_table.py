"""A history as CSV, read back."""

import csv
import io

from support.scenarios import READY, WORTH, cue, history, profile, replay, rival, scenario, selector, sets


def table(played):
    return list(csv.reader(io.StringIO(played.to_csv().decode("utf-8-sig"), newline="")))


def test_there_is_a_row_for_each_tick():
    rules = selector(profile(READY, WORTH), mode={"type": "continuous", "interval": 0.2})
    script = cue(0.1, "me", event="roar", damage=1), sets(0.1, "a", ready=0), cue(0.3, "b", remove=True)
    played = history(scenario(rules, [rival("a", 0.75), rival("b")], *script, duration=0.3))
    first, second, third = (one.reason for one in played.switches)
    assert table(played) == [
        ["time", "target", "profile", "evaluated", "events", "switch", "a total", "b total"],
        ["0.0", "a", "only", "1", "", first, "0.75", "0.5"],
        ["0.1", "a", "only", "0", "roar; damaged", "", "0.75", "0.5"],
        ["0.2", "b", "only", "1", "", second, "", "0.5"],
        ["0.3", "", "only", "0", "target_lost", third, "", ""],
    ]


def test_only_recorded_ticks_are_written():
    assert len(table(replay(scenario(selector(), [rival("a")])).record(4).histories["me"])) == 1 + 5


def test_any_name_survives_and_none_becomes_a_formula():
    header, row = table(history(scenario(selector(), [rival("=1+1"), rival('Двор, "庭"\n', 0)]), seconds=0))
    assert header[6:] == ["'=1+1 total", 'Двор, "庭"\n total']
    assert (row[1], row[5][:5]) == ("'=1+1", "'=1+1")
