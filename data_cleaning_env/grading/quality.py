"""The observable quality of a table."""

from dataclasses import dataclass

from data_cleaning_env.grading.issues import Expectations
from data_cleaning_env.table import Table


@dataclass(slots=True)
class Quality:
    completeness: float
    uniqueness: float
    consistency: float

    @property
    def score(self) -> float:
        return round(0.4 * self.completeness + 0.3 * self.uniqueness + 0.3 * self.consistency, 4)


def measure(table: Table, expected: Expectations) -> Quality:
    """The shares of cells that are filled, rows that are not repeats, and columns right in type and case."""
    rows, columns, flaws = len(table.row_ids), len(table.columns), table.flaws
    if not rows:
        return Quality(0.0, 0.0, 0.0)
    faulty = set(flaws.miscased)
    for name, dtype in expected.dtypes.items():
        if table.by_name[name].dtype != dtype:
            faulty.add(name)
    return Quality(1 - flaws.gaps / (rows * columns), 1 - flaws.duplicates / rows, 1 - len(faulty) / columns)
