"""The dirty table in the making, and the bookkeeping that keeps every error recoverable."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from data_cleaning_env.tasks.generated.rules import Choice, Follows, Text
from data_cleaning_env.tasks.generated.sheet import Field, Sheet

_TRIES = 12


class Cells:
    """One column as the agent will see it."""

    def __init__(self, field: Field, *, by_majority: bool) -> None:
        self.field, self.form, self.clean = field, field.form, field.clean
        self.text = field.clean.copy()
        self.amounts = field.amounts.copy()
        # The first kind of error in each cell that has one.
        self.kinds: dict[int, str] = {}
        # Cells whose value is gone, and cells that must keep theirs because another is worked out from them.
        self.lost: set[int] = set()
        self.pinned: set[int] = set()
        self._groups = field.inputs[0].clean if isinstance(field.relation, Follows) else field.clean
        self._by_majority = by_majority
        self._spare: dict[str, int] | None = None

    def claim(self, at: int) -> bool:
        """Reserve a cell for an error, unless the right value would then lose its clear majority."""
        if not self._by_majority or at in self.kinds:
            return True
        if self._spare is None:
            # Under a third, so the right value still wins if every wrong row is duplicated.
            self._spare = {group: (size - 1) // 3 for group, size in Counter(self._groups).items()}
        self._spare[self._groups[at]] -= 1
        return self._spare[self._groups[at]] >= 0

    def put(self, at: int, text: str, kind: str, *, loses: bool = False) -> None:
        if text != self.text[at]:
            self.text[at] = text
            self.kinds.setdefault(at, kind)
            if loses:
                self.lost.add(at)


class Surplus(NamedTuple):
    """A row that should not be there. It stands before record `before`, and `record` is the one it copies."""

    before: int
    record: int | None
    kind: str
    cells: list[str]


class Draft:
    def __init__(self, sheet: Sheet) -> None:
        self.dice, self.records, self.stacks = sheet.dice, sheet.records, sheet.hard
        self.of = {field: Cells(field, by_majority=_by_majority(field, sheet)) for field in sheet.fields}
        self.all = list(self.of.values())
        self.key = self.all[0]
        self.source = sheet.source
        # The source column settles how dates are read, so it stays right.
        self.open = [cells for cells in self.all if cells.field is not sheet.source]
        self.surplus: list[Surplus] = []
        # Rows with a swap, a merge or a copy. A row has at most one of these.
        self.reshaped: set[int] = set()

    def share(self, count: int, columns: list[Cells]) -> Iterator[tuple[Cells, int]]:
        """Spread `count` errors over one or two of the columns, or up to three where errors interact."""
        chosen = self.dice.shuffled(columns)[: min(count, self.dice.between(1, 2) + self.stacks)]
        for rank, cells in enumerate(chosen):
            yield cells, (count + rank) // len(chosen)

    def spoil(
        self,
        cells: Cells,
        kind: str,
        count: int,
        change: Callable[[int], str | None],
        *,
        loses: bool = False,
        over: Collection[str] = (),
        gaps: bool = False,
    ) -> list[int]:
        """Write `change(position)` into up to `count` cells, and return their positions. None skips a cell.

        `loses` says that the new text does not hold the value. `over` names the errors that this one may be laid
        over, where errors interact. `gaps` picks cells that should be blank instead of those that should not.
        """
        random, records, kinds, done = self.dice.random, self.records, cells.kinds, list[int]()
        layered = [at for at, first in kinds.items() if first in over] if self.stacks and over else []
        seen = set[int]()
        for _ in range(count * _TRIES):
            if layered and random() < 0.3:
                at = self.dice.pick(layered)
            elif (at := int(random() * records)) in kinds:
                continue
            if at in seen or (not cells.clean[at]) != gaps or (loses and at in cells.pinned):
                continue
            seen.add(at)
            text = change(at)
            if text is not None and text != cells.text[at] and text != cells.clean[at] and cells.claim(at):
                cells.put(at, text, kind, loses=loses)
                done.append(at)
                if len(done) == count:
                    break
        return done


def _by_majority(field: Field, sheet: Sheet) -> bool:
    """Whether the column's right values are known only from how often they occur."""
    if isinstance(field.form, Choice):
        # The brief lists a choice's values, but an easy table can be cleaned without reading it.
        return not sheet.medium
    return isinstance(field.form, Text) or isinstance(field.relation, Follows)
