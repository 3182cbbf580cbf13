"""Numbers written with separators, currency signs or units."""

import re
from collections import Counter
from decimal import Decimal
from typing import Literal, NamedTuple

from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.stats import Span, cells_with, fixed_places, places, sample, share, spread
from data_cleaning_env.agents.rules.units import CELSIUS, MONEY, Unit, kindred, unit_named
from data_cleaning_env.agents.rules.ways import plain_numbers
from data_cleaning_env.table import Column
from data_cleaning_env.table.numbers import read_number, write_number

_AMOUNT = re.compile(
    r"(?P<open>\()?(?P<minus>[-−])?(?P<before>[$€£¥₹]|US\$|Rs\.?|[A-Z]{3}(?= )|USD|EUR|GBP)? ?(?P<sign>[-−+])?"
    r"(?P<digits>\d(?:[\d.,'’ \u00a0\u202f]{0,30}\d)?|\.\d{1,20})"
    r" ?(?P<after>(?:[^\W\d]|[%°$€£¥₹])[^\d()<>]{0,30}|m2|ft2)?(?(open)\))"
).fullmatch
_COMMA_ONLY = re.compile(r",(?:\d{1,2}|\d{4,})$|\.\d{3},|\.\d{3}\.|^0,").search
_CODE = re.compile(r"\d+[A-Z]{1,3}").fullmatch
_MULTIPLES = {"k": 1000, "K": 1000, "M": 10**6, "bn": 10**9}
_NOISE_DIGITS = 12


class Amount(NamedTuple):
    """`label` is the text around the number."""

    number: Decimal
    label: str
    unit: Unit | None


def _read(text: str, bulk: Span | None) -> Amount | None:
    match = _AMOUNT(text)
    if not match:
        return None
    digits, before, after = match["digits"], match["before"] or "", match["after"] or ""
    mark: Literal[".", ","] = "," if _COMMA_ONLY(digits) else "."
    number = read_number(digits, mark)
    if number is None or (digits[0] == "0" and digits[1:2].isdigit()):
        return None
    if bulk and re.fullmatch(r"\d{1,3},\d{3}", digits) and not bulk.holds(float(number), 20):
        # 1,250 is either a thousand and more or one and a quarter: the other numbers tell which.
        number = number / 1000 if bulk.holds(float(number) / 1000) else number
    if match["open"] or match["minus"] or match["sign"] in ("-", "−"):
        number = -number
    # Words after a currency sign or a rate's "per" change what the number means.
    unit = unit_named(after) or (None if " per " in after or "/" in after else unit_named(after.partition(" ")[0]))
    if before:
        unit = unit_named(before) if not after or unit == unit_named(before) else None
    return Amount(number, f"{before}#{after}" if before or after else "", unit)


def _header_unit(name: str, quantity: str) -> Unit | None:
    words = re.findall(r"[A-Z]?[a-z]+[2²]?|[A-Z]+|[%$€£]", name)
    # A short word inside a header, as in "time in queue", is seldom a unit.
    units = [unit_named(word) for at, word in enumerate(words) if at == len(words) - 1 or len(word) > 2]
    return next((unit for unit in reversed(units) if unit and unit.quantity == quantity), None)


