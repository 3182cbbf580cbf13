"""Numbers and dates as text. A number is held as a count of its last decimal place, and a date as a day number."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache

from data_cleaning_env.table.dates import date_format
from data_cleaning_env.tasks.generated.rules import Date, Form, Number

FIRST_DAY = datetime(2022, 1, 1)
DAYS = 1400
_POOLED = 2000


@cache
def day_texts(format: str) -> tuple[str, ...]:
    write = date_format(format).write
    return tuple(write(FIRST_DAY + timedelta(days=day)) for day in range(DAYS))


def _numbers(amounts: Sequence[int], decimals: int) -> list[str]:
    if not decimals:
        return list(map(str, amounts))
    return list(map(f"%.{decimals}f".__mod__, map((10**decimals).__rtruediv__, amounts)))


@cache
def _small_numbers(decimals: int) -> list[str]:
    return _numbers(range(_POOLED), decimals)


def write(form: Form, amounts: Sequence[int]) -> list[str]:
    """Equal texts are one object, shared between tables where they are common, to keep open episodes small."""
    if isinstance(form, Date):
        return list(map(day_texts(form.format).__getitem__, amounts))
    if not isinstance(form, Number):
        raise TypeError(f"{form} holds no amounts.")
    distinct = list(dict.fromkeys(amounts))
    if min(distinct, default=0) >= 0 and max(distinct, default=0) < _POOLED:
        return list(map(_small_numbers(form.decimals).__getitem__, amounts))
    return list(map(dict(zip(distinct, _numbers(distinct, form.decimals), strict=True)).__getitem__, amounts))
