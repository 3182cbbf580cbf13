"""Repairs to numbers and dates. A cell that cannot be read is left as it is, and reported."""

from datetime import datetime
from decimal import Decimal
from functools import partial
from itertools import filterfalse
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from data_cleaning_env.operations.registry import operation
from data_cleaning_env.operations.rewriting import PartlyRead, reread
from data_cleaning_env.operations.selection import FilteredColumn, OneOrMore
from data_cleaning_env.table import Table
from data_cleaning_env.table.dates import ISO, date_format
from data_cleaning_env.table.numbers import (
    EXACT,
    MAX_DECIMALS,
    plain_decimal,
    read_amount,
    read_number,
    write_number,
    written_form,
)


def _known_format(text: str) -> str:
    date_format(text)
    return text


Format = Annotated[str, Field(max_length=60), AfterValidator(_known_format)]
Number = Annotated[float, Field(ge=-1e15, le=1e15)]


class WritesNumbers(FilteredColumn):
    decimals: int | None = Field(
        None, ge=0, le=MAX_DECIMALS, description="Decimal places to write. By default, as few as needed."
    )


class ParseNumbers(WritesNumbers):
    decimal_mark: Literal[".", ","] = Field(".", description="The decimal mark in the cells as they are now.")


class Rescale(WritesNumbers):
    factor: Number = Field(1, description="Multiply by this.")
    offset: Number = Field(0, description="Then add this.")


class ParseDates(FilteredColumn):
    formats: Annotated[list[Format], OneOrMore] = Field(
        min_length=1, max_length=20, description="Formats such as %d/%m/%Y or %b %d, %Y. The first that fits is used."
    )
    output: Format = Field(ISO, description="The format to write.")


def exact(number: float) -> Decimal:
    """The number as it was typed, without binary noise."""
    return Decimal(repr(number))


def result_text(number: Decimal, decimals: int | None) -> str:
    """A computed number as text. A quotient can be endless, so the default is bounded too."""
    return (
        write_number(Decimal(write_number(number, MAX_DECIMALS)))
        if decimals is None
        else write_number(number, decimals)
    )


@operation("repair")
def parse_numbers(table: Table, params: ParseNumbers) -> Table:
    """Rewrite numbers plainly, dropping currency signs, units and thousands separators. For 1.5M, use rescale."""
    mark, decimals = params.decimal_mark, params.decimals
    suspects = partial(filterfalse, written_form(decimals)) if mark == "." else iter
    return reread(table, params, partial(read_amount, point=mark), partial(write_number, decimals=decimals), suspects)


@operation("repair")
def parse_dates(table: Table, params: ParseDates) -> Table:
    """Read dates or times in the given formats and write them in one."""
    readers, output = [date_format(text).read for text in params.formats], date_format(params.output)

    def first_reading(text: str) -> datetime | None:
        for read in readers:
            if when := read(text):
                return when
        return None

    after = reread(table, params, first_reading, output.write)
    if isinstance(after, PartlyRead):  # dates that are in the output format already needed no reading
        after.unread = list(filterfalse(output.fits, after.unread))
    return after


@operation("repair")
def rescale(table: Table, params: Rescale) -> Table:
    """Multiply numbers by a factor and add an offset. A unit beside the number is dropped."""
    factor, offset = exact(params.factor), exact(params.offset)

    def scaled(number: Decimal) -> str:
        return result_text(EXACT.fma(number, factor, offset), params.decimals)

    return reread(table, params, lambda text: plain_decimal(text) or read_number(text), scaled)
