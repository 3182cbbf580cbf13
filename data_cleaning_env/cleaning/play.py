"""An agent's episode on the user's table, with the moves that could lose or invent data taken away."""

from dataclasses import replace

from data_cleaning_env.agents.base import action
from data_cleaning_env.episode import Episode
from data_cleaning_env.operations import REPAIR
from data_cleaning_env.table import Table
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.tasks.custom import BRIEF, setup_for

REMOVE_REPEATS = action("remove_duplicates")
_DEDUPLICATING = ("merge_duplicates", "drop_duplicates", "remove_duplicates")
# The other classic operations fill gaps with an average or a guess, or drop rows that have one.
_KEEPING = (
    *[name for name in REPAIR if name not in (*_DEDUPLICATING, "delete_rows")],
    "normalize_category",
    "normalize_text",
)


def start_episode(table: Table, brief: str | None, drop_duplicates: bool, max_steps: int) -> Episode:
    rows = "Remove rows that repeat another, and no others." if drop_duplicates else "Keep every row."
    episode = Episode(ResetRequest(task="custom"), table.limits, setup_for(table, f"{brief or BRIEF} {rows}"))
    operations = _KEEPING + _DEDUPLICATING * drop_duplicates
    episode.task = replace(episode.task, operations=operations, max_steps=max_steps)
    return episode
