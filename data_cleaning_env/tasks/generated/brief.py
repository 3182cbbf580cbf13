"""The brief: the rules in words, which vary with the seed."""

import re

from data_cleaning_env.tasks.generated.dice import Dice
from data_cleaning_env.tasks.generated.rules import (
    Bands,
    Choice,
    Code,
    ColumnRule,
    Date,
    Follows,
    Form,
    Formula,
    Name,
    Number,
    OnlyWhen,
    Rules,
    Tariff,
)

_DATE_PARTS = {"%Y": "YYYY", "%m": "MM", "%d": "DD", "%b": "Mon"}
_OPERATORS = {
    "add": ("`{}` + `{}`", "`{}` plus `{}`", "the sum of `{}` and `{}`"),
    "subtract": ("`{}` - `{}`", "`{}` minus `{}`", "`{}` less `{}`"),
    "multiply": ("`{}` * `{}`", "`{}` times `{}`", "the product of `{}` and `{}`"),
    "add_days": ("`{}` plus `{}` days", "`{1}` days after `{0}`"),
}
_OPENINGS = (
    "Clean this table of {}, then submit.",
    "These {} need repair. Submit when they meet the rules below.",
    "Bring these {} in line with the rules below, then submit.",
)
_RECORDS = (
    "Keep one row per `{}`, and drop rows without a valid one. Rows with different ids are different records.",
    "Each record has its own `{}`: merge rows that share one, and only those. A row with no valid id is not a record.",
    "`{}` identifies a record, however alike two rows look. Merge repeats, and remove rows that lack a real id.",
)
_VALUES = (
    "Write numbers plainly, with no symbols, units or grouping, and text without stray spaces or garbled letters."
    " A placeholder is a gap.",
    "Numbers are bare, with a point for decimals and no grouping. Text keeps its accents and has no extra spaces."
    " Placeholders count as gaps.",
)
_CLOSINGS = (
    "Restore what other cells determine. A result that its repaired inputs do not give is wrong. Leave the rest alone.",
    "Fill gaps that other cells determine. Fix a formula's inputs, then trust them over its result. Wrong edits cost.",
)
_SOURCES = (
    "In dates like 03/04/2024, each `{}` keeps one order of day and month. The rules hold where most rows break them.",
    "Whether 05/06/2024 is in May or June is consistent within each `{}`. These rules outrank the table's own habits.",
)
_FOLLOWS = ("fixed by `{}`", "the same for each `{}`", "depends only on `{}`")
_MAJORITY = ("the majority being right", "as most such rows show")


def _number(form: Number, dice: Dice) -> str:
    if form.decimals:
        places = f"{form.decimals} decimal{dice.pick(('', ' place'))}{'s' * (form.decimals > 1)}"
    else:
        places = dice.pick(("whole number", "integer", "no decimals"))
    parts = [places]
    if form.unit:
        parts.insert(0, f"in {form.unit}" + (f" ({dice.pick(('not', 'never'))} {form.never})" if form.never else ""))
    if form.span:
        parts.append(dice.pick(("from {} to {}", "between {} and {}", "at least {} and at most {}")).format(*form.span))
    return ", ".join(parts)


def _form(form: Form, dice: Dice) -> str:
    if isinstance(form, Code):
        digits = f"{form.digits} digits"
        if form.prefix:
            return f'"{form.prefix}" {dice.pick(("and", "then", "followed by"))} {digits}'
        return dice.pick((f"{digits}, zero-padded", f"a code of exactly {digits}"))
    if isinstance(form, Name):
        orders = ('"Family, Given"', '"Last, First"') if form.family_first else ('"Given Family"', '"First Last"')
        return f"{dice.pick(('written', 'a name as'))} {dice.pick(orders)}, normally capitalised"
    if isinstance(form, Choice):
        return dice.pick(("one of {}", "only {}", "{}")).format(f"{', '.join(form.values[:-1])} or {form.values[-1]}")
    if isinstance(form, Number):
        return _number(form, dice)
    if isinstance(form, Date):
        return dice.pick(("{}", "dates as {}", "written {}")).format(
            re.sub("%.", lambda m: _DATE_PARTS[m[0]], form.format)
        )
    return dice.pick(("each value in its usual spelling", "text in its commonest spelling"))


def _column(rule: ColumnRule, dice: Dice) -> str:
    relation, form = rule.relation, rule.form
    if isinstance(relation, Bands) and isinstance(form, Choice):
        steps = ", ".join(
            f"{label} from {limit}" for label, limit in zip(form.values[1:], relation.limits, strict=True)
        )
        below = dice.pick(("below", "under"))
        return f"{form.values[0]} when `{relation.measure}` is {below} {relation.limits[0]}, {steps}"
    parts = [_form(form, dice)]
    if isinstance(relation, Follows):
        parts.append(f"{dice.pick(_FOLLOWS).format(relation.key)}, {dice.pick(_MAJORITY)}")
    elif isinstance(relation, Formula):
        sum_ = dice.pick(_OPERATORS[relation.operator]).format(relation.left, relation.right)
        parts.append(f"{dice.pick(('equals', 'must be', 'always'))} {sum_}")
    elif isinstance(relation, Tariff):
        amounts = ", ".join(f"{value} {amount}" for value, amount in relation.amounts)
        parts.append(f"{dice.pick(('by', 'set by'))} `{relation.key}`: {amounts}")
        measure, is_below, limit = relation.waiver
        side = dice.pick(("below {}", "under {}") if is_below else ("at least {}", "{} or more")).format(limit)
        parts.append(f"{dice.pick(('but 0.00', 'waived (0.00)'))} when `{measure}` is {side}")
    elif isinstance(relation, OnlyWhen):
        wording = dice.pick(("blank unless `{}` is {}", "filled only where `{}` is {}"))
        parts.append(f"{wording.format(relation.key, relation.value)}, so clear it elsewhere")
    elif rule.optional:
        parts.append(dice.pick(("blank if unknown", "optional, so gaps stay empty", "left empty when not recorded")))
    return "; ".join(parts)


def write_brief(subject: str, rules: Rules, dice: Dice) -> str:
    closing = [dice.pick(_RECORDS).format(rules.key), dice.pick(_VALUES), dice.pick(_CLOSINGS)]
    if rules.source:
        closing.append(dice.pick(_SOURCES).format(rules.source))
    lines = [f"- `{rule.name}`: {_column(rule, dice)}." for rule in rules.columns if rule.name != rules.source]
    return "\n".join([dice.pick(_OPENINGS).format(subject), *lines, " ".join(dice.shuffled(closing))])
