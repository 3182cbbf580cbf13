"""Cells that are blank or wrong where other columns determine them."""

from collections import Counter

from rapidfuzz.distance import OSA

from data_cleaning_env.agents.base import action
from data_cleaning_env.agents.rules.dependencies import Dependencies, Dependency, systematic
from data_cleaning_env.agents.rules.draft import Draft, among, holding
from data_cleaning_env.agents.rules.spelling import WORDS, english
from data_cleaning_env.agents.rules.stats import cells_with, is_plain_numeric, span
from data_cleaning_env.agents.rules.tidying import is_null_word
from data_cleaning_env.agents.rules.typos import likeness
from data_cleaning_env.table import Column

# How well a key must hold before it may overrule a cell: in a messy table, and in one that otherwise looks right.
_FIRM, _EXACT = 0.8, 0.97


def _intruders(link: Dependency) -> set[str]:
    """Values that turn up as the odd one out under many keys, as a default or a careless paste does."""
    keys: Counter[str] = Counter()
    rows: Counter[str] = Counter()
    for group in link.groups.values():
        if len(group) > 1:
            top = next(iter(group.values()))
            for value, times in group.items():
                if times < top or top == 1:
                    keys[value] += 1
                    rows[value] += times
    counts = link.column.counts
    found = {value for value in keys if keys[value] >= 3 and rows[value] >= 0.3 * counts[value]}
    # With most values set aside, any key would seem to determine the rest.
    ordinary = [value for value, times in counts.items() if times > 1 and value not in found]
    few = len(ordinary) >= 3 * len(found) and cells_with(link.column, found) <= 0.5 * len(link.column.values)
    return found if few else set()


