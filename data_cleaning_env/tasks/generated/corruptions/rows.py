"""Rows that should not be there. Each function adds exactly `count`, so that a table has the size asked for."""

from collections.abc import Iterator

from data_cleaning_env.tasks.generated.corruptions.layout import entered
from data_cleaning_env.tasks.generated.corruptions.spelling import padded, recased
from data_cleaning_env.tasks.generated.draft import Draft, Surplus
from data_cleaning_env.tasks.generated.rules import Choice, Date, Name

_NOTES = ("TOTAL", "Subtotal", "--- page break ---", "Page total", "Exported by admin", "continued")


def _copies(draft: Draft, count: int, kind: str) -> Iterator[tuple[int, list[str]]]:
    """Copy `count` records, each to the next row or to some later one."""
    dice = draft.dice
    while count:
        at = dice.between(0, draft.records - 1)
        if at not in draft.reshaped:
            draft.reshaped.add(at)
            count -= 1
            before = at + 1 if dice.chance(0.4) else dice.between(at + 1, draft.records)
            draft.surplus.append(Surplus(before, at, kind, [cells.text[at] for cells in draft.all]))
            yield at, draft.surplus[-1].cells


def exact_duplicate(draft: Draft, count: int) -> None:
    for _ in _copies(draft, count, "exact_duplicate"):
        pass


def fuzzy_duplicate(draft: Draft, count: int) -> None:
    """A record entered again with other spelling and a gap. Where errors interact, the first entry has a gap too."""
    dice, key, columns = draft.dice, draft.key, entered(draft, Name, Choice, Date)
    for at, row in _copies(draft, count, "fuzzy_duplicate"):
        dropped, kept = dice.shuffled(columns)[:2]
        row[draft.all.index(dropped)] = ""
        if dice.chance(0.6):
            row[0] = recased(dice, key, at) or "" if dice.chance(0.5) else padded(dice, key, at)
        if at not in kept.kinds:
            if not isinstance(kept.form, Date):
                row[draft.all.index(kept)] = recased(dice, kept, at) or kept.text[at]
            if draft.stacks and dice.chance(0.5):
                kept.put(at, "", "blank", loses=True)


def junk_row(draft: Draft, count: int) -> None:
    """A repeated header, an empty row, a note from the export or a test entry. None has a valid id."""
    width = len(draft.all)
    shapes = [[cells.field.name for cells in draft.all], [""] * width, ["test"] * width]
    shapes += [[note] + [""] * (width - 1) for note in draft.dice.shuffled(_NOTES)[:2]]
    for row in draft.dice.picks(shapes, count):
        draft.surplus.append(Surplus(draft.dice.between(1, draft.records), None, "junk_row", row))
