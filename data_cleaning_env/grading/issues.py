"""The issue detector. It reads the table and the task's stated expectations, never a hidden truth."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from typing_extensions import TypedDict

from data_cleaning_env.errors import quoted
from data_cleaning_env.operations.employee import FEATURES
from data_cleaning_env.table import Table

IssueType = Literal["missing", "duplicate", "wrong_dtype", "inconsistent_category", "missing_feature", "outlier"]
ALL_COLUMNS = "__all__"


class IssueRecord(TypedDict):
    issue_id: str
    issue_type: IssueType
    column: str
    description: str
    depends_on: tuple[str, ...]


@dataclass(frozen=True)
class Expectations:
    """What a task says the finished table must have."""

    dtypes: Mapping[str, str] = field(default_factory=dict)
    features: tuple[str, ...] = ()


NO_EXPECTATIONS = Expectations()
_DESCRIPTIONS: dict[IssueType, str] = {
    "missing": "Column {column} has missing values.",
    "duplicate": "Some rows are exact duplicates.",
    "wrong_dtype": "Column {column} should be {detail}.",
    "inconsistent_category": "Column {column} has inconsistent {detail}.",
    "missing_feature": "Feature {column} must be created from {detail}.",
    "outlier": "Column {column} has values {detail}.",
}


@lru_cache(maxsize=1024)
def issue(kind: IssueType, column: str, detail: str = "", depends_on: tuple[str, ...] = ()) -> IssueRecord:
    return {
        "issue_id": f"{kind}:{column}",
        "issue_type": kind,
        "column": column,
        "description": _DESCRIPTIONS[kind].format(column=quoted(column), detail=detail),
        "depends_on": depends_on,
    }


def detect(table: Table, expected: Expectations) -> list[IssueRecord]:
    """The table's issues, each after those it depends on. `depends_on` names only issues still pending."""
    flaws = table.flaws
    found = [issue("missing", name) for name in flaws.gappy]
    if flaws.duplicates:
        found.append(issue("duplicate", ALL_COLUMNS))
    for name, dtype in expected.dtypes.items():
        if table.by_name[name].dtype != dtype:
            found.append(issue("wrong_dtype", name, dtype, (f"missing:{name}",) if name in flaws.gappy else ()))
    found += [issue("inconsistent_category", name, "letter case") for name in flaws.miscased]
    for name in expected.features:
        if name not in table.by_name:
            source = FEATURES[name].source
            blockers = tuple([other["issue_id"] for other in found if other["column"] == source])
            found.append(issue("missing_feature", name, source, blockers))
    return found
