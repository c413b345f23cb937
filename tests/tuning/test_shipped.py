"""Each shipped project's expectations say what it demonstrates."""

import pytest

from navscope.projects import examples


@pytest.mark.parametrize("name", examples())
def test_its_expectations_pass_except_the_open_ones(name, navscope):
    outcome = navscope("check", examples()[name], "--json")
    expectations = outcome.json["expectations"]
    assert (outcome.status, len(expectations) >= 2) == (0, True)
    assert [one["passed"] for one in expectations] == [not one["expect_failure"] for one in expectations]


def test_one_fit_cures_the_exercise(navscope, tmp_path):
    before = navscope("check", examples()["mistuned"], "--json").json["expectations"]
    assert navscope("fit", examples()["mistuned"], "-o", tmp_path / "cured.json").status == 0
    after = navscope("check", tmp_path / "cured.json", "--json").json["expectations"]
    assert sum(not one["passed"] for one in before) == 4
    assert [(one["passed"], one["expect_failure"]) for one in after] == [(True, False)] * 5
