"""The reward and grader of the employee tasks."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from data_cleaning_env.errors import InvalidAction, listing
from data_cleaning_env.grading.issues import Expectations, IssueRecord, detect
from data_cleaning_env.grading.quality import measure
from data_cleaning_env.grading.referee import Grade, Referee
from data_cleaning_env.operations import Params
from data_cleaning_env.operations.employee import ConvertDtype, CreateFeature
from data_cleaning_env.table import Table

LOWEST_REWARD, HIGHEST_REWARD = 0.01, 0.99
ORDERING_BONUS, STEP_COST, WRONG_ACTION_COST = 0.05, 0.01, 0.05
_BLOCKERS = itemgetter("depends_on")


class EmployeeReferee(Referee):
    def __init__(self, table: Table, expected: Expectations) -> None:
        self._expected = expected
        super().__init__(table)

    def inspect(self, table: Table) -> tuple[Sequence[IssueRecord], float]:
        return detect(table, self._expected), measure(table, self._expected).score

    def permit(self, params: Params) -> None:
        dtypes, features = self._expected.dtypes, self._expected.features
        if type(params) is ConvertDtype and dtypes.get(params.column) != params.target_dtype:
            wanted = listing([f"{name} as {dtype}" for name, dtype in dtypes.items()])
            raise InvalidAction(f"This task wants {wanted}.")
        if type(params) is CreateFeature and params.feature_name not in features:
            raise InvalidAction(f"Features this task requires: {listing(features) or 'none'}.")

    def diagnostics(self) -> dict[str, Any]:
        return {"expected_dtypes": self._expected.dtypes}

    def reward(self, table: Table, *, valid: bool, last: bool) -> float:
        if not valid:
            return LOWEST_REWARD
        before = self.quality
        settled = self.watch(table)
        self.solved = not self.pending
        bonus = 0.0 if all(map(_BLOCKERS, settled)) else ORDERING_BONUS
        return round(min(HIGHEST_REWARD, max(LOWEST_REWARD, self.quality - before + bonus - STEP_COST)), 4)

    def grade(self, steps: int, wrong_actions: int) -> Grade:
        correctness = len(self.resolved) / self.total_issues
        efficiency = max(0.0, 1 - steps / (2 * self.total_issues))
        penalty = round(wrong_actions * WRONG_ACTION_COST, 2)
        score = round(min(1.0, max(0.0, 0.8 * correctness + 0.2 * efficiency - penalty)), 2)
        return Grade(score, {"correctness": correctness, "efficiency": efficiency, "penalty": penalty})
