"""The reward and graders of the mini tasks."""

from collections.abc import Callable, Sequence
from typing import Any

from data_cleaning_env.grading.issues import ALL_COLUMNS, IssueRecord, issue
from data_cleaning_env.grading.referee import Grade, Referee
from data_cleaning_env.operations.mini import non_numbers, price_outliers, untidy_text
from data_cleaning_env.table import Table

PROGRESS_BONUS, INVALID_REWARD = 0.01, -0.05
Faults = list[tuple[IssueRecord, int]]

# Each check lists the issues it could raise, with the number of cells or rows at fault.
CHECKS: dict[str, Callable[[Table], Faults]] = {
    "missing": lambda table: [(issue("missing", c.name), c.null_count) for c in table.columns],
    "duplicates": lambda table: [(issue("duplicate", ALL_COLUMNS), len(table.duplicates))],
    "types": lambda table: [
        (issue("wrong_dtype", c.name, "float"), sum(map(c.values.count, non_numbers(c)))) for c in table.columns
    ],
    "outliers": lambda table: [(issue("outlier", "price", "at most 0 or at least 500"), len(price_outliers(table)))],
    "text": lambda table: [
        (issue("inconsistent_category", c.name, "case or spacing"), sum(map(c.values.count, untidy_text(c))))
        for c in table.columns
    ],
}


class MiniReferee(Referee):
    """The score is the mean, over the task's checks, of the share of the first faults that are gone."""

    def __init__(self, table: Table, checks: Sequence[str]) -> None:
        self._checks = checks
        self._at_start: dict[str, int] = {}
        super().__init__(table)

    def inspect(self, table: Table) -> tuple[Sequence[IssueRecord], float]:
        faults = {name: CHECKS[name](table) for name in self._checks}
        self._counts = {name: sum(count for _, count in found) for name, found in faults.items()}
        self._at_start = self._at_start or self._counts
        self._parts = {name: max(0.0, 1 - count / self._at_start[name]) for name, count in self._counts.items()}
        self.outliers = self._counts.get("outliers", 0)
        pending = [record for found in faults.values() for record, count in found if count]
        return pending, round(sum(self._parts.values()) / len(self._parts), 4)

    def diagnostics(self) -> dict[str, Any]:
        by_field = {
            column.name: {"missing": column.null_count, "type_errors": len(non_numbers(column))}
            for column in self.table.columns
        }
        return {"faults": self._counts, "diagnostics": by_field}

    def reward(self, table: Table, *, valid: bool, last: bool) -> float:
        if not valid:
            return INVALID_REWARD
        before = self.quality
        self.watch(table)
        self.solved = self.quality == 1
        return round(self.quality - before + (PROGRESS_BONUS if self.quality > before else -PROGRESS_BONUS), 4)

    def grade(self, steps: int, wrong_actions: int) -> Grade:
        return Grade(self.quality, self._parts)
