"""Errors in how text is spelled."""

from functools import partial

from data_cleaning_env.tasks.generated.dice import Dice
from data_cleaning_env.tasks.generated.draft import Cells, Draft
from data_cleaning_env.tasks.generated.people import reordered
from data_cleaning_env.tasks.generated.rules import Choice, Code, Name, Text

# A shorter word could be one slip away from two others.
TYPO_LETTERS = 5
_REWORDED = ("synonym", "name_order", "typo")


def _of_form(draft: Draft, *forms: type) -> list[Cells]:
    return [cells for cells in draft.open if isinstance(cells.form, forms)]


def with_synonyms(draft: Draft) -> list[Cells]:
    return [cells for cells in draft.open if cells.field.vocabulary]


def reword(draft: Draft, cells: Cells, count: int, variants: int) -> None:
    options = {
        value: draft.dice.shuffled(others.split("|"))[:variants] for value, others in cells.field.vocabulary.items()
    }
    draft.spoil(cells, "synonym", count, lambda at: draft.dice.pick(options[cells.clean[at]]))


def synonym(draft: Draft, count: int) -> None:
    for cells, share in draft.share(count, with_synonyms(draft)):
        reword(draft, cells, share, 2)


def name_order(draft: Draft, count: int) -> None:
    def turned(cells: Cells, at: int) -> str:
        return reordered(cells.clean[at])

    for cells, share in draft.share(count, _of_form(draft, Name)):
        draft.spoil(cells, "name_order", share, partial(turned, cells))


def _mistyped(dice: Dice, cells: Cells, at: int) -> str | None:
    text = cells.clean[at]
    spot = dice.between(1, len(text) - 2)
    pair = text[spot : spot + 2]
    if len(text) < TYPO_LETTERS or not (pair.isalpha() and pair.isascii() and pair.islower()):
        return None
    return text[:spot] + dice.pick((pair[::-1], pair[1], pair[0] + pair)) + text[spot + 2 :]


def typo(draft: Draft, count: int) -> None:
    """One letter dropped, doubled or exchanged with the next. Names get none: nothing could put them right."""
    columns = [cells for cells in _of_form(draft, Choice, Text) if max(map(len, cells.clean[:20])) >= TYPO_LETTERS]
    for cells, share in draft.share(count, columns):
        draft.spoil(cells, "typo", share, partial(_mistyped, draft.dice, cells))


def recased(dice: Dice, cells: Cells, at: int) -> str | None:
    # Capitals would hide whether a name is McKenzie or Mckenzie.
    if isinstance(cells.form, Name) and cells.clean[at] != cells.clean[at].title():
        return None
    text = cells.text[at]
    return text.lower() if text.isupper() or dice.chance(0.5) else text.upper()


def case(draft: Draft, count: int) -> None:
    columns = [cells for cells in _of_form(draft, Choice, Text, Name, Code) if not cells.clean[0].isdigit()]
    for cells, share in draft.share(count, columns):
        draft.spoil(cells, "case", share, partial(recased, draft.dice, cells), over=_REWORDED)


def garbled(draft: Draft, count: int) -> None:
    """UTF-8 that was read as Windows-1252."""

    def misread(cells: Cells, at: int) -> str | None:
        text = cells.text[at].encode().decode("cp1252", "replace")
        return None if "\ufffd" in text or "\xa0" in text else text

    columns = [cells for cells in _of_form(draft, Text, Name) if not "".join(cells.clean).isascii()]
    for cells, share in draft.share(count, columns):
        draft.spoil(cells, "garbled", share, partial(misread, cells), over=(*_REWORDED, "case"))


def padded(dice: Dice, cells: Cells, at: int) -> str:
    text = cells.text[at]
    return dice.pick((f" {text}", f"{text} ", f"{text}  ", text.replace(" ", "  ", 1) if " " in text else f" {text} "))


def spacing(draft: Draft, count: int) -> None:
    for cells, share in draft.share(count, _of_form(draft, Choice, Text, Name, Code)):
        draft.spoil(cells, "spacing", share, partial(padded, draft.dice, cells), over=(*_REWORDED, "case", "garbled"))
