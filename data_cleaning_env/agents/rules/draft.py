"""The agent's own copy of the table, with the actions that led to it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson

from data_cleaning_env.agents.base import Action, action
from data_cleaning_env.agents.rules.dependencies import Dependencies
from data_cleaning_env.agents.rules.stats import SAMPLE, holding, spread
from data_cleaning_env.errors import InvalidAction, TooLarge
from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.operations.registry import WHOLE_TABLE
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.changes import differing
from data_cleaning_env.table.table import pick

_EXAMPLES, _KEYS_TRIED = 3, 5
# Other JSON writers escape accents and add spaces, which can triple the size.
_WIRE_GROWTH = 3
# The different values, and the share of all cells, that must have needed repair.
_MESSY, _CORRUPT = (4, 0.003), (10, 0.005)


@dataclass(frozen=True)
class Doubt:
    """Cells that look wrong but were left alone. `column` is "" where the doubt is about whole rows."""

    column: str
    reason: str
    count: int
    examples: tuple[str, ...]


def among(values: Iterable[str], column: str | None = None) -> list[dict[str, Any]]:
    """A `where` that chooses the rows with these values."""
    return [{**({"column": column} if column else {}), "test": "equals", "value": list(values)}]


def _is_counter(column: Column) -> bool:
    return column.values[:1] in (("0",), ("1",)) and column.values[1:3] in (("1", "2"), ("2", "3"))


def _halves(params: dict[str, Any]) -> list[dict[str, Any]]:
    """The parameters of two actions that share the work of one, or none if it cannot be shared."""
    for name in ("mapping", "values", "rows"):
        if len(whole := params.get(name, ())) > 1:
            items = list(whole.items() if isinstance(whole, dict) else whole)
            middle = len(items) // 2
            return [{**params, name: type(whole)(part)} for part in (items[:middle], items[middle:])]
    return []


@dataclass
class _Tally:
    values: set[str] = field(default_factory=set)
    cells: int = 0

    def add(self, mended: Sequence[str]) -> None:
        self.cells += len(mended)
        self.values.update(mended[:SAMPLE])

    def reaches(self, table: Table, values: int, share: float) -> bool:
        return len(self.values) >= values and self.cells >= share * len(table) * len(table.columns)


class Draft:
    """Each action is tried here with the real operation, so one that is invalid or idle is never played.

    `careful` is for someone's own table, where an exception to a rule is more often true than in an exercise.
    """

    def __init__(self, table: Table, allowed: Collection[str], careful: bool = False) -> None:
        self.table = table
        self.allowed = allowed
        self.careful = careful
        self._misspelled = _Tally()
        self.links = Dependencies()
        # For each column in which slips of the finger have proved common, the cells that had one.
        self.slips: Counter[str] = Counter()
        self.actions: list[Action] = []
        self.doubts: list[Doubt] = []
        self._suspects: dict[tuple[str, str], list[str]] = {}
        self.forget_mess()

    def forget_mess(self) -> None:
        """Count the repairs so far as no sign of a messy table."""
        self._mended = _Tally()

    @property
    def is_messy(self) -> bool:
        """Whether errors have proved so common here that an oddity is more likely an error than a fact."""
        return self._mended.reaches(self.table, *_MESSY)

    @property
    def is_corrupt(self) -> bool:
        """Whether believable values may be overruled. In a real table, untidy formats are no sign of wrong facts."""
        return self._misspelled.reaches(self.table, *_CORRUPT) if self.careful else self.is_messy

    def respell(self, name: str, mapping: Mapping[str, str]) -> None:
        """Replace values that were mistyped, which counts as a sign of corruption."""
        column = self.table[name]
        self._misspelled.add(pick(column.values, holding(column, [old for old in mapping if old != mapping[old]])))
        self.remap(name, mapping)

    def _trial(self, name: str, column: str | None, params: dict[str, Any]) -> Table:
        if name not in self.allowed or len(orjson.dumps(params)) * _WIRE_GROWTH > self.table.limits.max_action_bytes:
            return self.table
        operation = OPERATIONS[name]
        fields = params if column is None else {**params, "column": column}
        try:
            after = operation.run(self.table, operation.parse(None, fields))
        except (InvalidAction, TooLarge):
            return self.table
        return after if isinstance(after, Table) else self.table

    def _keep(self, after: Table, name: str, column: str | None, params: dict[str, Any]) -> None:
        try:
            after.within(after.limits)
        except TooLarge:
            return
        if column is not None:
            old = self.table[column].values
            self._mended.add(pick(old, list(differing(old, after[column].values))))
        move = action(name, column, **params)
        if column is not None and column in WHOLE_TABLE:
            move["params"]["column"] = column
        self.table = after
        self.actions.append(move)

    def do(self, name: str, column: str | None = None, /, **params: Any) -> None:
        if len(orjson.dumps(params)) * _WIRE_GROWTH > self.table.limits.max_action_bytes:
            for half in _halves(params):
                self.do(name, column, **half)
        elif not (after := self._trial(name, column, params)).same_as(self.table):
            self._keep(after, name, column, params)

    def _reach(self, wanted: Column, ways: Iterable[Action]) -> bool:
        for way in ways:
            after = self._trial(way["action_type"], wanted.name, way["params"])
            if after[wanted.name].values == wanted.values:
                self._keep(after, way["action_type"], wanted.name, way["params"])
                return True
        return False

    def remap(self, name: str, mapping: Mapping[str, str], *ways: Action) -> None:
        """Replace whole values. The first of `ways` that does exactly that is preferred, as it suits other files."""
        column = self.table[name]
        changes = {old: new for old, new in mapping.items() if old != new and old in column.counts}
        if not changes:
            return
        if ways and len(column.distinct) > SAMPLE:
            # Most ways that fail do so on a few values already.
            few = Column(name, (*spread(column.distinct), *spread(list(changes))))
            ways = tuple(way for way in ways if Draft(Table([few]), self.allowed)._reach(few.mapped(changes), [way]))
        if not (ways and self._reach(column.mapped(changes), ways)):
            self.do("map_values", name, mapping=changes)

    def write(self, name: str, cells: Mapping[int, str], *ways: Action, keys: Sequence[str] = ()) -> None:
        """Put new text at these positions. Rows are told apart by `keys`, another column, or at worst their ids."""
        column = self.table[name]
        cells = {at: text for at, text in sorted(cells.items()) if text != column.values[at]}
        if not cells or self._reach(column.with_cells(cells), ways):
            return
        alike = holding(column, [column.values[at] for at in cells])
        # A running number names another record in another file, so it is no better than a row id.
        others = [other for other in self.table.columns if other is not column and not other.memo(_is_counter)]
        varied = [other.name for other in sorted(others, key=lambda other: -len(other.distinct))[:_KEYS_TRIED]]
        for key in dict.fromkeys([*keys, *varied] if "map_by_key" in self.allowed else ()):
            labels = self.table[key].values
            texts = {(labels[at], column.values[at]): text for at, text in cells.items()}
            if all(texts.get((labels[at], column.values[at])) == cells.get(at) for at in alike):
                mapping: dict[str, dict[str, str]] = {}
                for (label, old), new in texts.items():
                    mapping.setdefault(label, {})[old] = new
                self.do("map_by_key", name, key=key, mapping=mapping)
                return
        self.do("set_cells", name, values={str(self.table.row_ids[at]): text for at, text in cells.items()})

    def suspect(self, name: str, reason: str, values: Iterable[str]) -> None:
        """Doubt these values of a column, unless a later repair takes them away."""
        self._suspects.setdefault((name, reason), []).extend(values)

    def doubt_rows(self, name: str, reason: str, positions: Sequence[int]) -> None:
        if positions:
            shown = [
                f"row {self.table.row_ids[at]}" + (f": {self.table[name].values[at]}" if name else "")
                for at in positions[:_EXAMPLES]
            ]
            self.doubts.append(Doubt(name, reason, len(positions), tuple(shown)))

    def close(self) -> None:
        """Turn the suspected values that are still there into doubts."""
        for (name, reason), values in self._suspects.items():
            counts = self.table[name].counts
            if left := [text for text in dict.fromkeys(values) if text in counts]:
                self.doubts.append(Doubt(name, reason, sum(map(counts.__getitem__, left)), tuple(left[:_EXAMPLES])))
