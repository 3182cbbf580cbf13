"""What an episode asks of whoever scores it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from data_cleaning_env.grading.issues import IssueRecord
from data_cleaning_env.operations import Params
from data_cleaning_env.table import Table

_ID = itemgetter("issue_id")


class Grade(NamedTuple):
    score: float
    breakdown: dict[str, Any]


class Referee(ABC):
    """Follows one episode. Its attributes are shown to the agent, so none may depend on a hidden truth."""

    hides_truth = False
    solved = False
    outliers = 0
    weight = 0  # bytes of memory held beside the table

    def __init__(self, table: Table) -> None:
        self.table = table
        self.pending, self.quality = self.inspect(table)
        self.resolved: list[IssueRecord] = []
        self.total_issues = len(self.pending)
        self._uncredited = set(map(_ID, self.pending))

    def watch(self, table: Table) -> list[IssueRecord]:
        """Take in a new version of the table. Returns the issues it settles for the first time."""
        before, self.table = self.pending, table
        self.pending, self.quality = self.inspect(table)
        gone = self._uncredited.difference(map(_ID, self.pending))
        settled = [issue for issue in before if issue["issue_id"] in gone]
        self._uncredited -= gone
        self.resolved += settled
        return settled

    def permit(self, params: Params) -> None:  # noqa: B027 (most tasks add no rules)
        """Raise InvalidAction if the task forbids a step that the operation itself would allow."""

    def diagnostics(self) -> dict[str, Any]:
        """Extra entries for the observation's metadata."""
        return {}

    @abstractmethod
    def inspect(self, table: Table) -> tuple[Sequence[IssueRecord], float]:
        """The issues to list and the quality to show."""

    @abstractmethod
    def reward(self, table: Table, *, valid: bool, last: bool) -> float:
        """Pay for a step that left `table`. `last` is true when the agent submitted or has no steps left."""

    @abstractmethod
    def grade(self, steps: int, wrong_actions: int) -> Grade:
        """The score of the table as it stands."""
