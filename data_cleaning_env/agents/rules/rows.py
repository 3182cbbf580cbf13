"""Rows that are not records, and records that appear twice."""

import re
from collections import Counter
from itertools import chain, compress, count
from operator import eq

from rapidfuzz.distance import OSA

from data_cleaning_env.agents.rules.draft import Draft, among
from data_cleaning_env.agents.rules.stats import (
    filled,
    gaps,
    holding,
    is_plain_numeric,
    matching,
    outline,
    outlines,
    spread,
)
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.patterns import fingerprint
from data_cleaning_env.table.table import pick

_TOTAL = re.compile(r"(?i)\b(?:sub-?|grand )?totals?\b")
_RULE = re.compile(r"[-=_*#.~ ]+")
_DIGITS = re.compile(r"\d+")
_MOST_COPIES = 5


def _is_junk(table: Table, at: int, full: list[Column]) -> bool:
    cells = {column: text for column in table.columns if (text := column.values[at])}
    if all(map(_RULE.fullmatch, cells.values())):
        return True
    if len(cells) == len(table.columns) >= 5 and len(set(cells.values())) == 1:
        return table.columns[0].values[at].isalpha() and any(column.memo(is_plain_numeric) for column in cells)
    if 2 * sum(text.lower() == column.name.lower() for column, text in cells.items()) > max(2, len(cells)):
        return True
    column, first = next(iter(cells.items()))
    missing = sum(column not in cells for column in full)
    foreign = column.memo(outlines).get(outline(first), 0) < 0.15
    if _TOTAL.search(first) and len(first) < 30:
        return missing >= max(1, len(full) // 3) and all(_DIGITS.search(text) for text in list(cells.values())[1:])
    return len(cells) == 1 and missing >= 3 and foreign


def _junk(table: Table) -> list[int]:
    """Empty rows, rules, repeated headers, totals and notes."""
    full = [column for column in table.columns if column.memo(filled) >= 0.6 * len(table)]
    blanks = Counter(chain.from_iterable(column.memo(gaps) for column in full))
    suspects = {at for at, times in blanks.items() if times >= len(full) // 3}
    for column in table.columns[:2]:
        odd = [column.name, column.name.upper(), column.name.lower(), *matching(column, re.compile(r"--|==|\*\*|__"))]
        suspects.update(holding(column, [text for text in odd if text in column.counts]))
    ends = table.columns[0].values, table.columns[-1].values
    suspects.update(compress(count(), map(eq, *ends)) if len(table.columns) >= 5 else ())
    found = [at for at in sorted(suspects) if _is_junk(table, at, full)]
    return found if len(table.columns) > 1 and len(found) <= 0.3 * len(table) else []


def _delete(draft: Draft, positions: list[int]) -> None:
    """Delete the rows by what they hold where that singles them out, else by their ids."""
    table, left = draft.table, set(positions)
    ways = []
    for column in table.columns:
        hits = Counter(pick(column.values, sorted(left)))
        if own := [text for text, times in hits.items() if text and times == column.counts[text]]:
            ways.append(among(own, column.name))
            left.difference_update(holding(column, own))
    blank = [{"column": column.name, "test": "blank"} for column in table.columns[:10]]
    if left and left == {
        at for at, row in enumerate(zip(*[column.values for column in table.columns[:10]], strict=True)) if not any(row)
    }:
        ways, left = [*ways, blank], set()
    if left or len(ways) > 3:
        draft.do("delete_rows", rows=list(pick(table.row_ids, positions)))
    else:
        for where in ways:
            draft.do("delete_rows", where=where)


def drop_junk(draft: Draft, allowed: bool) -> None:
    if positions := _junk(draft.table):
        if allowed:
            _delete(draft, positions)
        else:
            draft.doubt_rows("", "not a record: a total, a note, a repeated header or an empty row", positions)


def _clashes(table: Table, first: int, second: int) -> int:
    """How many cells tell two rows apart by more than a blank or a slip."""
    pairs = [(column.values[first], column.values[second]) for column in table.columns]
    return sum(
        _DIGITS.findall(a) != _DIGITS.findall(b)
        or (
            fingerprint(a) != fingerprint(b)
            and OSA.distance(a.lower(), b.lower(), score_cutoff=2) > min(2, len(a) // 5)
        )
        for a, b in pairs
        if a and b and a != b
    )


def _copies(table: Table, key: Column) -> list[list[int]]:
    """The groups of rows that are one record, if the column identifies records."""
    repeated = [text for text, times in key.counts.items() if text and 1 < times <= _MOST_COPIES]
    groups: dict[str, list[int]] = {}
    for at in holding(key, repeated):
        groups.setdefault(key.values[at], []).append(at)

    def apart(group: list[int]) -> int:
        return max(_clashes(table, group[0], at) for at in group[1:])

    tried = spread(list(groups.values()), 100)
    same = sum(apart(group) == 0 for group in tried)
    if not same or same < 0.5 * len(tried):
        return []
    return [group for group in groups.values() if apart(group) == 0]


def drop_copies(draft: Draft, drop_rows: bool) -> None:
    """Merge rows that share an identifier and clash nowhere, and remove exact repeats."""
    table = draft.table
    keys = [
        column
        for column in table.columns
        if (len(column.distinct) >= 0.6 * len(table) and "." not in "".join(column.values[:20]))
        or "@" in column.values[0]
    ]
    key = max(keys, key=lambda column: len(column.distinct), default=None)
    groups = _copies(table, key) if key and len(table.columns) >= 3 else []
    if not drop_rows:
        exact = table.duplicates
        draft.doubt_rows("", "repeats an earlier row", exact)
        near = sorted({at for group in groups for at in group[1:]}.difference(exact))
        draft.doubt_rows("", "nearly repeats an earlier row", near)
        return
    if key and groups:
        labels = [key.values[group[0]] for group in groups]
        every = len(labels) == sum(times > 1 for text, times in key.counts.items() if text)
        draft.do("merge_duplicates", keys=[key.name], **({} if every else {"where": among(labels, key.name)}))
    if draft.table.duplicates:
        draft.do("drop_duplicates")
    if draft.table.duplicates:
        draft.do("merge_duplicates", keys=draft.table.names)
    if exact := draft.table.duplicates:
        draft.do("delete_rows", rows=list(pick(draft.table.row_ids, exact)))
