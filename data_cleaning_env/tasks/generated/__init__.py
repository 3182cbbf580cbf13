"""repair_easy, repair_medium and repair_hard: an endless supply of tables, graded against a hidden clean copy."""

import secrets
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

from data_cleaning_env.errors import BadRequest
from data_cleaning_env.grading.repair import TruthReferee
from data_cleaning_env.grading.truth import Truth
from data_cleaning_env.operations import GENERAL
from data_cleaning_env.settings import Settings
from data_cleaning_env.table.table import check_limit
from data_cleaning_env.tasks.generated.detector import list_issues
from data_cleaning_env.tasks.generated.levels import LEVELS, Level
from data_cleaning_env.tasks.generated.puzzle import GENERATOR_VERSION, Puzzle, generate
from data_cleaning_env.tasks.request import ResetRequest
from data_cleaning_env.tasks.task import Setup, Task

# JavaScript reads larger whole numbers inexactly, and a seed must survive the trip to replay its table.
_SECRET_BITS = 53
# Trainers play each seed many times. Only tables up to the hard level's size are kept, which bounds the memory.
_CACHED_ROWS = LEVELS[-1].rows
_cached = lru_cache(maxsize=128)(generate)


def set_up(
    level: Level, puzzle: Puzzle, origin: Mapping[str, Any], *, dense: bool, remake: Callable[[], Truth] | None = None
) -> Setup:
    detector = partial(list_issues, puzzle.rules) if level.difficulty == "easy" else None
    return Setup(TruthReferee(puzzle.truth, dense=dense, detector=detector, remake=remake), puzzle.brief, origin)


def _start(level: Level, request: ResetRequest, limits: Settings) -> Setup:
    if None not in (request.seed, request.index) and request.seed != request.index:
        raise BadRequest("`index` is another name for `seed`. Give only one of them.")
    chosen = request.index if request.seed is None else request.seed
    seed = secrets.randbits(_SECRET_BITS) if chosen is None else chosen
    split, rows, dense = request.split or "train", request.rows or level.rows, request.reward == "dense"
    check_limit("The number of rows", rows, limits, "max_rows")
    origin = {"split": split, "seed": seed, "rows": rows}
    if rows > _CACHED_ROWS:
        return set_up(level, generate(level, split, seed, rows), origin, dense=dense)
    # A small table is quick to make again, so an open episode need not hold its clean copy.
    make = partial(_cached, level, split, seed, rows)
    return set_up(level, make(), origin, dense=dense, remake=lambda: make().truth)


TASKS = tuple(
    Task(
        id=level.task_id,
        family="generated",
        difficulty=level.difficulty,
        description=level.description,
        max_steps=level.max_steps,
        operations=GENERAL,
        grader="net_repair",
        start=partial(_start, level),
        options=("split", "index", "rows", "reward"),
        slow_start=level.difficulty == "hard",
    )
    for level in LEVELS
)

__all__ = ["GENERATOR_VERSION", "TASKS"]
