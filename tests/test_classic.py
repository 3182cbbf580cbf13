"""The classic tasks against their specifications. The comments work out each expected value."""

from statistics import median

import pytest

from data_cleaning_env.agents.loop import play
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.episode import Episode
from data_cleaning_env.grading.employee import EmployeeReferee
from data_cleaning_env.grading.issues import Expectations
from data_cleaning_env.table import Column, Table
from data_cleaning_env.tasks import ResetRequest, Setup
from data_cleaning_env.wire import ActionFields

from support import action, apply, table

SHAPES = {  # rows, steps, issues, the rule agent's score
    "basic_cleaning": (20, 6, 2, 0.9),
    "moderate_cleaning": (50, 10, 5, 0.9),
    "full_pipeline": (100, 15, 10, 0.9),
    "easy": (5, 10, 2, 1),
    "medium": (8, 15, 2, 1),
    "hard": (14, 25, 5, 1),
}


def start(task, seed=None):
    return Episode(ResetRequest(task=task, seed=seed))


def step(episode, name, column=None, **params):
    episode.step(ActionFields.parse(action(name, column, **params)))
    return episode.observe()


def issue_ids(episode):
    return [issue["issue_id"] for issue in episode.observe()["pending_issues"]]


def employee_episode(source, **dtypes):
    referee = EmployeeReferee(source, Expectations(dtypes))
    return Episode(ResetRequest(task="full_pipeline"), setup=Setup(referee, "", {}))


@pytest.mark.parametrize("task", SHAPES)
def test_every_seed_gives_another_table_with_the_same_issues(task):
    expected, tables = issue_ids(start(task)), set()
    for seed in [None, *range(100, 300)]:
        episode = start(task, seed)
        seen = episode.observe()
        assert issue_ids(episode) == expected
        tables.add(tuple(episode.table.rows()))
        shape = (seen["total_rows"], seen["steps_remaining"], seen["total_issues_at_start"], play(RuleAgent(), episode))
        assert shape == SHAPES[task]
        assert episode.observe()["is_normalized"]
    assert len(tables) == 201
    assert list(start(task).table.rows()) == list(start(task, 42).table.rows())


def test_the_issues_of_full_pipeline_and_their_dependencies():
    issues = start("full_pipeline").observe()["pending_issues"]
    assert {issue["issue_id"]: issue["depends_on"] for issue in issues} == {
        "missing:age": (),
        "missing:salary": (),
        "missing:years_exp": (),
        "missing:rating": (),
        "duplicate:__all__": (),
        "wrong_dtype:salary": ("missing:salary",),
        "wrong_dtype:rating": ("missing:rating",),
        "inconsistent_category:city": (),
        "inconsistent_category:department": (),
        "missing_feature:age_group": ("missing:age",),
    }


def test_quality_reward_and_grade_on_a_table_small_enough_to_count():
    source = table(city=["Oslo", "oslo", "Rome", "Rome"], rating=["", "2.5", "4.0", "4.0"])
    episode = employee_episode(source, rating="float")
    # 7 of 8 cells filled, 3 of 4 rows unique, 0 of 2 columns consistent: .35 + .225 + 0
    assert episode.observe()["quality_score"] == 0.575
    # Rating's gap is still there, so no bonus: +.15 - .01
    assert step(episode, "convert_dtype", "rating", target_dtype="float")["reward"] == 0.14
    # +.4 / 8 + .05 - .01
    assert step(episode, "fill_missing", "rating", strategy="mean")["reward"] == 0.09
    assert episode.table["rating"].values[0] == "3.5"
    assert step(episode, "drop_duplicates", "city")["reward"] == 0.01
    assert episode.grade().breakdown == {"correctness": 2 / 4, "efficiency": 1 - 3 / 8, "penalty": 0.05}
    # +.3 / 4 + .05 - .01
    assert step(episode, "drop_duplicates", "__all__")["reward"] == 0.115
    step(episode, "drop_duplicates", "__all__")
    last = step(episode, "normalize_category", "city")
    # +.15 + .05 - .01, and .8 + .2 * (1 - 6/8) - 2 * .05
    assert (last["reward"], last["quality_score"], last["done"], last["score"]) == (0.19, 1, True, 0.75)


def test_an_issue_that_comes_back_is_credited_once():
    episode = employee_episode(table(c=["a", "a", "", "b"]))
    step(episode, "drop_duplicates")
    step(episode, "fill_missing", "c", strategy="mode")
    assert issue_ids(episode) == ["duplicate:__all__"]
    last = step(episode, "drop_duplicates")
    assert [issue["issue_id"] for issue in last["resolved_issues"]] == ["duplicate:__all__", "missing:c"]
    # +.3 / 3 - .01 with no bonus, and .8 * 2/2 + .2 * (1 - 3/4)
    assert (last["reward"], last["score"]) == (0.09, 0.85)


