"""No command keeps quiet about a test that did not run, or a name that bears on nothing."""

import pytest

EXPECTATION = {"name": "finds", "query": "approach", "finds": True}


@pytest.mark.parametrize("command", ["check", "fit -o out.json", "render -o out.png", "sweep --param radius --steps 2"])
def test_a_skipped_test_is_reported(navscope, write, yard, command):
    name, *options = command.split()
    yard["expectations"] = [EXPECTATION]
    for tag, is_reported in (("enemy", False), ("enemys", True)):
        yard["contexts"]["enemies"]["tag"] = tag
        for form in ([], ["--json"]):
            outcome = navscope(name, write(yard), *options, *form)
            assert (outcome.status, "was skipped" in outcome.out + outcome.err) == (0, is_reported)


def test_check_names_mistyped_limits_and_attributes(navscope, write, yard):
    yard["entities"][0]["attributes"] = {"health": 1}
    yard["expectations"] = [EXPECTATION | {"attributes": {"guard": {"helth": 0, "health": 0}}}]
    yard["fit_limits"] = [{"query": query, "test": "naer", "locked": True} for query in ("approach", "aproach")]
    warnings = navscope("check", write(yard), "--json").json["warnings"]
    assert [words.rpartition("mean ")[2] for words in warnings] == ['"health"?', '"near"?', '"approach"?']
