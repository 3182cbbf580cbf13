"""Finding the columns whose value determines another's."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import compress
from operator import itemgetter, ne

from data_cleaning_env.agents.rules.stats import holding, spread
from data_cleaning_env.lazy import lazy
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.table import pick

_KEYS_SAMPLED, _ROWS_SAMPLED = 400, 1500
# A column is compared with this many on each side, which keeps wide tables linear.
REACH = 25
_KEYS_KEPT = 4


@dataclass
class Dependency:
    """Of the `repeats` rows that repeat a key, the share `strength` side with its majority; `chance` would anyway."""

    key: Column
    column: Column
    repeats: int
    strength: float
    chance: float

    @property
    def lift(self) -> float:
        return (self.strength - self.chance) / (1 - self.chance)

    @property
    def evidence(self) -> float:
        """The log of how much better the dependency explains the rows than chance does."""
        held, chance = self.strength, self.chance
        broken = (1 - held) * math.log((1 - held) / (1 - chance)) if held < 1 else 0
        return self.repeats * (held * math.log(held / chance) + broken)

    @lazy
    def _tally(self) -> tuple[dict[str, str], Counter[str], dict[str, dict[str, int]]]:
        """Each key's last value and its number of filled cells, and the count of each value where they differ."""
        keys, values = self.key.values, self.column.values
        if "" in self.column.counts:
            keys, values = tuple(compress(keys, values)), tuple(filter(None, values))
        last = dict(zip(keys, values, strict=True))
        sizes = self.key.counts if keys is self.key.values else Counter(keys)
        split: dict[str, dict[str, int]] = {}
        odd = compress(zip(keys, values, strict=True), map(ne, map(last.__getitem__, keys), values))
        for (key, value), times in Counter(odd).items():
            split.setdefault(key, {})[value] = times
        for key, group in split.items():
            group[last[key]] = sizes[key] - sum(group.values())
            split[key] = dict(sorted(group.items(), key=itemgetter(1), reverse=True))
        last.pop("", None)
        split.pop("", None)
        return last, sizes, split

    @property
    def split(self) -> dict[str, dict[str, int]]:
        """The groups of the keys that come with more than one value."""
        return self._tally[2]

    @property
    def all_repeats(self) -> int:
        """`repeats`, over the whole table rather than a sample."""
        last, sizes, _ = self._tally
        return sizes.total() - sizes[""] - len(last)

    def group(self, key: str) -> dict[str, int]:
        """How often each value comes with the key, most often first. Blanks are left out."""
        last, sizes, split = self._tally
        return split.get(key) or ({last[key]: sizes[key]} if key in last else {})

    def agrees(self, at: int) -> bool | None:
        """Whether the row sides with the other rows of its key, if they say anything."""
        value, key = self.column.values[at], self.key.values[at]
        if not (value and key):
            return None
        _, sizes, split = self._tally
        if group := split.get(key):
            return 1 < group[value] == next(iter(group.values()))
        return sizes[key] > 1 or None


def _repeating_rows(key: Column) -> tuple[list[int], tuple[str, ...]]:
    """A sample of rows that keeps the rows of a key together, with their keys."""
    if len(key.distinct) == len(key.values):
        return [], ()
    repeated = [text for text, times in key.counts.items() if times > 1 and text]
    if len(key.values) > _ROWS_SAMPLED:
        repeated = list(spread(repeated, _KEYS_SAMPLED))
    positions = holding(key, repeated)
    if len(positions) > 2 * _ROWS_SAMPLED:
        positions = list(spread(positions, _ROWS_SAMPLED))
    return positions, pick(key.values, positions)


def _measure(key: Column, column: Column) -> Dependency | None:
    positions, keys = key.memo(_repeating_rows)
    values = pick(column.values, positions)
    pairs = Counter(zip(keys, values, strict=True))
    if len(pairs) == len(positions):
        return None
    best: dict[str, int] = {}
    for (label, value), times in pairs.items():
        if value and times > best.get(label, 0):
            best[label] = times
    totals = Counter(filter(None, values))
    repeats = totals.total() - len(best)
    if repeats < 3 or len(totals) < 2:
        return None
    found = Dependency(
        key, column, repeats, (sum(best.values()) - len(best)) / repeats, max(totals.values()) / totals.total()
    )
    return found if found.strength >= 0.3 and found.lift >= 0.3 and found.evidence >= 4.5 else None


def systematic(table: Table, column: Column, positions: list[int]) -> set[int]:
    """Those of the odd cells that fill most rows with some other value. They are a group of their own, not slips."""
    found: set[int] = set()
    rate = len(positions) / len(table)
    for other in near(table, column.name) if len(positions) >= 3 else ():
        if len(other.distinct) < len(table):
            counts, labels = other.counts, pick(other.values, positions)
            marks = {
                text
                for text, times in Counter(labels).items()
                if times >= max(3, 0.7 * counts[text])
                and times * math.log(rate) + (counts[text] - times) * 2 + math.log(len(counts)) < -4
            }
            found.update(compress(positions, map(marks.__contains__, labels)))
    return found


class Dependencies:
    """The dependencies of a table as it changes. A pair of columns is measured again only when one has changed."""

    def __init__(self) -> None:
        self._measured: dict[tuple[str, str], tuple[Column, Column, Dependency | None]] = {}

    def between(self, key: Column, column: Column) -> Dependency | None:
        known = self._measured.get((key.name, column.name))
        if known is None or known[0].values is not key.values or known[1].values is not column.values:
            known = self._measured[key.name, column.name] = key, column, _measure(key, column)
        return known[2]

    def keys_of(self, table: Table, name: str, least: float) -> list[Dependency]:
        """The best columns that determine this one."""
        return _best([self.between(other, table[name]) for other in near(table, name)], least)

    def followers_of(self, table: Table, name: str, least: float) -> list[Dependency]:
        """The columns that this one determines best."""
        return _best([self.between(table[name], other) for other in near(table, name)], least)


def near(table: Table, name: str) -> list[Column]:
    at = table.names.index(name)
    return [other for other in table.columns[max(0, at - REACH) : at + REACH + 1] if other.name != name]


def _best(found: list[Dependency | None], least: float) -> list[Dependency]:
    strong = [one for one in found if one and one.strength >= least and one.lift >= least - 0.15]
    return sorted(strong, key=lambda one: 1 / math.sqrt(one.repeats) - one.lift)[:_KEYS_KEPT]
