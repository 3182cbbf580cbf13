"""The classes for TRL, used as its trainer uses them. test_trl.py has the trainer itself."""

import gc
import inspect

import pytest

from data_cleaning_env import DataCleaningEnvironment
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.operations import EMPLOYEE, GENERAL
from data_cleaning_env.tasks import CLASSIC
from data_cleaning_env.training import RepairTools, environment_factory
from data_cleaning_env.training.dataset import dataset_rows

DIRTY = {"csv": "id,a\n1,x\n2,y\n3,z\n", "clean_csv": "id,a\n1,p\n2,q\n3,z\n"}


@pytest.fixture(params=["in process", "remote"])
def place(request):
    yield {"url": request.getfixturevalue("url")} if request.param == "remote" else {}
    gc.collect()


def tools(kind):
    names = {name for name, _ in inspect.getmembers(kind, inspect.isfunction) if not name.startswith("_")}
    return names - {"reset", "get_reward"}


def test_a_class_has_only_its_tasks_operations():
    assert tools(RepairTools) == set(GENERAL)
    assert tools(environment_factory("full_pipeline")) == set(EMPLOYEE)
    assert tools(environment_factory(tools=["replace", "submit"])) == {"replace", "submit"}
    with pytest.raises(ValueError, match="fill_missing"):
        environment_factory("basic_cleaning", tools=["submit"])
    with pytest.raises(ValueError, match=r"environment_factory\('easy'\)"):
        RepairTools().reset(task="easy")


@pytest.mark.parametrize("row", [*({"task": task} for task in CLASSIC), *dataset_rows(2, task="repair_easy")])
def test_tools_play_the_same_episode_as_steps(place, row):
    env, agent, rollout = DataCleaningEnvironment(), RuleAgent(), environment_factory(row["task"], **place)()
    seen = env.reset(**{key: value for key, value in row.items() if key != "prompt"})
    assert rollout.reset(**row).endswith(seen.current_text)
    while not seen.done:
        move = agent.act(seen.model_dump())
        seen = env.step(move)
        column = {"column": move["column"]} if move["column"] else {}
        text = getattr(rollout, move["action_type"])(**column, **move["params"])
        assert seen.instructions not in text
    assert rollout.get_reward() == seen.score > 0


def test_a_rollout_that_never_submits_is_graded_as_it_stands(place):
    rollout = environment_factory("custom", **place, **DIRTY)()
    for mapping, reward in [({"x": "p"}, 0.5), ({"z": "damage"}, -0.5), ({"x": "p", "y": "q"}, 1)]:
        rollout.reset(prompt="", seed=None, other_column=1)
        assert "steps left" in rollout.map_values(column="a", mapping=mapping)
        assert rollout.get_reward() == rollout.breakdown["net_repair"] == reward
        assert "over" in rollout.undo()
        assert rollout.get_reward() == reward


def test_wrong_arguments_cost_a_step_and_say_what_is_valid(place):
    rollout = environment_factory("basic_cleaning", **place)()
    rollout.reset()
    text = rollout.fill_missing(self=1, column=["age"])
    assert "Valid fields: column, strategy" in text and text.endswith("5 steps left.")
    with pytest.raises(ValueError, match=r"finite|JSON"):
        rollout.fill_missing(column="age", strategy=float("nan"))
    assert rollout.breakdown["penalty"] == 0.05


def test_a_lost_session_is_an_error_and_not_a_low_reward(url, http):
    rollout = environment_factory(url=url)()
    rollout.reset(index=0)
    http.delete("/session", headers={"X-Session-Id": rollout._session.session_id})
    with pytest.raises(RuntimeError):
        rollout.submit()
    with pytest.raises(RuntimeError, match="no reward"):
        rollout.get_reward()
    rollout.reset(index=0)
    assert rollout.get_reward() == 0


def test_a_group_shares_a_table_and_rows_do_not():
    first, second = RepairTools(), RepairTools()
    texts = [first.reset(**row) for row in dataset_rows(4, start=7)]
    assert texts == [second.reset(**row) for row in dataset_rows(4, start=7)]
    assert len(set(texts)) == 4
    with pytest.raises(ValueError, match="index or a seed"):
        first.reset(prompt="")


@pytest.mark.parametrize("fields", [{"size": 901, "split": "test"}, {"size": 0}, {"size": 1, "task": "easy"}])
def test_a_data_set_that_could_not_be_played_is_refused(fields):
    with pytest.raises(ValueError, match=r"has \d+ tasks|does not take"):
        dataset_rows(**fields)
