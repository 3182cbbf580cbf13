"""The clean table as a domain builds it, one column at a time, with the rule that each column obeys."""

import operator
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal

from data_cleaning_env.tasks.generated import rules
from data_cleaning_env.tasks.generated.dice import Dice
from data_cleaning_env.tasks.generated.people import full_names
from data_cleaning_env.tasks.generated.rules import Choice, Code, Date, Form, Name, Number, Text
from data_cleaning_env.tasks.generated.units import CURRENCIES, Unit
from data_cleaning_env.tasks.generated.writing import DAYS, write

# Each allowed value, with the synonyms and abbreviations that people write for it, separated by "|".
Vocabulary = Mapping[str, str]
Side = Literal["below", "from"]
ARITHMETIC: dict[rules.Operator, Callable[[int, int], int]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "add_days": operator.add,
}
_HEADINGS: tuple[Callable[[str], str], ...] = (
    str,
    str,
    str.upper,
    lambda name: name.replace("_", " ").title(),
    lambda name: name[0] + name.title().replace("_", "")[1:],
)
_DATE_FORMATS = ("%Y-%m-%d", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d")
_ROWS_PER_ENTITY = 7
_OUTLIER_SHARE = 0.015


@dataclass(eq=False)
class Field:
    """A column in the making. `amounts` holds its numbers or days, and `inputs` the columns that determine it."""

    name: str
    form: Form
    clean: list[str]
    amounts: list[int] = field(default_factory=list)
    relation: rules.Relation | None = None
    inputs: tuple["Field", ...] = ()
    optional: bool = False
    vocabulary: Vocabulary = field(default_factory=dict)
    unit: Unit | None = None
    # Amounts above this are rare but true.
    usual_most: int | None = None

    @property
    def decimals(self) -> int:
        return self.form.decimals if isinstance(self.form, Number) else 0


class Sheet:
    """Each method adds a column. Its first argument holds the headings to choose from, separated by spaces."""

    def __init__(self, dice: Dice, records: int, tier: int) -> None:
        self.dice, self.records = dice, records
        # Whether the level is at least this hard. Harder levels have more columns and rules.
        self.medium, self.hard = tier >= 1, tier >= 2
        self.fields: list[Field] = []
        self.source: Field | None = None
        self.money = dice.pick(CURRENCIES)
        self._heading = dice.pick(_HEADINGS)
        self._date = Date(dice.pick(_DATE_FORMATS))

    def _add(self, names: str, form: Form, clean: list[str], amounts: list[int] | None = None) -> Field:
        self.fields.append(Field(self._heading(self.dice.pick(names.split())), form, clean, amounts or []))
        return self.fields[-1]

    def _amounts(self, names: str, form: Number | Date, amounts: list[int], unit: Unit | None = None) -> Field:
        made = self._add(names, form, write(form, amounts), amounts)
        made.unit = unit
        return made

    @staticmethod
    def _relate(made: Field, relation: rules.Relation, *inputs: Field) -> Field:
        made.relation, made.inputs = relation, inputs
        return made

    def serial(self, names: str, prefixes: str) -> Field:
        """The record's id. It must be the first column added."""
        prefix = self.dice.pick([*prefixes.split(), ""])
        steps = self.dice.picks((1, 1, 1, 2, 3), self.records - 1)
        numbers = accumulate(steps, initial=self.dice.between(1000, 60_000))
        return self._add(names, Code(prefix, 6), list(map(f"{prefix}%06d".__mod__, numbers)))

    def person(self, names: str) -> Field:
        form = Name(self.dice.chance(0.3))
        return self._add(names, form, self.dice.picks(full_names(form.family_first), self.records))

    def choice(self, names: str, vocabulary: Vocabulary) -> Field:
        made = self._add(names, Choice(tuple(vocabulary)), self.dice.uneven(list(vocabulary), self.records))
        made.vocabulary = vocabulary
        return made

    def date(self, names: str) -> Field:
        first = self.dice.between(0, DAYS - 500)
        return self._amounts(names, self._date, self.dice.picks(range(first, first + 365), self.records))

    def number(
        self, names: str, low: int, high: int, decimals: int = 0, unit: Unit | None = None, most: int | None = None
    ) -> Field:
        """Values from `low` to `high`. With `most`, a few true outliers reach that far, and the brief says so."""
        scale, dice = 10**decimals, self.dice
        amounts = dice.picks(range(low * scale, high * scale + 1), self.records)
        if most is None:
            return self._amounts(names, Number(decimals, unit and unit.name), amounts, unit)
        for at in dice.picks(range(self.records), 1 + int(self.records * _OUTLIER_SHARE)):
            amounts[at] = dice.between((high + most) * scale // 2, most * scale)
        smaller = unit and unit.smaller
        never = smaller[0] if smaller and self.medium and low * smaller[1] > most else None
        made = self._amounts(names, Number(decimals, unit and unit.name, (low, most), never), amounts, unit)
        made.usual_most = high * scale
        return made

    def rising_with(self, made: Field, key: Field) -> Field:
        """Deal the column's values out again, so that the later values of the choice `key` tend to get larger ones."""
        rank, random = {value: at for at, value in enumerate(key.vocabulary)}, self.dice.random
        standing = [rank[value] + 1.5 * random() for value in key.clean]
        for at, amount in zip(sorted(range(self.records), key=standing.__getitem__), sorted(made.amounts), strict=True):
            made.amounts[at] = amount
        made.clean = write(made.form, made.amounts)
        return made

    def terms(self, names: str, options: Sequence[int]) -> Field:
        """A whole number from a short list."""
        return self._amounts(names, Number(0), self.dice.uneven(options, self.records))

    def entities(self, catalogue: Sequence[str]) -> list[str]:
        """An entry of the catalogue for each row, from few enough that each one recurs."""
        count = max(2, min(self.dice.between(len(catalogue) - 3, len(catalogue)), self.records // _ROWS_PER_ENTITY))
        return self.dice.uneven(self.dice.shuffled(catalogue)[:count], self.records)

    def label(self, names: str, entities: list[str]) -> Field:
        """A column that names each row's entity."""
        return self._add(names, Text(), list(entities))

    def code(self, names: str, entities: list[str], prefixes: str) -> Field:
        """A column that gives each row's entity a code, which differs from table to table."""
        prefix, distinct = self.dice.pick([*prefixes.split(), ""]), dict.fromkeys(entities)
        numbers = accumulate(self.dice.picks(range(11, 150), len(distinct)))
        codes = dict(zip(distinct, map(f"{prefix}%04d".__mod__, numbers), strict=True))
        return self._add(names, Code(prefix, 4), list(map(codes.__getitem__, entities)))

    def fact(self, names: str, key: Field, values: Sequence[str], form: Form | None = None) -> Field:
        """Text that `key` determines."""
        return self._relate(self._add(names, form or Text(), list(values)), rules.Follows(key.name), key)

    def price(self, names: str, key: Field, typical: Sequence[float]) -> Field:
        """Money that `key` determines: within a fifth of each row's typical price, and differing between tables."""
        pairs = dict(zip(key.clean, typical, strict=True))
        step = 5 if min(pairs.values()) >= 2 else 1
        cents = {name: round(price * self.dice.between(80, 120) / step) * step for name, price in pairs.items()}
        made = self._amounts(names, Number(2, self.money.name), list(map(cents.__getitem__, key.clean)), self.money)
        return self._relate(made, rules.Follows(key.name), key)

    def formula(self, names: str, left: Field, how: rules.Operator, right: Field) -> Field:
        """The exact result. A product is money; a sum or difference takes the unit of its left side."""
        amounts = list(map(ARITHMETIC[how], left.amounts, right.amounts))
        unit = self.money if how == "multiply" else left.unit
        if unit and any(other.offset for other in unit.others):
            # A difference of temperatures does not convert as a temperature does.
            unit = unit._replace(others=())
        decimals = left.decimals + right.decimals if how == "multiply" else left.decimals
        form = self._date if how == "add_days" else Number(decimals, unit and unit.name)
        made = self._amounts(names, form, amounts, unit)
        return self._relate(made, rules.Formula(how, left.name, right.name), left, right)

    def tariff(
        self, names: str, key: Field, typical: Sequence[float], measure: Field, waived: Side, limits: Sequence[int]
    ) -> Field:
        """Money that the brief lists for each value of the choice `key`, and waives on one side of a limit."""
        form, percent = Number(2, self.money.name), self.dice.between(80, 120)
        cents = {value: round(price * percent / 10) * 10 for value, price in zip(key.vocabulary, typical, strict=True)}
        waiver = rules.Waiver(measure.name, waived == "below", self.dice.pick(limits))
        edge = waiver.limit * 10**measure.decimals
        due = map(edge.__le__ if waiver.below else edge.__gt__, measure.amounts)
        made = self._amounts(names, form, list(map(operator.mul, map(cents.__getitem__, key.clean), due)), self.money)
        listed = tuple(zip(cents, write(form, list(cents.values())), strict=True))
        return self._relate(made, rules.Tariff(key.name, listed, waiver), key, measure)

    def bands(self, names: str, measure: Field, labels: str, *limits: Sequence[int]) -> Field:
        """A label by the size of `measure`. Each of `limits` holds the options for one boundary."""
        form, relation = Choice(tuple(labels.split())), rules.Bands(measure.name, tuple(map(self.dice.pick, limits)))
        made = self._add(names, form, banded(measure, form.values, relation.limits))
        return self._relate(made, relation, measure)

    def sometimes(self, made: Field) -> Field:
        """Make the column optional: its gaps are true, and nothing can fill them."""
        kept = self.dice.picks((True,) * self.dice.between(2, 4) + (False,) * 2, self.records)
        made.clean, made.optional = list(map(operator.mul, made.clean, kept)), True
        return made

    def only_when(self, made: Field, key: Field, value: str) -> Field:
        """Leave the column blank except where `key` has this value."""
        made.clean, made.optional = list(map(operator.mul, made.clean, map(value.__eq__, key.clean))), True
        return self._relate(made, rules.OnlyWhen(key.name, value), key)

    def sources(self, names: str, systems: str) -> None:
        """Where each row came from. The first system supplies most rows."""
        main, *others = self.dice.shuffled(systems.split())
        self.source = self._add(names, Text(), self.dice.picks([main] * 7 + others, self.records))


def banded(measure: Field, labels: Sequence[str], limits: Sequence[float]) -> list[str]:
    edges = [limit * 10**measure.decimals for limit in limits]
    return [labels[bisect_right(edges, amount)] for amount in measure.amounts]
