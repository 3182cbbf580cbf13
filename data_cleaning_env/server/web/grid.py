"""Pages of rows, each cell with what has happened to it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import clip
from data_cleaning_env.lazy import lazy
from data_cleaning_env.operations.selection import MAX_CONDITIONS, Condition, Filtered
from data_cleaning_env.server.web.verdicts import Verdicts, verdicts
from data_cleaning_env.table import Table
from data_cleaning_env.table.changes import changed_cells, removed_rows
from data_cleaning_env.table.table import pick

CELL_CHARS = 120
_BYTES_PER_ID, _BYTES_PER_VERDICT_ROW = 40, 800


class View(BaseModel):
    """Which rows to show, and in what order."""

    model_config = ConfigDict(extra="forbid")

    show: Literal["all", "changed", "duplicates", "fixed", "missed", "damaged"] = "all"
    where: list[Condition] = Field([], max_length=MAX_CONDITIONS)
    search: str = Field("", max_length=200)
    sort: str | None = None
    descending: bool = False


def position(table: Table, row_id: int) -> int | None:
    at = bisect_left(table.row_ids, row_id)
    return at if at < len(table) and table.row_ids[at] == row_id else None


def _text(table: Table, name: str, at: int | None) -> str | None:
    return None if at is None or name not in table.by_name else table.by_name[name].values[at]


class Grid:
    """The episode's table after one step. `before` is the table that the step began with."""

    def __init__(self, episode: Episode, before: Table) -> None:
        self._episode, self._before = episode, before
        self.start, self.table = episode.start, episode.table
        self._shown: tuple[View, Sequence[int]] = View(), self.table.row_ids
        self._extra = sum(column.weight for column in set(before.columns) - set(self.table.columns))

    @property
    def weight(self) -> int:
        ids = len(self._shown[1]) + len(self.__dict__.get("changed", ()))
        return self._extra + _BYTES_PER_ID * ids + _BYTES_PER_VERDICT_ROW * len(self.__dict__.get("verdicts", ()))

    @lazy
    def verdicts(self) -> Verdicts:
        return verdicts(self._episode)

    @lazy
    def changed(self) -> list[int]:
        """The ids of the rows that were changed or removed since the start."""
        positions = set().union(*(found for _, _, found in changed_cells(self.start, self.table)))
        return sorted([*map(self.table.row_ids.__getitem__, positions), *removed_rows(self.start, self.table)])

    def page(self, view: View, offset: int, limit: int) -> dict[str, Any]:
        if view != self._shown[0]:
            self._shown = view, self._row_ids(view)
        ids = self._shown[1]
        return {"total": len(ids), "rows": [self.row(row_id) for row_id in ids[offset : offset + limit]]}

    def row(self, row_id: int, width: int = CELL_CHARS) -> dict[str, Any]:
        """A removed row is shown as it was at the start."""
        at, first, earlier = (position(table, row_id) for table in (self.table, self.start, self._before))
        judged, cells = self.verdicts.get(row_id, {}), []
        for name in self.table.by_name:
            old = _text(self.start, name, first)
            text = (old if at is None else _text(self.table, name, at)) or ""
            cell: dict[str, Any] = {"text": clip(text, width)}
            if old is not None and old != text:
                cell["old"] = clip(old, width)
            if at is not None and _text(self._before, name, earlier) != text:
                cell["fresh"] = True
            if outcome := judged.get(name):
                cell |= {"verdict": outcome.verdict, "kind": outcome.kind}
                cell["expected"] = clip(outcome.expected or "", width)
            cells.append(cell)
        whole = {"verdict": judged[None].verdict, "kind": judged[None].kind} if None in judged else {}
        return {"id": row_id, "cells": cells, "removed": at is None, **whole}

    def _row_ids(self, view: View) -> Sequence[int]:
        table = self.table
        ids = self._of_kind(view.show)
        if view.where:
            passing = set(pick(table.row_ids, Filtered(where=view.where).positions(table)))
            ids = list(filter(passing.__contains__, ids))
        if view.search:
            ids = list(filter(self._holding(view.search.casefold()).__contains__, ids))
        if view.sort is not None:
            column = table[view.sort]
            numbers = column.numbers
            order = sorted(column.distinct, key=lambda text: (text not in numbers, numbers.get(text, 0), text))
            ranks = dict(zip(order, range(len(order)), strict=True))
            of_row = dict(zip(table.row_ids, map(ranks.__getitem__, column.values), strict=True))
            ids = sorted(ids, key=lambda row_id: of_row.get(row_id, len(order)), reverse=view.descending)
        return ids

    def _of_kind(self, show: str) -> Sequence[int]:
        if show == "all":
            return self.table.row_ids
        if show == "changed":
            return self.changed
        if show == "duplicates":
            return pick(self.table.row_ids, self.table.duplicates)
        return sorted(row for row, found in self.verdicts.items() if any(o.verdict == show for o in found.values()))

    def _holding(self, wanted: str) -> set[int]:
        found: set[int] = set()
        for column in self.table.columns:
            if hits := {text for text in column.distinct if wanted in text.casefold()}:
                found.update(row for row, text in zip(self.table.row_ids, column.values, strict=True) if text in hits)
        return found
