"""What pays on the generated tasks, and what does not."""

from dataclasses import replace
from statistics import fmean

import orjson
import pytest
from exploits import BLIND, WORTHLESS, Scripted, earnings
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_scores import LEVEL, results, solver

from data_cleaning_env.agents.loop import local_turns, play
from data_cleaning_env.agents.oracle import OracleAgent
from data_cleaning_env.agents.reference import RandomAgent
from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadRequest
from data_cleaning_env.settings import DEFAULTS
from data_cleaning_env.table import Column, Table
from data_cleaning_env.tasks import ResetRequest, generated
from data_cleaning_env.wire import ActionFields

from support import action

tasks = pytest.mark.parametrize("task", LEVEL)
FULL = pytest.mark.slow
requests = st.builds(
    ResetRequest,
    task=st.sampled_from(list(LEVEL)),
    split=st.just("test"),
    seed=st.integers(0, 10**6),
    rows=st.integers(20, 60),
    reward=st.sampled_from(["final", "dense"]),
    episode_id=st.just("same"),
)
few = settings(max_examples=25)


class Erratic:
    """Mixes true repairs with random moves and undos, so that the score moves both ways."""

    def __init__(self, request, turns):
        self.players = [OracleAgent(request), RandomAgent(request.seed), Scripted(lambda _: [action("undo")] * 99)]
        self.turns = iter(turns)

    def act(self, observation):
        turn = next(self.turns, None)
        return action("submit") if turn is None else self.players[turn].act(observation)


turns = st.lists(st.sampled_from([0, 1, 1, 2]), min_size=3, max_size=25)


@tasks
@pytest.mark.parametrize("player", ["oracle", "solver"])
@pytest.mark.parametrize("seeds", [6, pytest.param(200, marks=FULL)])
def test_every_table_can_be_fully_repaired_within_the_budget(task, player, seeds):
    scores, paid = results(player, task, range(seeds))
    assert set(scores) == set(paid) == {1.0}


@tasks
@pytest.mark.parametrize(("rows", "seeds"), [(20, 40), (75, 25), pytest.param(100_000, 2, marks=FULL)])
def test_the_truth_follows_from_what_is_visible_at_any_size(task, rows, seeds):
    scores, _ = results("solver", task, range(seeds), rows=rows)
    assert set(scores) == {1.0}


@tasks
def test_the_solver_names_no_row_and_leaves_steps_for_looking(task):
    request = ResetRequest(task=task, split="test", seed=7)
    moves = [move for move, _ in local_turns(solver(request), Episode(request))]
    assert not any({"rows", "values"} & move["params"].keys() for move in moves)
    assert len(moves) <= 0.65 * LEVEL[task].max_steps


@FULL
def test_the_oracle_fits_the_limits_on_the_largest_table():
    request = ResetRequest(task="repair_hard", seed=1, rows=100_000)
    episode = Episode(request)
    sizes = [len(orjson.dumps(move)) for move, _ in local_turns(OracleAgent(request), episode)]
    assert episode.grade().score == 1
    assert max(sizes) < DEFAULTS.max_action_bytes


def test_the_oracle_on_other_tasks():
    custom = ResetRequest(task="custom", csv="a,b\n1,x \n2,y\n", clean_csv="a,b\n1,x\n2,z\n")
    assert play(OracleAgent(custom), Episode(custom)) == 1
    assert play(OracleAgent(classic := ResetRequest(task="hard")), Episode(classic)) == 1
    with pytest.raises(BadRequest, match="needs a seed"):
        OracleAgent(ResetRequest(task="repair_easy"))


@pytest.mark.parametrize("player", ["noop", "random", *[policy.__name__ for policy in WORTHLESS]])
@pytest.mark.parametrize(
    ("task", "seeds"), [("repair_easy", 10), ("repair_medium", 3), *[pytest.param(t, 200, marks=FULL) for t in LEVEL]]
)
def test_play_without_understanding_earns_nothing(player, task, seeds):
    scores, paid = results(player, task, range(seeds), reward="dense")
    assert fmean(scores) <= 0.05
    assert fmean(paid) <= 0.05


@pytest.mark.parametrize("policy", BLIND)
@pytest.mark.parametrize("seeds", [6, pytest.param(200, marks=FULL)])
def test_blind_repairs_earn_little_on_hard(policy, seeds):
    scores, _ = results(policy.__name__, "repair_hard", range(seeds))
    assert fmean(scores) <= 0.25


@FULL
def test_the_levels_separate_the_rule_agent():
    easy, medium, hard = (fmean(next(results("rules", task, range(200)))) for task in LEVEL)
    assert easy >= 0.9
    assert hard < medium < easy
    assert hard <= 0.6


@few
@given(requests, turns)
def test_dense_rewards_sum_to_the_final_one(request, turns):
    final, dense = (request.model_copy(update={"reward": reward}) for reward in ("final", "dense"))
    episode = Episode(final)
    *before, last = [seen["reward"] for _, seen in local_turns(Erratic(final, turns), episode)]
    score, paid = earnings(Erratic(dense, turns), Episode(dense))
    assert not any(before)
    assert paid == pytest.approx(last)
    assert last == episode.grade().breakdown["net_repair"]
    assert score == max(0, last)


@few
@given(requests, turns)
def test_undo_restores_the_table_and_an_invalid_action_changes_nothing(request, turns):
    episode = Episode(request)
    versions = [(list(episode.table.row_ids), list(episode.table.rows()))]
    for move, seen in local_turns(Erratic(request, turns[: DEFAULTS.max_undo]), episode):
        now = list(episode.table.row_ids), list(episode.table.rows())
        if seen["error"]:
            assert now == versions[-1]
            assert seen["reward"] == 0
        elif move["action_type"] == "undo":
            versions.pop()
            assert now == versions[-1]
        elif now != versions[-1]:
            versions.append(now)


@few
@given(requests, turns)
def test_nothing_visible_depends_on_the_truth_before_done(request, turns):
    request = request.model_copy(update={"reward": "final"})
    real = Episode(request)
    level, puzzle = LEVEL[request.task], generated.generate(LEVEL[request.task], "test", request.seed, request.rows)
    # In the twin every row is its own record and every cell is wrong.
    dirty = puzzle.truth.dirty
    other = Table(Column(name, ("other",) * len(dirty)) for name in dirty.names)
    twin_truth = replace(puzzle.truth, clean=other, source=range(len(dirty)), kinds={})
    setup = generated.set_up(level, puzzle._replace(truth=twin_truth), {"seed": -1}, dense=False)
    twin = Episode(request, setup=setup)
    assert twin.observe() == real.observe()
    for move, seen in local_turns(Erratic(request, turns), real):
        twin.step(ActionFields.parse(move))
        assert (twin.observe() == seen) != seen["done"]
