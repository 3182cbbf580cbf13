"""What the page shows of a column: the summary in its heading, and its facet."""

import re
from collections import Counter
from collections.abc import Sequence
from heapq import nlargest, nsmallest
from typing import Any, Literal

from data_cleaning_env.table import Column
from data_cleaning_env.table.patterns import shapes

BARS, FACET_VALUES, FACET_PATTERNS = 14, 100, 12
_SAMPLE = 200
_DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|[A-Za-z]{3,9}\.? \d{1,2}, \d{4}|\d{1,2} [A-Za-z]{3,9} \d{4}").match
_PADDED = re.compile(r"0\d+").fullmatch
_NUMBER = re.compile(r"[-+(]?[$€£¥₹]? ?-?\d[\d,. ]*\)? ?(?:[%$€£]|[A-Za-z]{1,5})?").fullmatch


def sample(column: Column) -> Sequence[str]:
    """Distinct values from all through the column."""
    return column.present[:: max(1, len(column.present) // _SAMPLE)]


def looks_like(column: Column) -> Literal["date", "number", "text"]:
    values = [text.strip()[:40] for text in sample(column)]
    if 2 * sum(1 for text in values if _DATE(text)) > len(values):
        return "date"
    # Codes such as 00123 would lose their zeros as numbers.
    if 4 * sum(1 for text in values if _PADDED(text)) > len(values):
        return "text"
    return "number" if 2 * sum(1 for text in values if _NUMBER(text)) > len(values) else "text"


def _histogram(column: Column) -> tuple[list[int], str]:
    numbers, counts = column.numbers, column.counts
    low, high = min(numbers, key=numbers.__getitem__), max(numbers, key=numbers.__getitem__)
    least, span, bars = numbers[low], numbers[high] - numbers[low], [0] * BARS
    for text, number in numbers.items():
        bars[min(BARS - 1, int((number - least) / span * BARS)) if span else 0] += counts[text]
    return bars, f"{low} to {high}"


def summary(column: Column) -> dict[str, Any]:
    """Numbers get a histogram, and anything else the counts of its most common values."""
    kind = column.memo(looks_like)
    if kind == "number" and column.numbers:
        bars, spread = _histogram(column)
    else:
        bars, spread = nlargest(BARS, map(column.counts.__getitem__, column.present)), None
    lengths = sorted(map(len, sample(column))) or [0]
    return {
        "name": column.name,
        "dtype": column.dtype,
        "kind": kind,
        "gaps": column.null_count,
        "distinct": len(column.present),
        "bars": bars,
        "range": spread,
        "chars": lengths[len(lengths) * 9 // 10],
    }


def _common_shapes(column: Column) -> list[dict[str, Any]]:
    found = [entry for entry in shapes(column) if entry[0]][:FACET_PATTERNS]
    return [{"pattern": form, "count": times, "example": example} for form, times, example in found]


def facet(column: Column, order: Literal["common", "rare"]) -> dict[str, Any]:
    counts: Counter[str] = column.counts
    ranked = (nlargest if order == "common" else nsmallest)(FACET_VALUES, counts, key=counts.__getitem__)
    return {
        "values": [{"text": text, "count": counts[text]} for text in ranked],
        "more": len(counts) - len(ranked),
        "patterns": column.memo(_common_shapes),
    }
