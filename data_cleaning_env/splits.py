"""The generated tables as finite splits of tasks, as OpenEnv's Task API describes them."""

from typing import Any

from data_cleaning_env.errors import BadRequest, TooLarge, listing, quoted
from data_cleaning_env.tasks import ResetRequest, find_task

# The generator is endless; these are the tables that a listing holds. The three levels have equal shares.
SIZES = {"train": 900_000, "validation": 900, "test": 900}
PAGE = 1000


def num_tasks(split: str) -> int:
    if split not in SIZES:
        raise BadRequest(f"Unknown split {quoted(split)}. Valid splits: {listing(SIZES)}.")
    return SIZES[split]


def get_task(split: str, index: int) -> dict[str, Any]:
    """The fields of the reset that starts this task."""
    size = num_tasks(split)
    if not 0 <= index < size:
        raise IndexError(f"The indexes of {split!r} run from 0 to {size - 1}.")
    place = {"split": split, "index": index}
    return {"task": find_task(ResetRequest.parse(place)).id, **place}


def get_task_range(split: str, start: int | None = None, stop: int | None = None) -> list[dict[str, Any]]:
    """The bounds are those of a Python slice."""
    indexes = range(num_tasks(split))[start:stop]
    if len(indexes) > PAGE:
        raise TooLarge(f"A range holds at most {PAGE} tasks, and this one has {len(indexes)}. Set start and stop.")
    return [get_task(split, index) for index in indexes]


def list_tasks(split: str) -> list[dict[str, Any]]:
    """The first page, which is the whole of validation or test."""
    return get_task_range(split, 0, PAGE)
