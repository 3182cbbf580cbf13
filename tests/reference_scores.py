"""Print the reference scores of docs/generated-tasks.md: `python tests/reference_scores.py [SEEDS]`."""

import sys
from statistics import fmean

from exploits import BLIND, WORTHLESS, Scripted, earnings
from solver import solve

from data_cleaning_env.agents.oracle import OracleAgent
from data_cleaning_env.agents.reference import NoopAgent, RandomAgent
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.episode import Episode
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.tasks.generated.levels import LEVELS
from data_cleaning_env.tasks.generated.puzzle import generate

LEVEL = {level.task_id: level for level in LEVELS}


def solver(request):
    level = LEVEL[request.task]
    puzzle = generate(level, request.split, request.seed, request.rows or level.rows)
    return Scripted(lambda _: solve(puzzle.truth.dirty, puzzle.rules))


PLAYERS = {
    "oracle": OracleAgent,
    "solver": solver,
    "rules": lambda _: RuleAgent(),
    "noop": lambda _: NoopAgent(),
    "random": lambda request: RandomAgent(request.seed),
    **{policy.__name__: lambda _, policy=policy: Scripted(policy) for policy in WORTHLESS + BLIND},
}


def results(player, task, seeds, **fields):
    """The scores and the summed rewards of one player, over seeds of the test split."""
    requests = [ResetRequest(task=task, split="test", seed=seed, **fields) for seed in seeds]
    return zip(*[earnings(PLAYERS[player](request), Episode(request)) for request in requests], strict=True)


def main(seeds=200):
    print("| player |", " | ".join(LEVEL), "|\n|---|---|---|---|")
    for player in PLAYERS:
        means = [map(fmean, results(player, task, range(int(seeds)))) for task in LEVEL]
        print(f"| `{player}` |", " | ".join("{:.3f} ({:.3f})".format(*pair) for pair in means), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
