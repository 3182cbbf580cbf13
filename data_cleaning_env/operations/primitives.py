"""The steps that both classic families of operations are names for."""

import math
from decimal import Decimal
from statistics import median
from typing import Literal

from data_cleaning_env.errors import InvalidAction, quoted
from data_cleaning_env.table import Column
from data_cleaning_env.table.numbers import WHOLE_LINES, all_match, write_number

Strategy = Literal["mean", "median", "zero", "mode", "unknown"]
NUMERIC_STRATEGIES = ("mean", "median", "zero")


def is_whole(column: Column) -> bool:
    return all_match(WHOLE_LINES, column.present)


def _written_like(column: Column, number: float) -> str:
    whole = column.dtype != "float" and column.memo(is_whole)
    return write_number(Decimal(number), 0) if whole else write_number(Decimal(f"{number:.12g}"))


def _median(column: Column) -> str:
    return _written_like(column, median(column.in_order))


def _mean(column: Column) -> str:
    return _written_like(column, math.fsum(column.in_order) / len(column.in_order))


def fill(column: Column, strategy: Strategy) -> Column:
    """The column with every gap set to one value. A column of whole numbers stays whole."""
    if column.present and column.is_numeric != (strategy in NUMERIC_STRATEGIES):
        kind, valid = ("numeric", "mean, median or zero") if column.is_numeric else ("categorical", "mode or unknown")
        raise InvalidAction(f"Column {quoted(column.name)} is {kind}: use {valid}.")
    if strategy in ("zero", "unknown"):
        text = "0" if strategy == "zero" else "unknown"
    elif not column.present:
        raise InvalidAction(f"Column {quoted(column.name)} has no values to take a {strategy} of.")
    elif strategy == "mode":
        text = max(column.present, key=column.counts.__getitem__)
    else:
        text = column.memo(_median if strategy == "median" else _mean)
    return column.filled(text)
