"""What a brief states, as data. Nothing here says where an error is, and the brief is written from this alone."""

from typing import Literal, NamedTuple


class Code(NamedTuple):
    """A prefix and a fixed number of digits."""

    prefix: str
    digits: int


class Name(NamedTuple):
    """A person's name: "Given Family" or "Family, Given"."""

    family_first: bool


class Text(NamedTuple):
    """Repeated text, whose usual spelling in the table is the right one."""


class Choice(NamedTuple):
    values: tuple[str, ...]


class Number(NamedTuple):
    decimals: int
    unit: str | None = None
    span: tuple[int, int] | None = None
    # The smaller unit that it must not be written in. Any value in that unit lies above the span.
    never: str | None = None


class Date(NamedTuple):
    format: str


Form = Code | Name | Text | Choice | Number | Date


class Follows(NamedTuple):
    """Rows that share a value of `key` share this one, and most of them have it right."""

    key: str


Operator = Literal["add", "subtract", "multiply", "add_days"]


class Formula(NamedTuple):
    operator: Operator
    left: str
    right: str


class Waiver(NamedTuple):
    """Nothing is due when `measure` is below the limit, or else when it is at least the limit."""

    measure: str
    below: bool
    limit: int


class Tariff(NamedTuple):
    """The amount for each value of `key`, with one exception."""

    key: str
    amounts: tuple[tuple[str, str], ...]
    waiver: Waiver


class Bands(NamedTuple):
    """The column's first value below the first limit of `measure`, its second from there on, and so on."""

    measure: str
    limits: tuple[int, ...]


class OnlyWhen(NamedTuple):
    """Blank unless `key` has this value."""

    key: str
    value: str


Relation = Follows | Formula | Tariff | Bands | OnlyWhen


class ColumnRule(NamedTuple):
    name: str
    form: Form
    relation: Relation | None = None
    optional: bool = False


class Rules(NamedTuple):
    columns: tuple[ColumnRule, ...]
    # The column that identifies a record.
    key: str
    # The column whose every value keeps to one order of day and month.
    source: str | None
