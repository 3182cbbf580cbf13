"""Errors that destroy a value. Each goes only where other cells, or the brief, determine that value."""

from collections.abc import Callable
from functools import partial

from data_cleaning_env.tasks.generated.draft import Cells, Draft
from data_cleaning_env.tasks.generated.rules import Bands, Choice, Date, Follows, Formula, Number, OnlyWhen, Tariff
from data_cleaning_env.tasks.generated.sheet import ARITHMETIC, banded
from data_cleaning_env.tasks.generated.writing import write

# Never "NA", which is Namibia.
PLACEHOLDERS = ("N/A", "n/a", "null", "NULL", "-", "--", "?", "unknown", "#N/A", "missing")
SENTINEL = "-999"


def _related(draft: Draft, *relations: type) -> list[Cells]:
    return [cells for cells in draft.open if isinstance(cells.field.relation, relations)]


def _always(text: str) -> Callable[[int], str]:
    return lambda _: text


def _put_amount(cells: Cells, at: int, amount: int, kind: str) -> None:
    cells.amounts[at] = amount
    cells.put(at, write(cells.form, [amount])[0], kind, loses=True)


def _carry_into_results(draft: Draft, kind: str) -> None:
    """Work the formulas out from the wrong amounts, so that no arithmetic gives them away."""
    for cells in draft.open:
        if isinstance(formula := cells.field.relation, Formula):
            left, right = (draft.of[field] for field in cells.field.inputs)
            for at in sorted(left.lost | right.lost):
                _put_amount(cells, at, ARITHMETIC[formula.operator](left.amounts[at], right.amounts[at]), kind)


def outdated_tariff(draft: Draft, count: int) -> None:
    """Most rows of one class carry an old price."""
    for cells in _related(draft, Tariff):
        key = cells.field.inputs[0].clean
        stale, percent = draft.dice.pick(key), draft.dice.pick((70, 80, 90, 120))
        for at in range(draft.records):
            if key[at] == stale and draft.dice.chance(0.6):
                _put_amount(cells, at, cells.amounts[at] * percent // 1000 * 10, "outdated_rule")
    _carry_into_results(draft, "outdated_rule")


def ignored_exception(draft: Draft, count: int) -> None:
    """Most rows whose charge is waived were charged anyway, so the few right ones look like the errors."""
    for cells in _related(draft, Tariff):
        key = cells.field.inputs[0].clean
        usual = {value: amount for value, amount in zip(key, cells.field.amounts, strict=True) if amount}
        for at, amount in enumerate(cells.field.amounts):
            if not amount and key[at] in usual and draft.dice.chance(0.75):
                _put_amount(cells, at, usual[key[at]], "ignored_exception")
    _carry_into_results(draft, "ignored_exception")


def outdated_bands(draft: Draft, count: int) -> None:
    """Every label follows limits other than the brief's, so the column looks consistent."""
    for cells in draft.open:
        if isinstance(bands := cells.field.relation, Bands) and isinstance(cells.form, Choice):
            shift = draft.dice.pick((-0.2, 0.2)) * (bands.limits[-1] - bands.limits[0])
            labels = banded(cells.field.inputs[0], cells.form.values, [limit + shift for limit in bands.limits])
            for at, label in enumerate(labels):
                cells.put(at, label, "outdated_rule", loses=True)


def blank_operand(draft: Draft, count: int) -> None:
    """A number that must be worked out backwards from its formula's result."""
    results = _related(draft, Formula)
    used = [field for cells in results for field in cells.field.inputs]
    formulas = {
        draft.of[field]: [result, *[draft.of[other] for other in result.field.inputs if other is not field]]
        for result in results
        for field in result.field.inputs
        if isinstance(field.form, Number) and field.relation is None and used.count(field) == 1
    }

    def blank(witnesses: list[Cells], at: int) -> str | None:
        return None if any(at in witness.lost for witness in witnesses) else ""

    for cells, share in draft.share(count, list(formulas)):
        emptied = draft.spoil(cells, "blank", share, partial(blank, formulas[cells]), loses=True)
        for witness in formulas[cells]:
            witness.pinned.update(emptied)


def blank(draft: Draft, count: int) -> None:
    for cells, share in draft.share(count, _related(draft, Follows, Formula, Tariff, Bands)):
        draft.spoil(cells, "blank", share, _always(""), loses=True)


def disguised_null(draft: Draft, count: int) -> None:
    """A placeholder, for a true gap or for a value that can be worked out."""
    columns = [cells for cells in draft.open if cells.field.optional or cells.field.relation]
    for cells, share in draft.share(count, columns):
        numeric = isinstance(cells.form, Number) and draft.stacks
        for part in (share // 2, share - share // 2):
            text = draft.dice.pick(PLACEHOLDERS + (SENTINEL,) * 4 * numeric)
            draft.spoil(cells, "disguised_null", part, _always(text), loses=True, gaps=cells.field.optional)


def _borrowed(draft: Draft, cells: Cells, _: int) -> str:
    return draft.dice.pick(cells.clean)


def broken_dependency(draft: Draft, count: int) -> None:
    for cells, share in draft.share(count, _related(draft, Follows)):
        draft.spoil(cells, "broken_dependency", share, partial(_borrowed, draft, cells), loses=True)


def broken_rule(draft: Draft, count: int) -> None:
    """A plausible value that a rule of the brief forbids."""
    for cells, share in draft.share(count, _related(draft, Tariff, Bands, OnlyWhen)):
        draft.spoil(
            cells, "broken_rule", share, partial(_borrowed, draft, cells), loses=True, gaps=cells.field.optional
        )


def broken_arithmetic(draft: Draft, count: int) -> None:
    def miscalculate(cells: Cells, at: int) -> str:
        amount = cells.amounts[at]
        if isinstance(cells.form, Date):
            amount += draft.dice.pick((1, 2, 7, 10, 30))
        else:
            amount += draft.dice.pick((-1, 1)) * max(1, abs(amount) * draft.dice.between(3, 30) // 100)
        cells.amounts[at] = amount
        return write(cells.form, [amount])[0]

    for cells, share in draft.share(count, _related(draft, Formula)):
        draft.spoil(cells, "broken_arithmetic", share, partial(miscalculate, cells), loses=True)
