"""Matching the rows and columns of a user's clean copy to those of the dirty table."""

from collections import defaultdict
from collections.abc import Sequence
from operator import eq

from data_cleaning_env.errors import BadRequest, listing, quoted
from data_cleaning_env.grading.truth import Truth
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.patterns import fingerprint

Row = tuple[str, ...]
_REMEDY = "Keep the rows of both in one order, or give both a column of ids."


def _columns(dirty: Table, clean: Table) -> Table:
    """The clean copy under the dirty table's names: by name where they match, and the rest in order."""
    if len(clean.columns) != len(dirty.columns):
        raise BadRequest(
            f"clean_csv must have the {len(dirty.columns)} columns of csv ({listing(dirty.names, 10)}), "
            f"but has {len(clean.columns)}."
        )
    left, found = dict(clean.by_name), {}
    for spelling in (str, fingerprint):
        names = {spelling(name): name for name in left}
        for name in dirty.names:
            if name not in found and (match := names.pop(spelling(name), None)):
                found[name] = left.pop(match)
    renamed = [name for name in dirty.names if name not in found]
    if len(renamed) > 1 and any(clean.columns[at] is not found[n] for at, n in enumerate(dirty.names) if n in found):
        raise BadRequest(f"clean_csv both reorders and renames columns. It has no {listing(renamed, 10)}.")
    found.update(zip(renamed, left.values(), strict=True))
    for name in renamed:
        mine = set(dirty[name].present)
        if mine.isdisjoint(found[name].present):
            for other in renamed:
                if len(mine.intersection(found[other].present)) * 2 > len(mine):
                    raise BadRequest(f"clean_csv seems to have renamed and moved the column {quoted(name)}.")
    return Table(Column(name, found[name].values) for name in dirty.names)


def _loose(column: Column) -> Column:
    return column.mapped({text: bare for text in column.distinct if (bare := text.strip().casefold()) != text})


def _likeness(one: Row, other: Row) -> int:
    return sum(map(eq, one, other))


def _by_identity(clean: Table, rows: Sequence[Row], records: Sequence[Row]) -> list[int | None]:
    """For each row, the record most like it among those that it equals or shares a one-off value with."""
    equal: dict[Row, list[int]] = defaultdict(list)
    for at in reversed(range(len(records))):
        equal[records[at]].append(at)
    owners = [
        {text: at for at, text in enumerate(column.values) if text and column.counts[text] == 1}
        for column in clean.columns
    ]
    # A column of ids vouches for a row by itself. Any other value needs half the row to agree.
    is_id = [len(owner) == len(records) for owner in owners]
    source: list[int | None] = []
    for row in rows:
        if same := equal.get(row):
            source.append(same.pop() if len(same) > 1 else same[0])
            continue
        named = list(map(dict.get, owners, row))
        scores = {at: _likeness(row, records[at]) for at in set(named) if at is not None}
        best = max(scores.values(), default=0)
        top = [at for at, score in scores.items() if score == best]
        vouched = len(top) == 1 and any(key and at == top[0] for key, at in zip(is_id, named, strict=True))
        source.append(top[0] if len(top) == 1 and (vouched or best * 2 >= len(row)) else None)
    return source


def _fill_gaps(source: list[int | None], count: int) -> None:
    """Pair unmatched rows with unmatched records where as many of each lie between the same neighbours."""
    used, waiting, last = set(source), [], -1
    for at, record in enumerate([*source, count]):
        if record is None:
            waiting.append(at)
        elif record > last:
            between = range(last + 1, record)
            if len(waiting) == len(between) and used.isdisjoint(between):
                for row, match in zip(waiting, between, strict=True):
                    source[row] = match
            waiting, last = [], record


def align(dirty: Table, clean: Table) -> Truth:
    """The truth for a clean copy that may be sorted differently, or lack duplicates and junk rows."""
    clean = _columns(dirty, clean)
    if not 0 < len(clean) <= len(dirty):
        raise BadRequest(f"clean_csv has {len(clean):,} rows. It needs from 1 to the {len(dirty):,} that csv has.")
    loose_dirty, loose_clean = (Table(map(_loose, table.columns)) for table in (dirty, clean))
    # One call to list() would keep a server's other threads waiting.
    rows, records = ([row for row in table.rows()] for table in (loose_dirty, loose_clean))  # noqa: C416
    source = _by_identity(loose_clean, rows, records)
    if len(rows) == len(records):
        moved = sum(match is not None and records[match] != records[at] for at, match in enumerate(source))
        matched = len(source) - source.count(None)
        one_to_one = len(set(source) - {None}) == matched
        # In a copy that kept its order, a few wrong cells still make a row look like another.
        if not moved or (moved * 4 < matched and not (one_to_one and matched == len(rows))):
            return Truth(dirty, clean, range(len(dirty)))
    _fill_gaps(source, len(records))
    lost = sorted(set(range(len(records))).difference(source))
    unmatched = [at for at, match in enumerate(source) if match is None]
    if len(lost) == len(unmatched) == 1:
        source[unmatched[0]] = lost.pop()
    if lost:
        raise BadRequest(f"Row {lost[0] + 1} of clean_csv cannot be matched to one row of csv. {_REMEDY}")
    return Truth(dirty, clean, source)
