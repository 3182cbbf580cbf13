"""The issues that an easy table lists. They come from the table and the brief's rules, never from the truth."""

import re
from functools import lru_cache

from data_cleaning_env.grading.issues import ALL_COLUMNS, IssueRecord, issue
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.dates import date_format
from data_cleaning_env.table.patterns import clusters
from data_cleaning_env.tasks.generated.corruptions.values import PLACEHOLDERS
from data_cleaning_env.tasks.generated.rules import Choice, Code, ColumnRule, Date, Form, Name, Number, Rules, Text


@lru_cache(maxsize=256)
def _shape(start: str, digits: str) -> re.Pattern[str]:
    return re.compile(f"{start}[0-9]{digits}")


def _conforms(form: Form, text: str) -> bool:
    if isinstance(form, Code):
        return bool(_shape(re.escape(form.prefix), f"{{{form.digits}}}").fullmatch(text))
    if isinstance(form, Number):
        shape = _shape(r"-?[0-9]+\.", f"{{{form.decimals}}}") if form.decimals else _shape("-?", "+")
        return bool(shape.fullmatch(text))
    if isinstance(form, Date):
        format = date_format(form.format)
        return (when := format.read(text)) is not None and format.write(when) == text
    if isinstance(form, Choice):
        return text in form.values
    return text == " ".join(text.split()) and not (isinstance(form, Name) and (text.isupper() or text.islower()))


def _issues(column: Column, rule: ColumnRule) -> list[IssueRecord]:
    form, found = rule.form, []
    values = [text for text in column.present if text not in PLACEHOLDERS]
    placeholders = len(values) < len(column.present)
    # An optional column's gaps are right as they are, so only their spelling can be an issue.
    if not rule.optional and (placeholders or column.null_count):
        found.append(issue("missing", rule.name))
    tidy = all(_conforms(form, text) for text in values) and not (isinstance(form, Text) and column.memo(clusters))
    if not tidy and isinstance(form, Number | Date):
        wanted = "plain numbers" if isinstance(form, Number) else "dates"
        found.append(issue("wrong_dtype", rule.name, f"{wanted} in one format"))
    elif not tidy:
        return [*found, issue("inconsistent_category", rule.name, "spelling, case or spacing")]
    if rule.optional and placeholders:
        found.append(issue("inconsistent_category", rule.name, "ways of writing a blank"))
    return found


def list_issues(rules: Rules, table: Table) -> list[IssueRecord]:
    found = [record for rule in rules.columns for record in _issues(table[rule.name], rule)]
    return [*found, issue("duplicate", ALL_COLUMNS)] if table.duplicates else found