def test_a_valid_step_pays_at_least_the_floor():
    episode = employee_episode(table(r=["", "1"], **{f"n{at}": ["1", "2"] for at in range(39)}), r="float")
    # One column of 40 and no bonus: +.3 / 40 - .01 is below zero.
    seen = step(episode, "convert_dtype", "r", target_dtype="float")
    assert (seen["error"], seen["reward"]) == (None, 0.01)


@pytest.mark.parametrize(
    ("name", "column", "params"),
    [
        ("convert_dtype", "salary", {"target_dtype": "int"}),
        ("convert_dtype", "rating", {"target_dtype": "int"}),
        ("convert_dtype", "age", {"target_dtype": "int"}),
        ("convert_dtype", "city", {"target_dtype": "bool"}),
        ("fill_missing", "salary", {"strategy": "mode"}),
        ("fill_missing", "age", {"strategy": "unknown"}),
        ("normalize_category", "name", {}),
        ("normalize_category", "age", {}),
        ("create_feature", "age_group", {"feature_name": "age_group"}),
        ("create_feature", "salary_bracket", {"feature_name": "salary_bracket"}),
    ],
)
def test_actions_that_full_pipeline_forbids_at_the_start(name, column, params):
    episode = start("full_pipeline")
    assert step(episode, name, column, **params)["error"]
    assert episode.table is episode.start


def test_a_median_fill_writes_the_median():
    episode = start("moderate_cleaning")
    before = episode.table["salary"].values
    step(episode, "fill_missing", "salary", strategy="median")
    middle = median(int(text) for text in before if text != "not_available")
    assert episode.table["salary"].values == tuple(str(round(middle)) if t == "not_available" else t for t in before)
    assert isinstance(episode.observe()["data_preview"][0]["salary"], str)
    assert isinstance(step(episode, "convert_dtype", "salary", target_dtype="int")["data_preview"][0]["salary"], int)


def test_features_band_their_sources():
    source = Table([Column("age", ("29", "30", "50"), "int"), Column("salary", ("49999", "50000", "90000"), "int")])
    assert apply(source, "create_feature", feature_name="age_group")["age_group"].values == ("young", "mid", "senior")
    brackets = apply(source, "create_feature", feature_name="salary_bracket")["salary_bracket"]
    assert brackets.values == ("low", "medium", "high")


def test_easy_pays_a_third_for_each_gap():
    episode = start("easy")
    ages = [row["age"] for row in episode.observe()["metadata"]["rows"]]
    mean = sum(filter(None, ages)) / 3
    seen = step(episode, "impute_mean")
    assert [row["age"] for row in seen["metadata"]["rows"]] == pytest.approx([age or mean for age in ages])
    assert (seen["reward"], seen["remaining_typos"], seen["is_normalized"]) == (0.6767, 1, False)  # 2/3 + .01
    assert step(episode, "impute_mean")["reward"] == -0.01
    assert step(episode, "remove_outliers")["reward"] == -0.05
    last = step(episode, "drop_missing_rows")
    assert (last["reward"], last["total_rows"], last["score"], last["html_found"]) == (0.3433, 4, 1, False)


def test_medium_pays_a_half_for_each_part():
    episode = start("medium")
    assert step(episode, "fix_type_errors")["reward"] == 0.51
    assert all(type(row["age"]) is float for row in episode.observe()["metadata"]["rows"])
    assert episode.grade() == (0.5, {"duplicates": 0, "types": 1})
    assert step(episode, "remove_duplicates")["total_rows"] == 6


def test_hard_pays_a_quarter_for_each_part():
    episode = start("hard")
    assert episode.observe()["remaining_typos"] == 6  # 2 gaps, 2 duplicates, 2 outliers
    names = ["normalize_text", "remove_outliers", "fill_quantity_mean", "remove_duplicates"]
    assert [step(episode, name)["reward"] for name in names] == [0.26] * 4


def test_the_edges_of_the_mini_operations():
    prices = table(price=["0", "0.01", "499.99", "500", ""])
    assert apply(prices, "remove_outliers")["price"].values == ("0.01", "499.99", "")
    assert apply(table(n=[*"112", "3 kg", "many"]), "fix_type_errors")["n"].values == (*"1123", "")
    assert apply(table(t=[" desk LAMP ", ""]), "normalize_text")["t"].values == ("Desk Lamp", "")
    assert apply(table(t=["b", "a", "a", ""]), "impute_mode")["t"].values == ("b", "a", "a", "a")
