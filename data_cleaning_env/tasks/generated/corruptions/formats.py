"""Errors that write the right number or date in the wrong way."""

from collections.abc import Callable
from functools import partial

from data_cleaning_env.tasks.generated.draft import Cells, Draft
from data_cleaning_env.tasks.generated.rules import Code, Date, Number
from data_cleaning_env.tasks.generated.units import Other
from data_cleaning_env.tasks.generated.writing import day_texts

# Each of these can be read in only one way.
_PLAIN_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%b %d, %Y", "%d %B %Y", "%d-%b-%Y", "%B %d, %Y", "%d %b %Y")
_DAY_FIRST, _MONTH_FIRST = "%d/%m/%Y", "%m/%d/%Y"
_CONTINENTAL = str.maketrans(",.", ".,")
_PROOFS = 2


def numbers(draft: Draft) -> list[Cells]:
    return [cells for cells in draft.open if isinstance(cells.form, Number)]


def dates(draft: Draft) -> list[Cells]:
    return [cells for cells in draft.open if isinstance(cells.form, Date)]


def _restyled_number(cells: Cells, styles: list[str], pick: Callable[[list[str]], str], at: int) -> str:
    style, decimals = pick(styles), cells.field.decimals
    if style == "bare":
        return cells.clean[at].rstrip("0").rstrip(".") if decimals else cells.clean[at] + ".0"
    grouped = f"{cells.amounts[at] / 10**decimals:,.{decimals}f}"
    return grouped.translate(_CONTINENTAL) if style == "comma" else style.format(grouped)


def number_format(draft: Draft, count: int) -> None:
    for cells, share in draft.share(count, numbers(draft)):
        labels = cells.field.unit.labels if cells.field.unit else ()
        styles = ["bare", "{}", *["comma"] * (cells.field.decimals > 0), *draft.dice.shuffled(labels)[:2]]
        draft.spoil(cells, "number_format", share, partial(_restyled_number, cells, styles, draft.dice.pick))


def _converted(cells: Cells, other: Other, at: int) -> str:
    decimals = cells.field.decimals
    value = cells.amounts[at] / 10**decimals * other.factor + other.offset
    return f"{value:.{max(0, decimals + other.places)}f} {other.symbol}"


def convertible(draft: Draft) -> list[Cells]:
    return [cells for cells in draft.open if cells.field.unit and cells.field.unit.others]


def convert(draft: Draft, cells: Cells, count: int) -> None:
    if cells.field.unit:
        draft.spoil(cells, "mixed_units", count, partial(_converted, cells, draft.dice.pick(cells.field.unit.others)))


def mixed_units(draft: Draft, count: int) -> None:
    for cells, share in draft.share(count, convertible(draft)):
        convert(draft, cells, share)


def scale_slip(draft: Draft, count: int) -> None:
    """A bare number in the smaller unit, such as cents. It always lies above the span that the brief gives."""

    def slipped(cells: Cells, factor: int, at: int) -> str:
        return f"{cells.amounts[at] * factor / 10**cells.field.decimals:.{cells.field.decimals}f}"

    columns = [cells for cells in draft.open if isinstance(cells.form, Number) and cells.form.never]
    for cells, share in draft.share(count, columns):
        if cells.field.unit and cells.field.unit.smaller:
            draft.spoil(cells, "scale_slip", share, partial(slipped, cells, cells.field.unit.smaller[1]))


def lost_zeros(draft: Draft, count: int) -> None:
    """A code of digits that a spreadsheet took for a number."""

    def stripped(cells: Cells, at: int) -> str:
        return cells.clean[at].lstrip("0")

    columns = [cells for cells in draft.open if isinstance(cells.form, Code) and not cells.form.prefix]
    for cells, share in draft.share(count, columns):
        draft.spoil(cells, "lost_zeros", share, partial(stripped, cells))


def restyle_dates(draft: Draft, cells: Cells, count: int) -> None:
    texts = day_texts(draft.dice.pick([format for format in _PLAIN_DATES if Date(format) != cells.form]))
    draft.spoil(cells, "date_format", count, lambda at: texts[cells.amounts[at]])


def date_format(draft: Draft, count: int) -> None:
    for cells, share in draft.share(count, dates(draft)):
        restyle_dates(draft, cells, share // 2)
        restyle_dates(draft, cells, share - share // 2)


def day_month_order(draft: Draft, count: int) -> None:
    """One source writes the day first and another the month, so 03/04 means what its source's other dates show."""
    if draft.source is None:
        return
    systems, columns = draft.source.clean, dates(draft)
    given = next(cells for cells in columns if not cells.field.relation)
    minor = sorted(dict.fromkeys(systems), key=systems.count)[:-1]
    for system, format in zip(draft.dice.shuffled(minor), (_DAY_FIRST, _MONTH_FIRST), strict=False):
        rows, texts = [at for at, name in enumerate(systems) if name == system], day_texts(format)
        # A day past the 12th proves the order.
        if sum(day_texts(_DAY_FIRST)[given.amounts[at]] > "13" for at in rows) >= _PROOFS:
            for cells in columns:
                for at in rows:
                    if cells.clean[at] and cells.kinds.get(at) in (None, "broken_arithmetic"):
                        cells.put(at, texts[cells.amounts[at]], "day_month_order")