def _fitting_unit(unit: Unit, numbers: list[Decimal], bulk: Span, finest: int) -> Unit | None:
    """The one unit in which these measures would sit among plain numbers that have `finest` decimal places."""
    numbers = list(spread(numbers, 100))
    written = max(places(str(number)) for number in numbers)
    fits: list[Unit] = []
    rounds: list[Unit] = []
    for target in kindred(unit):
        values = sorted(float(unit.convert(number, target)) for number in numbers)
        alike = bulk.low <= 0 or (values[-1] > bulk.middle / 10 and values[len(values) // 2] < bulk.middle * 10)
        if alike and sum(bulk.holds(value, 0.3) for value in values) >= 0.7 * len(values):
            fits.append(target)
            # A measure that was converted from the column's unit comes back as a round number.
            slack = float(unit.size / target.size) * 0.51 * 10.0**-written
            luck = (2 * slack * 10.0**finest) ** len(values) if slack * 10.0**finest < 0.5 else 1
            if (
                luck < 0.2
                and written > finest
                and target != unit
                and all(abs(value - round(value, finest)) <= slack for value in values)
            ):
                rounds.append(target)
    if len(rounds) == 1 or len(fits) == 1:
        return (rounds or fits)[0]
    # Units of a like size, such as miles and kilometres, both fit. Then the label must be the one that is metric.
    metric = [target for target in fits if target.size.normalize().as_tuple().digits == (1,) or target == CELSIUS]
    if len(metric) == 1 and (metric[0] == unit or unit not in fits) and written <= finest + (metric[0] != unit) * 9:
        return metric[0]
    return None


def _converted(number: Decimal, unit: Unit, target: Unit, finest: int) -> Decimal:
    """The measure with the column's decimal places, or as many more as it takes to lose nothing that was written."""
    exact = unit.convert(number, target)
    slack = unit.size / target.size * Decimal("0.51").scaleb(-places(format(number, "f")))
    roundings = (Decimal(write_number(exact, count)) for count in range(finest, _NOISE_DIGITS + 1))
    return next((rounded for rounded in roundings if abs(rounded - exact) <= slack), exact)


def _among_plain(column: Column, amounts: dict[str, Amount], plain: list[str]) -> dict[str, Decimal]:
    """The value of each decorated number, in a column whose own way is plain numbers."""
    bulk, finest = Span.of(map(column.numbers.__getitem__, plain)), max(map(places, plain))
    groups: dict[Unit | str, dict[str, Decimal]] = {}
    for text, amount in amounts.items():
        scaled = amount.label.partition("#")[2] in _MULTIPLES
        groups.setdefault(amount.label if scaled else amount.unit or amount.label, {})[text] = amount.number
    currencies = [unit for unit in groups if isinstance(unit, Unit) and unit.quantity in MONEY]
    values: dict[str, Decimal] = {}
    # Letters after a number are as often part of a code as a unit: one letter, as in flat 4C, or 5HA beside 5XP.
    coded = sum(not amount.unit and _CODE(text) is not None for text, amount in amounts.items()) >= 3
    for unit, numbers in groups.items():
        lettered = all(re.fullmatch(r"\d+[A-Za-z]", text) or (coded and _CODE(text)) for text in numbers)
        named = _header_unit(column.name, unit.quantity) if isinstance(unit, Unit) else None
        factor = _MULTIPLES.get(amounts[next(iter(numbers))].label.partition("#")[2], 0)
        if 0 < factor <= 10 * bulk.middle and not named:
            values |= {text: n * factor for text, n in numbers.items() if bulk.holds(float(n * factor), 3)}
        elif isinstance(unit, str):
            if not unit or (re.fullmatch(r"#[a-z]{3,}", unit) and unit[1:].rstrip("s") in column.name.lower()):
                values |= numbers
        elif unit.quantity in MONEY:
            values |= numbers if len(currencies) == 1 or named else {}
        elif unit.quantity == "share":
            fractions = bulk.high <= 1 and not bulk.holds(float(Span.of(map(float, numbers.values())).middle), 2)
            values |= {text: number / 100 if fractions else number for text, number in numbers.items()}
        elif target := named or (None if lettered else _fitting_unit(unit, list(numbers.values()), bulk, finest)):
            values |= {text: _converted(number, unit, target, finest) for text, number in numbers.items()}
    return values


def _among_labelled(column: Column, amounts: dict[str, Amount]) -> dict[str, Decimal]:
    """The value of each measure, in a column that spells its one unit in many ways."""
    labels: Counter[str] = Counter()
    units: Counter[Unit | None] = Counter()
    for text, amount in amounts.items():
        labels[amount.label] += column.counts[text]
        units[amount.unit] += column.counts[text]
    unit, times = units.most_common(1)[0]
    spellings = {amount.label.rstrip("s") for amount in amounts.values() if amount.unit == unit}
    if not unit or times < 0.95 * units.total() or len(spellings) < 2 or max(labels.values()) > 0.8 * labels.total():
        return {}
    return {text: amount.number for text, amount in amounts.items() if amount.unit == unit} if len(units) == 1 else {}


def _is_own_style(column: Column, amounts: dict[str, Amount], plain: list[str]) -> bool:
    """Whether the separators are simply how this column writes numbers: 800 beside 1,200, or 3 beside 2,5."""
    bare = [text for text, amount in amounts.items() if not amount.label]
    commas = cells_with(column, [text for text in bare if _COMMA_ONLY(text)])
    scale = max(1.0, len(column.values) / len(spread(column.values)))
    if commas:
        return commas > scale * sum("." in text for text in plain)
    return cells_with(column, bare) > 2 * scale * sum(abs(column.numbers[text]) >= 1000 for text in plain)


def unify_numbers(draft: Draft, name: str) -> None:
    column = draft.table[name]
    cells = column.memo(sample)
    if share(_AMOUNT, cells) < 0.6 or len(column.numbers) == len(column.present):
        return
    plain = [text for text in cells if text in column.numbers]
    bulk = Span.of(map(column.numbers.__getitem__, plain)) if plain else None
    others = [text for text in column.present if text not in column.numbers]
    if len(plain) < 0.2 * len(cells) and len({match["after"] for text in cells if (match := _AMOUNT(text))}) < 2:
        return
    amounts = {text: amount for text in others if (amount := _read(text, bulk))}
    if amounts and _is_own_style(column, amounts, plain):
        return
    if len(plain) >= 0.2 * len(cells):
        values, decimals = _among_plain(column, amounts, plain), fixed_places(plain)
    else:
        values, decimals = _among_labelled(column, amounts) if amounts else {}, None
    mapping = {}
    for text, number in values.items():
        short = write_number(Decimal(f"{number:.{_NOISE_DIGITS}g}") if places(str(number)) > _NOISE_DIGITS else number)
        mapping[text] = (
            write_number(Decimal(short), decimals) if decimals and places(short) < decimals <= _NOISE_DIGITS else short
        )
    draft.remap(name, mapping, *plain_numbers(mapping, decimals or None))
    if len(plain) >= 0.6 * len(cells):
        draft.suspect(name, "not a plain number, in a column of numbers", others)
