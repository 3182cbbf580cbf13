"""The kind of each error, and the name of the trap that each correct cell may be."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from data_cleaning_env.tasks.generated.rules import Code, Form, Name

Place = tuple[int, str | None]


class ColumnLabels(NamedTuple):
    form: Form
    clean: Sequence[str]
    kinds: Mapping[int, str]
    outliers: Collection[int]


class Labels(Mapping[Place, str]):
    """`Truth.kinds`, worked out on demand: only a final breakdown reads it, and a dict of every trap is large."""

    def __init__(
        self,
        source: Sequence[int | None],
        columns: Mapping[str, ColumnLabels],
        copies: Mapping[int, str],
        lookalikes: Collection[int],
    ) -> None:
        self._source, self._columns, self._copies, self._lookalikes = source, columns, copies, lookalikes

    def _label(self, row_id: int, name: str | None) -> str | None:
        if not 0 < row_id <= len(self._source):
            return None
        record = self._source[row_id - 1]
        if record is None:
            return None if name else "junk_row"
        if name is None:
            return self._copies.get(record)
        column = self._columns[name]
        text = column.clean[record]
        if record in column.kinds:
            return column.kinds[record]
        if record in column.outliers:
            return "true_outlier"
        if text in ("", "NA"):
            return "country_na" if text else "true_gap"
        if isinstance(column.form, Code) and text[0] == "0":
            return "leading_zeros"
        if isinstance(column.form, Name) and text != text.title():
            return "unusual_name"
        return "lookalike" if record in self._lookalikes else None

    def __getitem__(self, place: Place) -> str:
        if (label := self._label(*place)) is None:
            raise KeyError(place)
        return label

    def __iter__(self) -> Iterator[Place]:
        rows = range(1, len(self._source) + 1)
        return ((row, name) for row in rows for name in (None, *self._columns) if self._label(row, name))

    def __len__(self) -> int:
        return sum(1 for _ in self)
