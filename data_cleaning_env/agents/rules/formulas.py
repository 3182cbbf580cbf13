"""Finding the arithmetic that holds between columns."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from data_cleaning_env.agents.rules.dates import usual_format
from data_cleaning_env.agents.rules.stats import places, sample, share, spread
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.dates import date_format

# Each is linear in every operand, so that any one cell can be solved for. The name is that of `derive`.
_TWO: tuple[tuple[str, bool, Callable[..., float]], ...] = (
    ("add", True, lambda a, b: a + b),
    ("multiply", True, lambda a, b: a * b),
    ("", True, lambda a, b: a * b / 100),
    ("", False, lambda a, b: a * (1 - b)),
    ("", False, lambda a, b: a * (1 + b)),
    ("", False, lambda a, b: a * (1 - b / 100)),
    ("", False, lambda a, b: a * (1 + b / 100)),
)
_THREE: tuple[tuple[str, Callable[..., float]], ...] = (
    ("add", lambda a, b, c: a + b + c),
    ("multiply", lambda a, b, c: a * b * c),
    ("", lambda a, b, c: a + b - c),
    ("", lambda a, b, c: a * b + c),
    ("", lambda a, b, c: a * b - c),
    ("", lambda a, b, c: a * b * (1 - c)),
    ("", lambda a, b, c: a * b * (1 - c / 100)),
    ("", lambda a, b, c: a * b * (1 + c / 100)),
)
_NEAR_TWO, _NEAR_THREE = 12, 6
_ROWS, _GLANCE = 200, 12
_FINEST = 9


class Measure(NamedTuple):
    """A column as numbers. A date is its day's number."""

    column: Column
    numbers: dict[str, float]
    places: int
    date_form: str | None

    def at(self, position: int) -> float | None:
        return self.numbers.get(self.column.values[position])


class Formula(NamedTuple):
    """`terms` is the result and then the operands. `held` is the share of rows that obey, `is_exact` if unrounded."""

    terms: tuple[Measure, ...]
    compute: Callable[..., float]
    operator: str
    held: float = 0.0
    is_exact: bool = False

    def gap(self, numbers: Sequence[float]) -> float:
        """How far the row is from the formula, in units of the result's last place."""
        return float(abs(self.compute(*numbers[1:]) - numbers[0]) * 10 ** min(self.terms[0].places, _FINEST))

    def obeys(self, numbers: Sequence[float]) -> bool:
        return self.gap(numbers) <= 0.501

    def on(self, table: Table) -> "Formula":
        """The same formula over the table's present columns."""
        return self._replace(terms=tuple(table[term.column.name].memo(_measure) or term for term in self.terms))

    def solve(self, numbers: Sequence[float], term: int) -> float | None:
        """The value of one term that the others imply."""
        if term == 0:
            return self.compute(*numbers[1:])
        low, high = (self.compute(*numbers[1:term], guess, *numbers[term + 1 :]) for guess in (0, 1))
        return (numbers[0] - low) / (high - low) if high != low else None


def _measure(column: Column) -> Measure | None:
    cells = column.memo(sample)
    if len(column.present) < 2:
        return None
    if share(column.numbers.__contains__, cells) >= 0.6:
        ranked = sorted(places(text) for text in cells if text in column.numbers)
        return Measure(column, column.numbers, ranked[len(ranked) * 4 // 5], None)
    if form := usual_format(column):
        read = date_format(form).read
        return Measure(column, {text: when.toordinal() for text in column.present if (when := read(text))}, 0, form)
    return None


def _guesses(measures: list[Measure], at: int) -> Iterator[Formula]:
    result = measures[at]
    near = [measures[k] for k in sorted(range(len(measures)), key=lambda k: abs(k - at))[1:]]
    if result.date_form:
        for start, days in permutations(near[:_NEAR_TWO], 2):
            if start.date_form and not days.date_form:
                yield Formula((result, start, days), _TWO[0][2], "add_days")
        return
    near = [measure for measure in near if not measure.date_form]
    for operator, symmetric, compute in _TWO:
        for pair in (combinations if symmetric else permutations)(near[:_NEAR_TWO], 2):
            yield Formula((result, *pair), compute, operator)
    for a, b, c in combinations(near[:_NEAR_THREE], 3):
        for operator, compute in _THREE:
            for trio in [(a, b, c)] if operator else [(a, b, c), (a, c, b), (b, c, a)]:
                yield Formula((result, *trio), compute, operator)


def _confirmed(formula: Formula, rows: list[tuple[float, ...]]) -> Formula | None:
    good = list(filter(formula.obeys, rows))
    if len(good) < max(6, 0.6 * len(rows)) or len({row[0] for row in good}) < 5:
        return None
    # A term that is nearly always 0 or 1, or too small to show, would let any formula hold.
    for term in range(1, len(formula.terms)):
        mixed = [
            (*row[:term], other[term], *row[term + 1 :])
            for row, other in zip(good, good[len(good) // 2 :] + good, strict=False)
        ]
        if share(formula.obeys, mixed) > 0.7:
            return None
    return formula._replace(
        held=len(good) / len(rows), is_exact=share(lambda row: formula.gap(row) < 0.01, good) > 0.95
    )


def find_formulas(table: Table) -> list[Formula]:
    measures = [measure for column in table.columns if (measure := column.memo(_measure))]
    positions = spread(range(len(table)), _ROWS)
    sampled = {measure.column.name: list(map(measure.at, positions)) for measure in measures}
    glanced = {name: spread(numbers, _GLANCE)[: 2 * _GLANCE] for name, numbers in sampled.items()}
    found: dict[frozenset[str], Formula] = {}
    for at in range(len(measures)):
        for guess in _guesses(measures, at):
            names = [term.column.name for term in guess.terms]
            lead = 0
            for row in zip(*map(glanced.__getitem__, names), strict=True):
                lead += 0 if None in row else 2 if guess.obeys(row) else -1
                if lead < -4:
                    break
            if lead > 0:
                rows = [row for row in zip(*map(sampled.__getitem__, names), strict=True) if None not in row]
                rival = found.get(frozenset(names))
                if (formula := _confirmed(guess, rows)) and (rival is None or formula.held > rival.held):
                    found[frozenset(names)] = formula
    kept: list[Formula] = []
    for formula in sorted(found.values(), key=lambda formula: (len(formula.terms), -formula.held)):
        # A longer formula that adds no column is the shorter ones put together.
        covered = {term.column.name for other in kept for term in other.terms}
        if not covered.issuperset(term.column.name for term in formula.terms):
            kept.append(formula)
    return kept
