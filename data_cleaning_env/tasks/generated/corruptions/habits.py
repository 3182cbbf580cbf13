"""A wrong convention that most of a column follows, so that only the brief tells which form is right."""

from collections.abc import Callable
from functools import partial

from data_cleaning_env.tasks.generated.corruptions import formats, spelling
from data_cleaning_env.tasks.generated.draft import Draft


def wrong_majority(draft: Draft, count: int) -> None:
    choices = [cells for cells in spelling.with_synonyms(draft) if not cells.field.optional]
    measures = [cells for cells in formats.convertible(draft) if not cells.field.optional]
    families: list[list[Callable[[int], None]]] = [
        [partial(spelling.name_order, draft)],
        [partial(spelling.reword, draft, cells, variants=1) for cells in choices],
        [partial(formats.convert, draft, cells) for cells in measures],
        [partial(formats.restyle_dates, draft, cells) for cells in formats.dates(draft)],
    ]
    draft.dice.pick(draft.dice.pick([family for family in families if family]))(count)
