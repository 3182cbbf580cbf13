"""A task is a source of tables, a brief, the allowed operations, a budget and a grader."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from data_cleaning_env.grading import Referee
from data_cleaning_env.settings import Settings
from data_cleaning_env.tasks.request import ResetRequest


class Setup(NamedTuple):
    """The start of one episode. The referee holds the table."""

    referee: Referee
    instructions: str
    # The reset fields that give this table again. They are shown only once the episode is done.
    origin: Mapping[str, Any]


@dataclass(frozen=True)
class Task:
    id: str
    family: Literal["classic", "generated", "public", "custom"]
    difficulty: Literal["easy", "medium", "hard"]
    description: str
    max_steps: int
    operations: tuple[str, ...]
    grader: str
    start: Callable[[ResetRequest, Settings], Setup]
    # The reset fields it takes besides task, seed and episode_id.
    options: tuple[str, ...] = ()
    # True when a reset takes too long to run on a server's event loop.
    slow_start: bool = False
