"""The observable quality of a table."""

from typing import NamedTuple

from data_cleaning_env.grading.issues import Expectations
from data_cleaning_env.table import Table


class Quality(NamedTuple):
    completeness: float
    uniqueness: float
    consistency: float

    @property
    def score(self) -> float:
        return round(0.4 * self.completeness + 0.3 * self.uniqueness + 0.3 * self.consistency, 4)


def measure(table: Table, expected: Expectations) -> Quality:
    """The shares of cells that are filled, rows that are not repeats, and columns right in type and case."""
    rows, columns, dtypes = len(table.row_ids), table.columns, expected.dtypes
    if not rows:
        return Quality(0.0, 0.0, 0.0)
    faulty = [c for c in columns if c.has_case_variants or (c.name in dtypes and c.dtype != dtypes[c.name])]
    return Quality(
        1 - table.null_count / (rows * len(columns)), 1 - len(table.duplicates) / rows, 1 - len(faulty) / len(columns)
    )
