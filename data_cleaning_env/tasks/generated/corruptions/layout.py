"""Errors that put a value in the wrong column. The columns involved hold values that cannot be confused."""

from collections.abc import Iterator

from data_cleaning_env.tasks.generated.draft import Cells, Draft
from data_cleaning_env.tasks.generated.rules import Choice, Date, Name

_JOINS = ("{} ({})", "{}; {}", "{} / {}", "{} - {}")


def entered(draft: Draft, *forms: type) -> list[Cells]:
    """The columns of these forms that are always filled and that no rule determines."""
    return [
        cells
        for cells in draft.open
        if isinstance(cells.form, forms) and not cells.field.relation and not cells.field.optional
    ]


def _rows(draft: Draft, count: int, one: Cells, other: Cells) -> Iterator[int]:
    # With a second date missing from its row, a stray date could belong to either column.
    dateless = set[int]().union(*[cells.lost for cells in draft.all if isinstance(cells.form, Date)])
    for at in draft.dice.picks(range(draft.records), count):
        free = draft.stacks or not (at in one.kinds or at in other.kinds)
        if free and at not in draft.reshaped and at not in dateless:
            draft.reshaped.add(at)
            yield at


def swapped_fields(draft: Draft, count: int) -> None:
    one, other = (draft.dice.pick(entered(draft, form)) for form in draft.dice.shuffled((Name, Choice, Date))[:2])
    for at in _rows(draft, (count + 1) // 2, one, other):
        mine, theirs = one.text[at], other.text[at]
        one.put(at, theirs, "swapped_fields")
        other.put(at, mine, "swapped_fields")


def merged_fields(draft: Draft, count: int) -> None:
    host, guest = draft.dice.pick(entered(draft, Name)), draft.dice.pick(entered(draft, Choice, Date))
    join = draft.dice.pick(_JOINS)
    for at in _rows(draft, (count + 1) // 2, host, guest):
        host.put(at, join.format(host.text[at], guest.text[at]), "merged_fields")
        guest.put(at, "", "merged_fields")
