"""The order of the repairs: the surest first, since what they find decides how bold the later ones may be."""

from collections.abc import Callable
from functools import partial

from data_cleaning_env.agents.rules import (
    arithmetic,
    bands,
    casing,
    codes,
    composites,
    consensus,
    dates,
    fields,
    magnitudes,
    people,
    quantities,
    rows,
    shapes,
    sources,
    synonyms,
    tidying,
    typos,
    words,
)
from data_cleaning_env.agents.rules.draft import Draft


def _each(draft: Draft, *repairs: Callable[[Draft, str], None]) -> None:
    for name in draft.table.names:
        for repair in repairs:
            repair(draft, name)


def _formats(draft: Draft, brief: str) -> None:
    """Repairs that need only the column itself."""
    _each(draft, tidying.drop_marks, tidying.undouble_quotes, shapes.drop_stray_letters, codes.fix_codes)
    _each(draft, quantities.unify_numbers, partial(dates.unify_dates, asked=dates.asked_format(brief)))


def _spellings(draft: Draft) -> None:
    _each(draft, synonyms.unwrap_categories)
    casing.unify_case(draft)
    _each(draft, people.unify_name_order, magnitudes.unify_places, typos.fix_typos)
    if draft.is_messy:
        _each(draft, shapes.drop_stray_letters, typos.fix_typos)
    _each(draft, codes.fix_codes, shapes.fix_shapes, shapes.fix_punctuation, synonyms.unify_synonyms)


def _relations(draft: Draft, report: bool) -> None:
    # Keys tend to stand to the left of what they determine, so where two columns clash the right one gives way.
    for name in reversed(draft.table.names):
        consensus.follow_keys(draft, name, report)
    arithmetic.fix_arithmetic(draft, report)


def plan(draft: Draft, brief: str, *, drop_rows: bool, drop_junk: bool) -> None:
    tidying.tidy_spacing(draft)
    rows.drop_junk(draft, drop_junk)
    draft.forget_mess()
    tidying.blank_null_words(draft)
    sources.reconcile_sources(draft)
    fields.unswap(draft)
    _formats(draft, brief)
    if draft.is_messy:
        tidying.tidy_spacing(draft)
    moves = len(draft.actions)
    fields.unswap(draft)
    fields.split_merged(draft)
    if len(draft.actions) > moves:
        _formats(draft, brief)
    _spellings(draft)
    _each(draft, composites.reconcile_composite)
    _relations(draft, report=False)
    _each(draft, magnitudes.fix_scale, magnitudes.fix_year)
    _each(draft, partial(bands.follow_bands, brief=brief), words.fix_words)
    _relations(draft, report=True)
    _each(draft, tidying.spell_gaps_alike)
    rows.drop_copies(draft, drop_rows)
    _each(draft, magnitudes.report_outliers)
    draft.close()
