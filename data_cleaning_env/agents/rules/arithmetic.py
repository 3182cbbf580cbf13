"""Cells that are blank or wrong where a formula gives their value."""

import math
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from data_cleaning_env.agents.base import Action, action
from data_cleaning_env.agents.rules.draft import Draft, among
from data_cleaning_env.agents.rules.formulas import Formula, Measure, find_formulas
from data_cleaning_env.agents.rules.stats import Span, fixed_places, sample, share
from data_cleaning_env.table.dates import date_format
from data_cleaning_env.table.numbers import MAX_DECIMALS, write_number

# Parts that were rounded one by one can miss their total by this many units of the last place.
_ROUNDING = 2.01


class Term:
    """One column of a formula: how it writes numbers, and which values are believable in it."""

    def __init__(self, draft: Draft, measure: Measure) -> None:
        self.measure, self.name = measure, measure.column.name
        cells = [text for text in measure.column.memo(sample) if text in measure.numbers]
        self.bulk = Span.of(map(measure.numbers.__getitem__, cells))
        self.position = draft.table.names.index(self.name)
        self.is_closed = share(lambda text: measure.column.counts[text] >= 5, cells) >= 0.9
        self.padding = fixed_places(cells)
        self.pointed = share(lambda text: "." in text, cells) == 1
        self.keys = draft.links.keys_of(draft.table, self.name, 0.85)

    def text(self, number: float) -> str | None:
        if form := self.measure.date_form:
            known = self.bulk.holds(number, 5) and 1 <= number < 3e6
            return date_format(form).write(datetime.fromordinal(round(number))) if known else None
        if abs(number) >= 1e15:
            return None
        rounded = write_number(Decimal(f"{number:.15g}"), min(self.measure.places, MAX_DECIMALS))
        text = rounded if self.padding else write_number(Decimal(rounded))
        return f"{text}.0" if self.pointed and "." not in text else text

    def is_believable(self, number: float) -> bool:
        return self.bulk.holds(number, 1.5) and (number >= 0 or self.bulk.low < 0)


def _solution(formula: Formula, terms: list[Term], numbers: list[float], k: int) -> tuple[float, str] | None:
    """The value of one term, as its column would write it, that makes the row obey."""
    exact = formula.solve(numbers, k)
    if exact is None or (text := terms[k].text(exact)) is None:
        return None
    number = round(exact) if terms[k].measure.date_form else float(text)
    return (number, text) if formula.obeys([*numbers[:k], number, *numbers[k + 1 :]]) else None


def _is_scale_slip(number: float, meant: float) -> bool:
    power = math.log10(abs(number / meant)) if number and meant else 0
    return abs(power) > 0.5 and abs(power - round(power)) < 1e-3


def _blame(
    formula: Formula, terms: list[Term], others: list[Formula], numbers: list[float], at: int
) -> tuple[int, str, float] | None:
    """The term most likely to be wrong in a row that breaks the formula, its right text, and the evidence."""
    options = []
    for k, term in enumerate(terms):
        if not (solved := _solution(formula, terms, numbers, k)):
            continue
        number, text = solved
        # A sum can be read three ways, and tables put the computed column last.
        last = term.position == max(other.position for other in terms)
        derived = last if formula.operator.startswith("add") else k == 0
        evidence = (
            1.0 * derived
            - 2 * (term.is_closed and text not in term.measure.column.counts)
            + 3 * _is_scale_slip(numbers[k], number)
            + 2 * (not term.is_believable(numbers[k]))
        )
        evidence -= 3 * (not term.is_believable(number)) * (1 if k else 0.3)
        # That a quotient comes out whole is seldom chance.
        evidence += 1.5 * (
            k > 0
            and not formula.operator.startswith("add")
            and term.measure.places == 0
            and formula.terms[0].places > 0
            and not _is_scale_slip(numbers[k], number)
        )
        # Where other rows come out exactly, a result that would need rounding shows that an operand is the wrong one.
        evidence -= 2 * (formula.is_exact and formula.gap([*numbers[:k], number, *numbers[k + 1 :]]) > 0.05)
        # Among numbers that are nearly all different, one that comes back often was pasted.
        column = term.measure.column
        evidence += 2 * (column.counts[column.values[at]] >= 4 and len(column.distinct) > 0.7 * len(column.values))
        evidence -= 3 * any(link.agrees(at) for link in term.keys)
        for other in others:
            names = [measure.column.name for measure in other.terms]
            row = [found for measure in other.terms if (found := measure.at(at)) is not None]
            if term.name in names and len(row) == len(names):
                obeyed = other.obeys(row)
                row[names.index(term.name)] = number
                evidence += 4 * (other.obeys(row) - obeyed)
        options.append((evidence, k, text))
    options.sort(reverse=True)
    if not options or (len(options) > 1 and options[0][0] == options[1][0]):
        return None
    return options[0][1], options[0][2], options[0][0]


