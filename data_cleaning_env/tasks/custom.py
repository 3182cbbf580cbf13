"""The user's own table, graded against a clean copy if there is one."""

from collections.abc import Sequence

from data_cleaning_env.errors import BadRequest
from data_cleaning_env.grading.repair import QualityReferee, TruthReferee
from data_cleaning_env.operations import GENERAL
from data_cleaning_env.settings import Settings
from data_cleaning_env.table import Table
from data_cleaning_env.table.reading import Document, read_text
from data_cleaning_env.tasks.alignment import align
from data_cleaning_env.tasks.request import ResetRequest
from data_cleaning_env.tasks.task import Setup, Task

BRIEF = (
    "Repair the cells that are clearly wrong or inconsistent with their column, and leave the rest as they are. "
    "Do not invent values. Submit when done."
)


def setup_for(
    table: Table, brief: str | None = None, clean: Table | None = None, notes: Sequence[str] = (), dense: bool = False
) -> Setup:
    """The start of an episode on a table in memory. `notes` from reading it are shown as metadata.reading_notes."""
    referee = QualityReferee(table, dense=dense) if clean is None else TruthReferee(align(table, clean), dense=dense)
    if notes:
        referee.notes["reading_notes"] = list(notes)
    return Setup(referee, brief or BRIEF, {})


def _read(field: str, text: str, limits: Settings) -> Document:
    try:
        return read_text(text, limits=limits)
    except BadRequest as error:
        raise type(error)(f"{field}: {error}") from None


def _start(request: ResetRequest, limits: Settings) -> Setup:
    if request.csv is None:
        raise BadRequest("Task 'custom' needs `csv`: the text of a table, not a path or a URL.")
    dirty = _read("csv", request.csv, limits)
    if not len(dirty.table):
        raise BadRequest("csv: there is a header but no rows. Send the text of a table, not a path or a URL.")
    clean = None if request.clean_csv is None else _read("clean_csv", request.clean_csv, limits).table
    return setup_for(dirty.table, request.brief, clean, dirty.notes, request.reward == "dense")


TASKS = (
    Task(
        id="custom",
        family="custom",
        difficulty="medium",
        description="Your own table: send its text as `csv`, and optionally a `brief` and a `clean_csv`.",
        max_steps=1000,
        operations=GENERAL,
        grader="net_repair_or_quality",
        start=_start,
        options=("csv", "clean_csv", "brief", "reward"),
        slow_start=True,
    ),
)
