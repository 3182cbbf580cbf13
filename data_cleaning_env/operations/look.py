"""Operations that read the table. Their text is short; their data holds everything that was asked for."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import Field

from data_cleaning_env.errors import clip, counted
from data_cleaning_env.operations.registry import Finding, operation
from data_cleaning_env.operations.selection import Filtered, FilteredColumn, OneColumn, OneOrMore
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.display import fit, row_line, shown, tokens
from data_cleaning_env.table.patterns import agreement, clusters, shapes
from data_cleaning_env.table.table import pick

TEXT_TOKENS = 580
PAGE_CELLS = 250_000
_DEPENDENCY, _REPEATS = 0.7, 8


class Paged(Filtered):
    offset: int = Field(0, ge=0, le=10**9, description="How many to skip.")
    limit: int = Field(20, ge=1, le=10**9, description="How many to return.")


class ViewRows(Paged):
    column: str | None = Field(None, description="The column that conditions test unless they name another.")
    columns: Annotated[list[str], OneOrMore] = Field([], description="The columns to show. By default, all.")


class ValueCounts(Paged, FilteredColumn):
    order: Literal["common", "rare", "value"] = Field("common", description="Which values come first.")


def _page(title: str, lines: Iterable[str], total: int, offset: int, asked: int) -> str:
    kept = fit(lines, TEXT_TOKENS - tokens(title), tokens)
    if (rest := total - offset - len(kept)) > 0:
        why = "; no more fit in the text" if len(kept) < asked else ""
        kept.append(f"({rest} more: offset {offset + len(kept)}{why})")
    return "\n".join([title, *kept])


@operation("look")
def view_rows(table: Table, params: ViewRows) -> Finding:
    """Show rows with their ids. The text holds about 80 cells, so choose columns to see more rows."""
    columns = [table[name] for name in dict.fromkeys(params.columns)] or table.columns
    matching = params.positions(table)
    page = matching[params.offset : params.offset + min(params.limit, max(1, PAGE_CELLS // len(columns)))]
    ids, cells = pick(table.row_ids, page), {column.name: pick(column.values, page) for column in columns}
    title = f"{len(matching)} rows match.\n{clip(row_line('row', list(cells)), 500)}"
    lines = map(row_line, ids, zip(*cells.values(), strict=True))
    data = {"matching": len(matching), "row_ids": ids, "cells": cells}
    return Finding(_page(title, lines, len(matching), params.offset, len(page)), data)


@operation("look")
def value_counts(table: Table, params: ValueCounts) -> Finding:
    """Count each distinct value of a column."""
    column = table[params.column]
    counts = Counter(pick(column.values, params.positions(table))) if params.is_filtered else column.counts
    if params.order == "value":
        ranked = sorted(counts, key=lambda text: (text not in column.numbers, column.numbers.get(text, 0), text))
    else:
        ranked = sorted(counts, key=counts.__getitem__, reverse=params.order == "common")
    page = [(text, counts[text]) for text in ranked[params.offset : params.offset + min(params.limit, PAGE_CELLS)]]
    lines = (f"{times} x {shown(text, 120) or '(blank)'}" for text, times in page)
    title = f"{counted(len(counts), 'distinct value')} in {shown(column.name)}."
    text = _page(title, lines, len(counts), params.offset, len(page))
    return Finding(text, {"distinct": len(counts), "counts": page})


def _spread(column: Column) -> dict[str, float]:
    numbers = column.in_order
    marks = enumerate(("min", "q1", "median", "q3", "max"))
    return {"count": len(numbers), **{name: numbers[(len(numbers) - 1) * at // 4] for at, name in marks}}


def _determinants(table: Table, column: Column) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    # A column that is nearly constant agrees with any key, so a key must do better than that.
    baseline = max(map(column.counts.__getitem__, column.present), default=0) / max(1, len(table) - column.null_count)
    for key in table.columns:
        agreeing, repeats = (0, 0) if key is column else agreement(key, column)
        if repeats >= _REPEATS and agreeing / repeats >= max(_DEPENDENCY, (1 + baseline) / 2):
            found.append({"key": key.name, "agreeing": agreeing, "repeats": repeats})
    return sorted(found, key=lambda entry: -entry["agreeing"])[:4]


def _pattern_lines(forms: list[tuple[str, int, str]], room: int) -> list[str]:
    """The commonest patterns and the rarest, which are often the errors."""

    def lines(entries: Iterable[tuple[str, int, str]]) -> Iterable[str]:
        return (f"{times} x {shown(form, 30)}, as in {shown(example)}" for form, times, example in entries)

    common = fit(lines(forms), room * 2 // 3, tokens)
    rare = fit(lines(reversed(forms[len(common) :])), room // 3, tokens)
    skipped = len(forms) - len(common) - len(rare)
    title = f"{counted(len(forms), 'pattern')} (9 is a digit, a or A letters):"
    return [title, *common, *[f"({skipped} more)"] * bool(skipped), *reversed(rare)]


@operation("look")
def profile(table: Table, params: OneColumn) -> Finding:
    """Describe a column: its patterns, its range, clusters of similar values, and the columns that determine it."""
    column = table[params.column]
    forms, groups = column.memo(shapes), column.memo(clusters)
    numbers, keys = _spread(column) if column.numbers else {}, _determinants(table, column)
    head = [f"{shown(column.name)}: {column.null_count} blank, {len(column.present)} distinct."]
    if numbers:
        head.append("Plain numbers: " + ", ".join(f"{name} {value:.10g}" for name, value in numbers.items()))
    head += [f"Follows {shown(key['key'])} in {key['agreeing']} of {key['repeats']} repeats." for key in keys]
    head += _pattern_lines([entry for entry in forms if entry[0]], TEXT_TOKENS // 2 if groups else TEXT_TOKENS * 3 // 4)
    group_lines = (clip(" ~ ".join(f"{shown(text)} ({times})" for text, times in g[:8]), 240) for g in groups)
    lines = chain(head, [f"{counted(len(groups), 'cluster')} of similar values:"] if groups else [], group_lines)
    data = {
        "patterns": [{"pattern": form, "count": times, "example": example} for form, times, example in forms[:50]],
        "clusters": [group[:50] for group in groups[:50]],
        "numbers": numbers,
        "dependencies": keys,
    }
    return Finding("\n".join(fit(lines, TEXT_TOKENS, tokens)), data)
