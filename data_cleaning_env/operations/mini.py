"""The eight operations of the mini tasks. Each acts on every column it suits, or on the one that is named."""

from collections.abc import Sequence

from pydantic import Field

from data_cleaning_env.errors import InvalidAction
from data_cleaning_env.operations.primitives import fill
from data_cleaning_env.operations.registry import Params, operation
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.numbers import read_amount, scientific_decimal, write_number


class AnyColumn(Params):
    column: str | None = Field(None, description="One column to act on. Leave it out for all that suit.")

    def scope(self, table: Table) -> Sequence[Column]:
        return table.columns if self.column is None else [table[self.column]]

    def expect(self, name: str) -> None:
        if self.column not in (None, name):
            raise InvalidAction(f"This operation acts on {name!r} only. Name that column or none.")


def price_outliers(table: Table) -> list[int]:
    price = table["price"]
    wild = {text for text, number in price.numbers.items() if not 0 < number < 500}
    return [at for at, text in enumerate(price.values) if text in wild]


def untidy_text(column: Column) -> dict[str, str]:
    """The values that stripping and title-casing would change, each with its new spelling."""
    values = column.present if column.dtype == "str" else ()
    return {value: tidy for value in values if (tidy := value.strip().title()) != value}


def non_numbers(column: Column) -> list[str]:
    """The values that spoil a column that is mostly numbers."""
    others = [value for value in column.present if value not in column.numbers] if column.numbers else []
    spoiled = sum(map(column.counts.__getitem__, others))
    return others if 2 * spoiled < len(column.values) - column.null_count else []


@operation("repair")
def impute_mean(table: Table, params: AnyColumn) -> Table:
    """Fill the gaps of numeric columns with the column's mean."""
    return table.with_columns(*[fill(c, "mean") for c in params.scope(table) if c.is_numeric or params.column])


@operation("repair")
def impute_mode(table: Table, params: AnyColumn) -> Table:
    """Fill the gaps of text columns with the column's most common value."""
    suited = [c for c in params.scope(table) if (c.present and not c.is_numeric) or params.column]
    return table.with_columns(*[fill(column, "mode") for column in suited])


@operation("repair")
def drop_missing_rows(table: Table, params: AnyColumn) -> Table:
    """Remove every row that has a gap."""
    gappy = [column for column in params.scope(table) if column.null_count]
    return table.without(at for column in gappy for at in column.gaps)


@operation("repair")
def remove_duplicates(table: Table, params: Params) -> Table:
    """Remove rows that repeat an earlier row exactly."""
    return table.without(table.duplicates)


@operation("repair")
def fix_type_errors(table: Table, params: AnyColumn) -> Table:
    """In columns that are mostly numbers, turn other text into the number it holds, or into a gap."""
    fixed = []
    for column in params.scope(table):
        read = {value: scientific_decimal(value) or read_amount(value) for value in non_numbers(column)}
        if read or column.dtype == "mixed":
            mapping = {value: "" if number is None else write_number(number) for value, number in read.items()}
            fixed.append(column.mapped(mapping, "float"))
    return table.with_columns(*fixed)


@operation("repair")
def remove_outliers(table: Table, params: AnyColumn) -> Table:
    """Remove rows whose price is at most 0 or at least 500."""
    params.expect("price")
    return table.without(price_outliers(table))


@operation("repair")
def normalize_text(table: Table, params: AnyColumn) -> Table:
    """Strip and title-case text columns."""
    return table.with_columns(*[column.mapped(untidy_text(column)) for column in params.scope(table)])


@operation("repair")
def fill_quantity_mean(table: Table, params: AnyColumn) -> Table:
    """Fill the gaps in quantity with its mean."""
    params.expect("quantity")
    return table.with_columns(fill(table["quantity"], "mean"))
