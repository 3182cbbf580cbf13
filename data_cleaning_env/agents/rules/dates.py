"""Dates written in more than one format."""

import re
from collections import Counter

from data_cleaning_env.agents.base import action
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.stats import cells_with, masks, sample, share, spread
from data_cleaning_env.table import Column
from data_cleaning_env.table.dates import ISO, date_format, mirror

_NAMED = ("%d {} %Y", "{} %d, %Y", "{} %d %Y", "%d-{}-%Y", "%d-{}-%y", "%d {}, %Y", "%d {} %y", "%Y-{}-%d", "%d/{}/%Y")
_DAYS = (
    *(f"%Y{mark}%m{mark}%d" for mark in "-/."),
    *(f"%{a}{mark}%{b}{mark}%{year}" for year in "Yy" for mark in "/-." for a, b in ("md", "dm")),
    *(
        form.format(month)
        for form in (*_NAMED, "{}. %d, %Y", "%d. {} %Y", "%d{}%Y", "%Y {} %d")
        for month in ("%b", "%B")
    ),
)
_CLOCKS = (" %H:%M:%S", " %H:%M", "T%H:%M:%S", "T%H:%M", "T%H:%M:%SZ", " %I:%M %p", " %I:%M:%S %p")
_TIMES = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M%p", "%I:%M:%S %p")
_COMPACT = "%Y%m%d"
_DATE_LIKE = re.compile(
    r"(?i)\d{1,4}([-/.])\d\d?\1\d{1,4}\b|"
    r"\d{1,4}\w{0,2}\W{0,2}[a-z]{3,9}\W{0,2}\d|[a-z]{3,9}\.? \d\d?\w{0,2},? \d{4}|\d\d?:\d\d"
).match
_MOST_MASKS = 300
_FIELDS = {"YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MONTH": "%B", "MMM": "%b", "MON": "%b", "MM": "%m", "DD": "%d"}
_ANY_FIELD = "(?:YYYY|YY|MMMM|MONTH|MMM|MON|MM|DD)"
_FIELD = re.compile(_ANY_FIELD, re.IGNORECASE)
_SPELLED = re.compile(rf"\b{_ANY_FIELD}(?:[-/., ]{{1,2}}{_ANY_FIELD}){{2}}\b", re.IGNORECASE)


def _formats(form: str, texts: list[str]) -> list[str]:
    """The formats that read some of these values, which share a mask."""
    if form == "9" * 8:
        return [_COMPACT] if all(text[:2] in ("19", "20") for text in texts) else []
    if not _DATE_LIKE(texts[0]):
        return []
    options = (*_TIMES, *(day + clock for day in _DAYS for clock in _CLOCKS)) if ":" in form else _DAYS
    marks = set(re.sub("[9aA.]", "", form))
    options = tuple(option for option in options if set(re.sub("%.|[.TZ]", "", option)) == marks)
    found = [option for option in options if any(map(date_format(option).read, spread(texts, 8)))]
    # A reader takes a month's name in either length, so the length is told from the mask.
    long = re.search("[aA]{4}", form) is not None
    found = [option for option in found if ("%b" if long else "%B") not in option]
    return list(dict.fromkeys(found + [mirror(option) for option in found]))


def layouts(column: Column) -> dict[tuple[str, ...], list[str]]:
    """A date column's values by the formats that may read them. It is empty for any other column."""
    if share(_DATE_LIKE, column.memo(sample)) < 0.5 or len(column.memo(masks)) > _MOST_MASKS:
        return {}
    found: dict[tuple[str, ...], list[str]] = {}
    for form, texts in column.memo(masks).items():
        if options := _formats(form, texts):
            found.setdefault(tuple(sorted(options)), []).extend(texts)
    read = sum(cells_with(column, texts) for texts in found.values())
    return found if 2 * read >= len(column.values) - column.counts[""] else {}


def _readings(column: Column) -> tuple[dict[str, str], list[str]]:
    """The format of each value, and the values that could be read two ways."""
    chosen, unclear = {}, []
    for options, texts in column.memo(layouts).items():
        readers = [(option, date_format(option).read) for option in options]
        fits = {text: {when: option for option, read in readers if (when := read(text))} for text in texts}
        proofs = Counter(
            next(iter(fit.values()))
            for text, fit in fits.items()
            if len(fit) == 1 and not all(read(text) for _, read in readers)
        )
        order = next(iter(proofs)) if len(proofs) == 1 else None
        for text, fit in fits.items():
            if len(fit) == 1:
                only = next(iter(fit.values()))
                chosen[text] = order if order and date_format(order).read(text) else only
            elif fit and order:
                chosen[text] = order
            elif fit:
                unclear.append(text)
    return chosen, unclear


def _parts(form: str) -> tuple[bool, bool]:
    return "%d" in form, "%M" in form


def asked_format(brief: str) -> str | None:
    """The date format that a brief spells out, as in DD/MM/YYYY, if it spells just one."""
    found = {_FIELD.sub(lambda field: _FIELDS[field[0].upper()], text) for text in _SPELLED.findall(brief)}
    found = found.intersection(_DAYS) or ({ISO} if "ISO 8601" in brief else set())
    return found.pop() if len(found) == 1 else None


def usual_format(column: Column) -> str | None:
    """The format of most of a column's dates, if it has whole days and their order is not in doubt."""
    uses = _uses(column)
    form = uses.most_common(1)[0][0] if uses else None
    return form if form in _DAYS and not column.memo(_readings)[1] else None


def _uses(column: Column) -> Counter[str]:
    uses: Counter[str] = Counter()
    for text, form in column.memo(_readings)[0].items():
        uses[form] += column.counts[text]
    return uses


def unify_dates(draft: Draft, name: str, asked: str | None) -> None:
    """Rewrite dates in the format asked for, or else the commonest. One that could be read two ways is left."""
    column = draft.table[name]
    found = column.memo(layouts)
    if not found or (list(found) == [(asked or ISO,)] and len(column.memo(masks)) == 1):
        return
    chosen, unclear = column.memo(_readings)
    draft.suspect(name, "ambiguous date: the day and the month could be either way round", unclear)
    if not (uses := _uses(column)):
        return
    output = ISO if uses[ISO] >= 0.25 * uses.total() else uses.most_common(1)[0][0]
    output = asked if asked and output in _DAYS else output
    if unclear and mirror(output) != output and 10 * uses[mirror(output)] >= uses[output]:
        # Writing more dates in an order that is in doubt would hide which ones are.
        return
    if "%y" in output and any("%Y" in form for form in uses):
        return
    write, mapping = date_format(output).write, {}
    padded = share(lambda text: not re.search(r"\b\d\b", text), [text for text in chosen if chosen[text] == output])
    for text, form in chosen.items():
        # May is spelled alike in both lengths.
        if (form != output or output == ISO) and (when := date_format(form).read(text)):
            new = write(when)
            lossless = date_format(output).read(new) == when and (_parts(form)[1] or not _parts(output)[1])
            if lossless and _parts(form)[0] == _parts(output)[0]:
                mapping[text] = (
                    new if padded > 0.9 or output in (ISO, asked) else re.sub(r"(?<![\d:])0(?=\d\b)", "", new)
                )
    read = {*chosen, *unclear}
    formats = [form for form, _ in uses.most_common()]
    draft.remap(name, mapping, action("parse_dates", formats=formats, output=output))
    draft.suspect(name, "not a date, in a column of dates", [text for text in column.present if text not in read])