def _drifts(link: Dependency) -> bool:
    """Whether the exceptions lie next to their key's usual value, as true ones do and random ones do not."""
    column = link.column
    split = [list(group) for group in link.groups.values() if len(group) > 1]
    if len(split) < 4 or len(column.distinct) < 12:
        return False
    order = sorted(column.distinct, key=lambda text: (column.numbers.get(text, 0), text))
    rank = {text: at for at, text in enumerate(order)}
    gaps = sorted(abs(rank[other] - rank[top]) for top, *rest in split for other in rest if column.counts[other] > 2)
    return len(gaps) >= 4 and gaps[len(gaps) // 2] <= 0.1 * len(order)


def _is_garbled(column: Column, value: str, meant: str) -> bool:
    """Whether the value is a rare corruption of the other rather than a value in its own right."""
    if column.counts[value] > max(2, column.counts[meant] // 4) or column.counts[value] >= column.counts[meant]:
        return False
    if is_null_word(value):
        return False
    if is_plain_numeric(column):
        if value in column.numbers:
            return (
                column.counts[value] == 1
                and not column.memo(span).holds(column.numbers[value], 1)
                and len(column.distinct) < 0.3 * len(column.values)
            )
        return OSA.distance(value, meant) <= 0.8 * len(meant)
    return OSA.distance(value, meant, score_cutoff=60) <= min(60, max(1, 0.4 * len(meant)))


class Verdicts:
    """What a column's keys say about its cells."""

    def __init__(self, draft: Draft, links: Dependencies, name: str) -> None:
        self.table, self.links, self.messy = draft.table, links, draft.is_messy
        self.column = draft.table[name]
        self.keys = links.keys_of(draft.table, name, 0.5 if self.messy else _FIRM)
        self._followers: dict[str, list[Dependency]] = {}
        self._intruders = {link.key.name: _intruders(link) if self.messy else set() for link in self.keys}
        self._drifting = {link.key.name for link in self.keys if self.messy and _drifts(link)}
        self._firmness = {link.key.name: self._without_noise(link) for link in self.keys}

    def _without_noise(self, link: Dependency) -> float:
        """The link's strength once intruders and garbled values are set aside."""
        agreeing = repeats = 0
        intruders = self._intruders[link.key.name]
        for group in link.groups.values():
            if len(group) == 1:
                agreed = repeated = sum(group.values()) - 1
            else:
                sound = [value for value in group if value not in intruders] or list(group)
                top = sound[0]
                agreed = group[top] - 1
                repeated = sum(group[value] for value in sound if not _is_garbled(self.column, value, top)) - 1
            agreeing, repeats = agreeing + agreed, repeats + repeated
        return agreeing / repeats if repeats >= 0.4 * link.repeats else link.strength

    def suspects(self) -> list[int]:
        gaps = holding(self.column, [""]) if self.keys and "" in self.column.counts else []
        # Gaps that follow another column's value mean "does not apply".
        found = set(gaps if len(systematic(self.table, self.column, gaps)) < 0.3 * len(gaps) else ())
        for link in self.keys:
            if self._firmness[link.key.name] >= _FIRM:
                split = {key: group for key, group in link.groups.items() if len(group) > 1}
                intruders = self._intruders[link.key.name]
                for at in holding(link.key, split):
                    if not link.agrees(at) or self.column.values[at] in intruders:
                        found.add(at)
        return sorted(found)

    def _loyalty(self, link: Dependency, at: int) -> int:
        """Whether the row's other cells fit its key (above 0) or clash with it. Two errors in a row are rare."""
        name = link.key.name
        if name not in self._followers:
            followers = self.links.followers_of(self.table, name, 0.7)
            self._followers[name] = [other for other in followers if other.column.name != self.column.name]
        answers = [other.agrees(at) for other in self._followers[name]]
        return answers.count(True) - 2 * answers.count(False)

    def _proposal(self, link: Dependency, at: int) -> tuple[str, bool] | None:
        """The value that the key's other rows give this cell, and whether that is enough to write it."""
        value, group = self.column.values[at], link.groups.get(link.key.values[at], {})
        firmness, intruders = self._firmness[link.key.name], self._intruders[link.key.name]
        others = [other for other in group if other != value]
        if not others or firmness < _FIRM:
            return None
        others = [other for other in others if other not in intruders] or others
        meant, own = others[0], group.get(value, 0)
        votes, runner_up = group[meant], max((group[other] for other in others[1:2]), default=0)
        if votes <= runner_up or (loyalty := self._loyalty(link, at)) < 0:
            return None
        if not value:
            gaps = self.column.counts[""] / len(self.table)
            if self.messy:
                return meant, gaps < 0.35 and firmness >= (
                    0.95 if link.chance > 0.35 else 0.85
                ) and votes >= 2 * runner_up
            return meant, gaps < 0.2 and firmness >= 0.995 and link.strength >= 0.9
        if len(self.column.distinct) > 0.6 * len(self.table) and likeness(meant, value) == "distinct":
            return None  # two records may be alike in all but their identifiers
        if votes >= own and _is_garbled(self.column, value, meant) and (votes >= 2 or self.messy):
            if self.messy and (votes >= 2 or likeness(meant, value) != "distinct"):
                return meant, True
            real = all(word.lower() in english() for word in WORDS.findall(value))
            return meant, votes >= 3 and own == 1 and link.strength >= 0.9 and not real and likeness(meant, value) in (
                "clear",
                "likely",
            )
        if value in intruders and meant not in intruders and firmness >= 0.9 and 2 * votes >= own:
            return meant, True
        if votes < 2 * own:
            return None
        if self.messy:
            # The same wrong value seldom strikes one key twice, unless there are few values to choose from.
            alone = own == 1 or 8 * own <= votes or len(self.column.distinct) <= 8
            # Columns with one dominant value often go with another nine times in ten, and mean it.
            needed = 0.97 if link.chance > 0.4 else 0.88 if votes >= 4 else 0.93
            needed -= 0.04 * (loyalty > 0 and link.chance <= 0.4)
            # A value seen under no other key may be a sibling, as a second city is under a country.
            stray = self.column.counts[value] > own or value in self.column.numbers or loyalty > 0 or votes >= 12 * own
            sure = alone and stray and firmness >= needed and link.key.name not in self._drifting
            return meant, sure and (meant not in intruders or votes >= 3)
        return meant, link.strength >= _EXACT and own == 1 and votes >= 4 and loyalty > 0

    def verdict(self, at: int) -> tuple[str, bool, Dependency] | None:
        proposals = [(*found, link) for link in self.keys if (found := self._proposal(link, at))]
        if not proposals:
            return None
        best = max(proposals, key=lambda proposal: proposal[1])
        meant, link = best[0], best[2]
        # Another key that holds as well and bears the cell out shows that the key is the odd one.
        floor = self._firmness[link.key.name] - 0.05
        for other in self.keys:
            vouches = other.agrees(at) and self.column.values[at] not in self._intruders[other.key.name]
            if vouches and self._firmness[other.key.name] >= floor and self._loyalty(other, at) >= 0:
                return None
        rivals = sum(sure and value != meant for value, sure, _ in proposals)
        return best if rivals < sum(value == meant for value, _, _ in proposals) else None


def follow_keys(draft: Draft, links: Dependencies, name: str, report: bool = False) -> None:
    verdicts = Verdicts(draft, links, name)
    column = verdicts.column
    repairs: dict[str, dict[int, str]] = {}
    doubtful: dict[str, list[int]] = {}
    for at in verdicts.suspects():
        if found := verdicts.verdict(at):
            meant, sure, link = found
            if sure:
                repairs.setdefault(link.key.name, {})[at] = meant
            elif column.values[at] and link.strength >= 0.9:
                doubtful.setdefault(link.key.name, []).append(at)
    for key, proposed in repairs.items():
        kept = systematic(draft.table, column, [at for at in proposed if column.values[at]])
        cells = {at: text for at, text in proposed.items() if at not in kept}
        labels = among(dict.fromkeys(draft.table[key].values[at] for at in cells), key)
        ways = [
            action("fill_from_key", keys=[key]),
            action("fill_from_key", keys=[key], overwrite=True),
            action("fill_from_key", keys=[key], overwrite=True, where=labels),
        ]
        draft.write(name, cells, *ways, keys=[key])
    for key, positions in doubtful.items() if report else ():
        draft.doubt_rows(name, f"differs from the other rows with the same {key}", positions)
