"""Comparing a table with its hidden clean copy."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from data_cleaning_env.lazy import lazy
from data_cleaning_env.table import Table
from data_cleaning_env.table.changes import differing
from data_cleaning_env.table.table import picker

WRONG_CELL, CLEAN_CELL, LOST_ROW, SURPLUS_ROW = "wrong_cell", "clean_cell", "lost_row", "surplus_row"


class Fault(NamedTuple):
    """One error. A surplus row has no column, and a cell of a lost row has no text."""

    row_id: int | None
    column: str | None
    text: str | None


# Keyed by (row of the clean table, column) for a cell, so that it is one error whichever copy of the row stays.
# A surplus copy is (row of the clean table, its rank), and a junk row is (None, its row id).
Key = tuple[int | None, str | int]
Faults = dict[Key, Fault]


class Outcome(NamedTuple):
    verdict: str  # fixed, missed or damaged
    kind: str
    fault: Fault
    expected: str | None


@dataclass(frozen=True)
class Truth:
    """`source` gives, for each row of `dirty`, its position in `clean`, or None for a junk row.

    `kinds` labels errors by (row id, column), with column None for a surplus row. It may also label a
    correct cell, to name the trap that catches an agent who damages it. `canonical` loosens the comparison.
    """

    dirty: Table
    clean: Table
    source: Sequence[int | None]
    kinds: Mapping[tuple[int, str | None], str] = field(default_factory=dict)
    canonical: Callable[[str], str] | None = None

    @lazy
    def at_start(self) -> Faults:
        return self.faults(self.dirty)

    def faults(self, table: Table) -> Faults:
        ids, same = table.row_ids, self.canonical
        sources = [self.source[row_id - 1] for row_id in ids]
        aligned = picker([source or 0 for source in sources])
        wrong: dict[int, list[str]] = defaultdict(list)
        for name, column in self.clean.by_name.items():
            values, expected = table.by_name[name].values, aligned(column.values)
            for at in differing(values, expected) if values != expected else ():
                if same is None or same(values[at]) != same(expected[at]):
                    wrong[at].append(name)

        faults: Faults = {}
        best: dict[int, int] = {}
        copies: Counter[int] = Counter()
        for at, source in enumerate(sources):
            if source is None:
                faults[None, ids[at]] = Fault(ids[at], None, None)
            elif (rival := best.setdefault(source, at)) != at:
                # Either copy may stay, so the one with fewer errors counts as the record.
                keep, spare = (at, rival) if len(wrong.get(at, ())) < len(wrong.get(rival, ())) else (rival, at)
                best[source] = keep
                copies[source] += 1
                faults[source, copies[source]] = Fault(ids[spare], None, None)
        for at, names in sorted(wrong.items()):
            if (source := sources[at]) is not None and best[source] == at:
                for name in names:
                    faults[source, name] = Fault(ids[at], name, table.by_name[name].values[at])
        if len(best) < len(self.clean):
            first_ids = {source: at + 1 for at, source in reversed(list(enumerate(self.source)))}
            for lost in range(len(self.clean)):
                if lost not in best:
                    faults.update({(lost, name): Fault(first_ids.get(lost), name, None) for name in self.clean.by_name})
        return faults

    def net_repair(self, now: Faults) -> float:
        if not self.at_start:
            return -1.0 if now else 1.0
        return max(-1.0, (len(self.at_start) - len(now)) / len(self.at_start))

    @lazy
    def _kinds_at_start(self) -> dict[Key, str]:
        return {
            key: self._kind(fault, WRONG_CELL if fault.column else SURPLUS_ROW) for key, fault in self.at_start.items()
        }

    def _kind(self, fault: Fault, default: str) -> str:
        return self.kinds.get((fault.row_id or 0, fault.column), default)

    def _verdicts(self, now: Faults) -> Iterator[tuple[Key, str, str]]:
        for key, kind in self._kinds_at_start.items():
            yield key, "missed" if key in now else "fixed", kind
        for key, fault in now.items():
            if key not in self.at_start:
                yield key, "damaged", LOST_ROW if fault.text is None else self._kind(fault, CLEAN_CELL)

    def outcomes(self, now: Faults) -> list[Outcome]:
        """What became of each error, and each new one."""
        found = []
        for key, verdict, kind in self._verdicts(now):
            fault, record = now.get(key) or self.at_start[key], key[0]
            expected = self.clean[fault.column].values[record] if fault.column and record is not None else None
            found.append(Outcome(verdict, kind, fault, expected))
        return found

    def breakdown(self, now: Faults) -> dict[str, Any]:
        start = self.at_start
        by_kind: dict[str, dict[str, int]] = defaultdict(lambda: {"fixed": 0, "missed": 0, "damaged": 0})
        for _, verdict, kind in self._verdicts(now):
            by_kind[kind][verdict] += 1
        fixed = sum([counts["fixed"] for counts in by_kind.values()])
        # A wrong cell that became another wrong value was changed without being repaired.
        botched = sum(key not in start or fault.text != start[key].text for key, fault in now.items())
        precision = fixed / (fixed + botched) if fixed else 0.0
        recall = fixed / len(start) if fixed else 0.0
        return {
            "precision": precision,
            "recall": recall,
            "f1": 2 * precision * recall / (precision + recall) if fixed else 0.0,
            "net_repair": self.net_repair(now),
            "errors_at_reset": len(start),
            "errors_now": len(now),
            "fixed": fixed,
            "missed": len(start) - fixed,
            "damaged": len(now) - len(start) + fixed,
            "kinds": dict(sorted(by_kind.items())),
        }
