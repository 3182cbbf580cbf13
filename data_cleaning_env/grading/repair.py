"""The rewards of open-ended repair: against a hidden truth, or by observable quality where there is none."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from data_cleaning_env.grading.issues import NO_EXPECTATIONS, IssueRecord
from data_cleaning_env.grading.quality import measure
from data_cleaning_env.grading.referee import Grade, Referee
from data_cleaning_env.grading.truth import Faults, Truth
from data_cleaning_env.lazy import lazy
from data_cleaning_env.table import Table

_FAULT_BYTES = 200
Detector = Callable[[Table], Sequence[IssueRecord]]


class QualityReferee(Referee):
    """The last step pays the table's observable quality. Dense steps pay its changes, which sum to the same."""

    def __init__(self, table: Table, *, dense: bool = False, detector: Detector | None = None) -> None:
        self.notes: dict[str, Any] = {}  # shown in the observation's metadata
        self._dense, self._detector, self._paid = dense, detector, 0.0
        super().__init__(table)

    def inspect(self, table: Table) -> tuple[Sequence[IssueRecord], float]:
        return self._detector(table) if self._detector else (), measure(table, NO_EXPECTATIONS).score

    def diagnostics(self) -> dict[str, Any]:
        return self.notes

    def earned(self) -> float:
        return self.quality

    def reward(self, table: Table, *, valid: bool, last: bool) -> float:
        if table is not self.table:
            self.watch(table)
        if not (last or self._dense):
            return 0.0
        before, self._paid = self._paid, self.earned()
        return self._paid - before

    def grade(self, steps: int, wrong_actions: int) -> Grade:
        return Grade(self.quality, asdict(measure(self.table, NO_EXPECTATIONS)))


class TruthReferee(QualityReferee):
    """Pays the net repair instead."""

    hides_truth = True

    def __init__(
        self,
        truth: Truth,
        *,
        dense: bool = False,
        detector: Detector | None = None,
        remake: Callable[[], Truth] | None = None,
    ) -> None:
        """Given `remake`, which gives the same truth again, an open episode does not hold it until it is graded."""
        self._remake = remake if remake and not dense else lambda: truth
        # Measuring the clean table itself would add to it.
        self._truth_weight = truth.dirty.weight
        self.weight = 0 if self._remake is remake else self._truth_weight
        self._compared: tuple[Table, Faults] | None = None
        super().__init__(truth.dirty, dense=dense, detector=detector)

    @lazy
    def truth(self) -> Truth:
        return self._remake()

    @property
    def faults(self) -> Faults:
        if self._compared is None or self._compared[0] is not self.table:
            self._compared = self.table, self.truth.faults(self.table)
            self.weight = self._truth_weight + _FAULT_BYTES * (len(self._compared[1]) + len(self.truth.at_start))
        return self._compared[1]

    def earned(self) -> float:
        return self.truth.net_repair(self.faults)

    def grade(self, steps: int, wrong_actions: int) -> Grade:
        return Grade(max(0.0, self.earned()), self.truth.breakdown(self.faults))
