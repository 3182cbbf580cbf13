"""One lifecycle, checked for every task through every way of reaching the environment."""

from contextlib import closing

import pytest

from data_cleaning_env import DataCleaningAction, DataCleaningEnv, DataCleaningEnvironment, DataCleaningHttpClient
from data_cleaning_env.agents.loop import turns
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.tasks import TASKS

from support import action

FILL_AGE = action("fill_missing", "age", strategy="mean")
REFUSED = (ValueError, RuntimeError)
PLAYABLE = [task.id for task in TASKS.values() if task.family in ("classic", "generated")]


class Remote:
    """A client with the in-process environment's interface."""

    def __init__(self, client):
        self.client = client

    def reset(self, **fields):
        return self.unwrap(self.client.reset(**fields))

    def step(self, action):
        return self.unwrap(self.client.step(action))

    @property
    def state(self):
        return self.client.state()

    def unwrap(self, result):
        assert (result.reward, result.done) == (result.observation.reward, result.observation.done)
        return result.observation


@pytest.fixture(params=["in process", "http", "websocket"])
def env(request, url):
    if request.param == "in process":
        with closing(DataCleaningEnvironment()) as local:
            yield local
    else:
        with DataCleaningHttpClient(url) if request.param == "http" else DataCleaningEnv(url).sync() as client:
            yield Remote(client)


def played(env, task):
    first = env.reset(task=task, seed=5, episode_id="same").model_dump()
    return [first, *(seen for _, seen in turns(RuleAgent(), first, lambda action: env.step(action).model_dump()))]


@pytest.mark.parametrize("task", PLAYABLE)
def test_an_episode_is_the_same_everywhere(env, task):
    seen = played(env, task)
    assert seen == played(DataCleaningEnvironment(), task)
    assert [step["step_count"] for step in seen] == list(range(len(seen)))
    assert [step["score"] is not None for step in seen] == [False] * (len(seen) - 1) + [True]
    assert seen[0]["reward"] is None
    assert seen[0]["steps_remaining"] == TASKS[task].max_steps
    assert seen[-1]["metadata"]["breakdown"]
    assert env.state.model_dump() == seen[-1]


def test_a_step_before_reset_is_refused(env):
    with pytest.raises(RuntimeError, match="no episode"):
        env.step(FILL_AGE)
    assert env.state.episode_id is None
    assert env.reset().task == "basic_cleaning"


def test_a_step_after_done_is_refused_and_pays_nothing(env):
    last = played(env, "basic_cleaning")[-1]
    with pytest.raises(RuntimeError, match="done"):
        env.step(FILL_AGE)
    assert env.state.model_dump() == last


def test_the_budget_ends_an_episode(env):
    env.reset()
    assert [env.step(action("dance")).done for _ in range(6)] == [False] * 5 + [True]
    assert env.state.score == 0


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (action("dance"), "fill_missing, drop_duplicates"),
        (action("impute_mean"), "fill_missing, drop_duplicates"),
        (action("fill_missing", "height", strategy="mean"), "name, age, salary"),
        (action("fill_missing", "age", strategy="guess"), "'mean', 'median'"),
        (action("fill_missing", "age", strategy="mean", force=True), "column, strategy"),
        (action("fill_missing", "age"), "strategy"),
        (action("x" * 100_000, "y" * 100_000, z="z" * 100_000), "fill_missing"),
    ],
    ids=range(7),
)
def test_a_wrong_action_is_a_move_that_says_what_is_valid(env, wrong, hint):
    before, after = env.reset(), env.step(wrong)
    assert hint in after.error
    assert (after.step_count, after.reward, after.columns) == (1, 0.01, before.columns)
    assert after.action_history[0]["error"] == "invalid_action"
    assert len(after.model_dump_json()) < 10_000
    assert env.step(FILL_AGE).error is None


@pytest.mark.parametrize(
    "malformed",
    [
        {},
        {"action_type": 7},
        {"action_type": "fill_missing", "params": "mean"},
        {"action_type": "fill_missing", "x" * 100_000: 1},
        action("fill_missing", "age", strategy=float("nan")),
        action("fill_missing", "\ud800"),
        action("fill_missing", "age", strategy=[[[[[[[[[[1]]]]]]]]]]),
    ],
    ids=range(7),
)
def test_a_malformed_action_spends_nothing(env, malformed):
    before = env.reset()
    with pytest.raises(REFUSED) as refusal:
        env.step(malformed)
    assert len(str(refusal.value)) < 1000
    assert env.state.model_dump() == before.model_dump()
    assert env.step(FILL_AGE).step_count == 1


@pytest.mark.parametrize(
    ("fields", "hint"),
    [
        ({"task": "nope"}, "basic_cleaning, moderate_cleaning"),
        ({"level": "easy"}, "task, seed, episode_id"),
        ({"seed": -1}, "seed"),
        ({"seed": True}, "seed"),
        ({"task": "easy", "csv": "a\n1"}, "does not take 'csv'"),
    ],
)
def test_a_bad_reset_keeps_the_episode(env, fields, hint):
    before = env.reset(task="medium")
    with pytest.raises(REFUSED, match=hint):
        env.reset(**fields)
    assert env.state.episode_id == before.episode_id


@pytest.mark.parametrize("spelling", ["task", "task_name", "task_id"])
def test_both_spellings_of_task_and_action(env, spelling):
    assert env.reset(**{spelling: "easy"}).task == "easy"
    assert env.step(DataCleaningAction(operation="impute_mean")).error is None
    assert env.step(DataCleaningAction(action_type="impute_mode")).score == 1


def test_changing_an_observation_does_not_reach_the_next_episode(env):
    first = env.reset()
    expected = first.model_dump(exclude={"episode_id"})
    first.data_preview[0].clear()
    first.metadata["expected_dtypes"].clear()
    assert env.reset().model_dump(exclude={"episode_id"}) == expected
