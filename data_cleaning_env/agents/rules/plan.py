"""The order of the repairs: the surest first, since what they find decides how bold the later ones may be."""

from collections.abc import Collection

from data_cleaning_env.agents.rules import (
    arithmetic,
    bands,
    casing,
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
from data_cleaning_env.agents.rules.dependencies import Dependencies
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.table import Table


def plan(table: Table, allowed: Collection[str], drop_rows: bool, brief: str = "") -> Draft:
    draft, links, names = Draft(table, allowed), Dependencies(), table.names
    asked = dates.asked_format(brief)
    tidying.tidy_spacing(draft)
    rows.drop_junk(draft, drop_rows)
    draft.forget_mess()
    tidying.blank_null_words(draft)
    sources.reconcile_sources(draft, links)
    for name in names:
        tidying.drop_marks(draft, name)
        tidying.undouble_quotes(draft, name)
        shapes.drop_stray_letters(draft, name)
    fields.unswap(draft)
    for name in names:
        quantities.unify_numbers(draft, name)
        dates.unify_dates(draft, name, asked)
    fields.unswap(draft)
    if draft.is_messy:
        tidying.tidy_spacing(draft)
    fields.split_merged(draft)
    for name in names:
        synonyms.unwrap_categories(draft, name)
    casing.unify_case(draft)
    for name in names:
        people.unify_name_order(draft, name)
        magnitudes.unify_places(draft, name)
    for name in names:
        typos.fix_typos(draft, links, name)
    for name in names:
        if draft.is_messy:
            shapes.drop_stray_letters(draft, name)
            typos.fix_typos(draft, links, name)
        shapes.fix_shapes(draft, name)
        synonyms.unify_synonyms(draft, name)
    for name in names:
        composites.reconcile_composite(draft, name)
    for name in reversed(names):
        consensus.follow_keys(draft, links, name)
    arithmetic.fix_arithmetic(draft, links)
    for name in names:
        magnitudes.fix_scale(draft, name)
    for name in names:
        bands.follow_bands(draft, name)
        words.fix_words(draft, name)
    for name in reversed(names):
        consensus.follow_keys(draft, links, name, report=True)
    arithmetic.fix_arithmetic(draft, links, report=True)
    rows.drop_copies(draft, drop_rows)
    for name in names:
        magnitudes.report_outliers(draft, name)
    draft.close()
    return draft
