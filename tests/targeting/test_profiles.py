"""Which profile is used."""

from support.scenarios import NEAR, WORTH, history, profile, reasons, rival, scenario, selector, sets, switches, walker

RIVALS = [rival("rich", 0.9, (8, 0)), rival("close", 0.1, (2, 0))]
HEALTHY = {"attribute": "health", "min": 0.5}
ME = {"attributes": {"health": 1}}


def test_the_first_profile_whose_condition_holds_is_used():
    script = sets(1, "me", health=0.5), sets(2, "me", health=0.4), sets(3, "me", health=0.6)
    project = scenario(selector(profile(WORTH, when=HEALTHY), profile(NEAR)), RIVALS, *script, me=ME)
    assert switches(project) == [(0, "rich"), (2, "close"), (3, "rich")]
    assert history(project).profiles[[19, 20, 30]].tolist() == [0, 1, 0]


def test_a_missing_attribute_and_a_muted_profile_are_passed_over():
    rules = selector(profile(WORTH, when=HEALTHY), profile(WORTH, enabled=False), profile(NEAR))
    assert switches(scenario(rules, RIVALS)) == [(0, "close")]


def test_one_profile_acquires_and_another_keeps():
    # From 6 m in to 2 m at 2 m/s and out again: 3 m at 1.5 s, 7 m at 4.5 s.
    acquire = profile(NEAR | {"filter": {"max": 3}}, when={"has_target": False})
    keep = profile(NEAR | {"filter": {"max": 7}}, when={"has_target": True})
    project = scenario(selector(acquire, keep), [walker("a", (6, 0), (2, 0), (9, 0), speed=2)])
    assert switches(project) == [(1.5, "a"), (4.6, None)]


def test_there_is_no_target_while_no_profile_applies():
    script = sets(1, "me", health=0), sets(2, "me", health=1)
    project = scenario(selector(profile(WORTH, when=HEALTHY)), RIVALS, *script, me=ME)
    assert switches(project) == [(0, "rich"), (1, None), (2, "rich")]
    assert reasons(project)[1] == "no profile applies."
