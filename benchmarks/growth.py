"""The CPU time of each call at 100,000 rows, against 10,000. A step includes its observation."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

import orjson

from benchmarks.harness import Figure
from benchmarks.tables import RECIPE, orders
from data_cleaning_env.agents.base import Action, action
from data_cleaning_env.episode import Episode
from data_cleaning_env.operations import GENERAL
from data_cleaning_env.table.writing import to_csv
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.wire import ActionFields

SIZES, ROUNDS, MOST = (10_000, 100_000), 5, 13
_BLANK_NOTE = {"column": "note", "test": "blank"}
# Each is applied to the dirty table and then undone.
MOVES = [
    *RECIPE,
    action("view_rows", where=_BLANK_NOTE),
    action("value_counts", "customer"),
    action("profile", "customer"),
    action("map_by_key", "city", key="postcode", mapping={"00037": {"": "Oslo"}}),
    action("swap", "city", other="clerk", where=_BLANK_NOTE),
    action("split", "customer", pattern=r"^(\w+) (\w+)$", into=["customer", "clerk"]),
    action("set_cells", "note", value="none", where=_BLANK_NOTE),
    action("delete_rows", where=_BLANK_NOTE),
    action("merge_duplicates", keys=["order_id"]),
    action("fill_missing", "total", strategy="median"),
    action("drop_duplicates"),
    action("convert_dtype", "discount", target_dtype="float"),
    action("normalize_category", "country"),
    action("impute_mean"),
    action("impute_mode"),
    action("drop_missing_rows"),
    action("fix_type_errors"),
    action("normalize_text"),
]


def _costs(rows: int, seed: int) -> dict[str, float]:
    costs: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        began = time.process_time()
        yield
        costs[name] += time.process_time() - began

    def step(episode: Episode, move: Action) -> None:
        with timed(move["action_type"]):
            episode.step(ActionFields.parse(move))
            orjson.dumps(episode.observe())
        if episode.error:
            raise RuntimeError(episode.error)

    text = orders(rows, seed)
    with timed("import"):
        episode = Episode(ResetRequest(task="custom", csv=text))
    with timed("export"):
        to_csv(episode.table)
    for move in MOVES:
        before = episode.table
        step(episode, move)
        if episode.table is not before:
            step(episode, action("undo"))
    step(episode, action("submit"))
    if untimed := set(GENERAL).difference(costs):
        raise RuntimeError(f"MOVES leaves out {untimed}")
    with timed("reset"):
        episode = Episode(ResetRequest(task="repair_hard", rows=rows, seed=seed))
    episode.step(ActionFields.parse(action("remove_duplicates")))
    with timed("grading"):
        episode.grade()
    return costs


def measure() -> Iterator[Figure]:
    rounds = [[_costs(rows, seed) for rows in SIZES] for seed in range(ROUNDS)]
    for name in rounds[0][0]:
        small, large = (1000 * median(costs[at][name] for costs in rounds) for at in (0, 1))
        growth = median(larger[name] / smaller[name] for smaller, larger in rounds)
        yield Figure(name, growth, "x", at_most=MOST, detail=f"{small:.1f} to {large:.1f} ms")