def _is_close(formula: Formula, numbers: Sequence[float]) -> bool:
    """Whether a result with many places was merely computed from operands that had more places than they show."""
    return formula.terms[0].places > 4 and math.isclose(formula.compute(*numbers[1:]), numbers[0], rel_tol=0.03)


def _is_plain_slip(draft: Draft, formula: Formula, row: Sequence[float], k: int, text: str, evidence: float) -> bool:
    """Whether to mend a row where nothing else is wrong. A refund or a voucher breaks a formula too."""
    shifted = not formula.terms[k].date_form and _is_scale_slip(row[k], float(text)) and row[k] * float(text) > 0
    return evidence >= 3 and formula.held >= 0.9 and (shifted or not draft.careful)


def _derivation(formula: Formula, term: Term, k: int, where: list[dict[str, Any]]) -> list[Action]:
    names = [measure.column.name for measure in formula.terms]
    operator, operands = formula.operator, names[1:]
    if k and operator == "add_days":
        operator, operands = "days_between", [names[1], names[0]]
    elif k and operator:
        operator, operands = {"add": "subtract", "multiply": "divide"}[operator], names[:k] + names[k + 1 :]
    places = {"decimals": term.padding} if term.padding else {}
    return [action("derive", None, operator=operator, operands=operands, where=where, **places)] if operator else []


def _enforce(draft: Draft, formula: Formula, others: list[Formula], report: bool) -> None:
    terms = [Term(draft, measure) for measure in formula.terms]
    columns = [measure.column for measure in formula.terms]
    repairs: list[dict[int, str]] = [{} for _ in terms]
    broken, corrupt = [], draft.is_corrupt
    rows = zip(*[map(measure.numbers.get, measure.column.values) for measure in formula.terms], strict=True)
    for at, row in enumerate(rows):
        if None not in row:
            if formula.gap(row) > (0.501 if formula.operator == "add_days" else _ROUNDING) and not _is_close(
                formula, row
            ):
                found = _blame(formula, terms, others, list(row), at)
                if found and (found[2] > 0 if corrupt else _is_plain_slip(draft, formula, row, *found)):
                    repairs[found[0]][at] = found[1]
                else:
                    broken.append(at)
        elif (
            row.count(None) == 1 and not columns[k := row.index(None)].values[at] and (corrupt or formula.held >= 0.98)
        ):
            solved = _solution(formula, terms, [number or 0.0 for number in row], k)
            if solved and columns[k].counts[""] <= 0.3 * len(draft.table) and terms[k].is_believable(solved[0]):
                repairs[k][at] = solved[1]
    for k, term in enumerate(terms):
        # Another file may have exceptions of its own, so only the values that were wrong here are worked out again.
        wrong = dict.fromkeys(columns[k].values[at] for at in repairs[k])
        draft.write(term.name, repairs[k], *_derivation(formula, term, k, among(wrong)))
    if report and formula.held >= 0.9:
        operands = " and ".join(term.name for term in terms[1:])
        draft.doubt_rows(terms[0].name, f"does not follow from {operands}, as it does in other rows", broken)


def fix_arithmetic(draft: Draft, report: bool = False) -> None:
    formulas = find_formulas(draft.table)
    for at in range(len(formulas)):
        formulas = [formula.on(draft.table) for formula in formulas]
        _enforce(draft, formulas[at], formulas[:at] + formulas[at + 1 :], report)
