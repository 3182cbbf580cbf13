"""Cells that are blank or wrong where other columns determine them."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress, count, islice
from operator import itemgetter

from rapidfuzz.distance import OSA

from data_cleaning_env.agents.base import action
from data_cleaning_env.agents.rules.dependencies import Dependency, systematic
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.spelling import is_english
from data_cleaning_env.agents.rules.stats import cells_with, commonest, gaps, is_plain_numeric, sample, share, span
from data_cleaning_env.agents.rules.tidying import is_null_word
from data_cleaning_env.agents.rules.typos import likeness
from data_cleaning_env.lazy import lazy
from data_cleaning_env.table import Column

# How well a key must hold before it may overrule a cell: in a corrupt table, and in one that otherwise looks right.
_FIRM, _EXACT = 0.8, 0.97
_DOMINANT, _RIVALS = 0.4, 12


def _intruders(link: Dependency) -> set[str]:
    """Values that turn up as the odd one out under many keys, as a default or a careless paste does."""
    keys: Counter[str] = Counter()
    rows: Counter[str] = Counter()
    for group in link.split.values():
        top = max(group.values())
        for value, times in group.items():
            if times < top or top == 1:
                keys[value] += 1
                rows[value] += times
    counts = link.column.counts
    found = {value for value in keys if keys[value] >= 3 and rows[value] >= 0.3 * counts[value]}
    if not found:
        return found
    # With most values set aside, any key would seem to determine the rest.
    ordinary = [value for value, times in counts.items() if times > 1 and rows[value] < 0.3 * times]
    few = len(ordinary) >= max(4, 3 * len(found)) and cells_with(link.column, found) <= 0.5 * len(link.column.values)
    return found if few else set()


def _drifts(link: Dependency) -> bool:
    """Whether the exceptions lie next to their key's usual value, as true ones do and random ones do not."""
    column = link.column
    split = list(map(list, link.split.values()))
    if len(split) < 4 or len(column.distinct) < 12:
        return False
    order = sorted(column.distinct, key=lambda text: (column.numbers.get(text, 0), text))
    rank = {text: at for at, text in enumerate(order)}
    steps = sorted(abs(rank[other] - rank[top]) for top, *rest in split for other in rest if column.counts[other] > 2)
    return len(steps) >= 4 and steps[len(steps) // 2] <= 0.1 * len(order)


def _is_amount(column: Column) -> bool:
    return share(lambda text: column.numbers.get(text, 0) % 1, column.memo(sample)) >= 0.3


def _is_measure(column: Column) -> bool:
    """Whether the column holds numbers other than codes, which have one width of three digits or more."""
    if not column.memo(is_plain_numeric):
        return False
    width, times = commonest(map(len, cells := column.memo(sample)))
    return width < 3 or times < 0.8 * len(cells) or column.memo(_is_amount)


def _is_garbled(column: Column, value: str, meant: str) -> bool:
    """Whether the value is a rare corruption of the other rather than a value in its own right."""
    if column.counts[value] > max(2, column.counts[meant] // 4) or column.counts[value] >= column.counts[meant]:
        return False
    if is_null_word(value) or (len(value) == len(meant) == 1 and value not in column.numbers):
        return False
    real = is_english(value)
    if column.counts[value] > 3 and real and likeness(meant, value) in ("distinct", "look-alike"):
        return False
    if column.memo(is_plain_numeric):
        if value in column.numbers:
            return (
                column.counts[value] == 1
                and not column.memo(span).holds(column.numbers[value], 1)
                and len(column.distinct) < 0.3 * len(column.values)
            )
        return OSA.distance(value, meant) <= 0.8 * len(meant)
    return OSA.distance(value, meant, score_cutoff=60) <= min(60, max(1, 0.4 * len(meant)))


@dataclass
class Witness:
    """A key, with how far it can be trusted. `firmness` is its strength once the obvious noise is set aside."""

    link: Dependency
    corrupt: bool
    careful: bool

    @lazy
    def intruders(self) -> set[str]:
        return _intruders(self.link) if self.corrupt else set()

    @lazy
    def drifts(self) -> bool:
        return _drifts(self.link)

    @lazy
    def firmness(self) -> float:
        link, noise, dissent = self.link, 0, 0
        for group in link.split.values():
            sound = [value for value in group if value not in self.intruders] or list(group)
            rivals = sum(group[value] for value in sound[1:] if not _is_garbled(link.column, value, sound[0]))
            dissent += rivals
            noise += sum(group.values()) - group[sound[0]] - rivals
        repeats = link.all_repeats - noise
        return 1 - dissent / repeats if repeats >= 0.4 * link.all_repeats else link.strength

    @lazy
    def may_fill(self) -> bool:
        link = self.link
        missing = link.column.counts[""] / len(link.column.values)
        if self.corrupt:
            return missing < 0.35 and self.firmness >= (0.95 if link.chance > _DOMINANT else 0.85)
        return missing < 0.2 and self.firmness >= 0.995 and link.strength >= 0.9

    def may_respell(self, value: str, meant: str, own: int, votes: int) -> bool:
        """Whether a value that looks like a corruption of its key's usual one may be replaced by it."""
        kind = likeness(meant, value)
        if self.corrupt:
            return votes >= 2 or kind != "distinct"
        real = is_english(value)
        return votes >= 3 and own == 1 and self.link.strength >= 0.9 and kind in ("clear", "likely") and not real

    def may_overrule(self, value: str, meant: str, own: int, votes: int, loyal: bool) -> bool:
        """Whether a believable value may be replaced by its key's usual one."""
        link, column = self.link, self.link.column
        if not self.corrupt:
            if self.careful:
                return False
            exact = link.strength >= _EXACT and link.chance <= _DOMINANT and not link.key.memo(_is_amount)
            # With no other sign of errors, a value that only this key has is as likely a new name for the same thing.
            return exact and own == 1 < column.counts[value] and votes >= 4 and loyal and not self.drifts
        # The same wrong value seldom strikes one key twice, unless there are few values to choose from.
        alone = own == 1 or 8 * own <= votes or len(column.distinct) <= 8
        # A value seen under no other key may be a sibling, as a second city is under a country.
        stray = column.counts[value] > own or value in column.numbers or loyal or votes >= 12 * own
        # Columns with one dominant value often go with another nine times in ten, and mean it.
        if link.chance > _DOMINANT:
            # A given name nearly settles a person's sex, and its few rows cannot show an exception to be wrong.
            if votes < 6 and not loyal:
                return False
            needed = max(_EXACT, 1 - 0.12 * (1 - link.chance))
        else:
            needed = (0.88 if votes >= 4 else 0.93) - 0.04 * loyal
        trusted = self.firmness >= needed and (meant not in self.intruders or votes >= 3)
        return alone and stray and trusted and not self.drifts


class Verdicts:
    """What a column's keys say about its cells."""

    def __init__(self, draft: Draft, name: str) -> None:
        self.table, self.links, self.column = draft.table, draft.links, draft.table[name]
        keys = draft.links.keys_of(draft.table, name, 0.5 if draft.is_corrupt else _FIRM)
        # An amount, such as a total, often goes with one value by coincidence.
        keys = [link for link in keys if link.strength >= 0.93 or not link.key.memo(_is_amount)]
        witnesses = [Witness(link, draft.is_corrupt, draft.careful) for link in keys]
        best = max(
            (witness.firmness for witness in witnesses if 2 * witness.link.all_repeats >= len(self.table)), default=0
        )
        self.witnesses = [witness for witness in witnesses if witness.firmness >= max(_FIRM, best - 0.05)]
        self._followers: dict[str, list[Dependency]] = {}

    def suspects(self) -> list[int]:
        found: set[int] = set()
        if any(witness.may_fill for witness in self.witnesses):
            blanks = self.column.memo(gaps)
            # Gaps that follow another column's value mean "does not apply".
            found.update(blanks if len(systematic(self.table, self.column, blanks)) < 0.3 * len(blanks) else ())
        for witness in self.witnesses:
            odd = {
                (key, value)
                for key, group in witness.link.split.items()
                for value, times in group.items()
                if times == 1 or times < max(group.values()) or value in witness.intruders
            }
            pairs = zip(witness.link.key.values, self.column.values, strict=True)
            found.update(compress(count(), map(odd.__contains__, pairs)) if odd else ())
        return sorted(found)

    def _loyalty(self, link: Dependency, at: int) -> int:
        """Whether the row's other cells fit its key (above 0) or clash with it. Two errors in a row are rare."""
        name = link.key.name
        if name not in self._followers:
            followers = self.links.followers_of(self.table, name, 0.7)
            self._followers[name] = [other for other in followers if other.column.name != self.column.name]
        answers = [other.agrees(at) for other in self._followers[name]]
        return answers.count(True) - 2 * answers.count(False)

    def _proposal(self, witness: Witness, at: int) -> tuple[str, bool] | None:
        """The value that the key's other rows give this cell, and whether that is enough to write it."""
        column, link, intruders = self.column, witness.link, witness.intruders
        value, group = column.values[at], link.group(link.key.values[at])
        others = list(islice(filter(value.__ne__, group), _RIVALS))
        if not others:
            return None
        others = [other for other in others if other not in intruders] or others
        meant, own = others[0], group.get(value, 0)
        votes, runner_up = group[meant], group[others[1]] if len(others) > 1 else 0
        if votes <= runner_up or (loyalty := self._loyalty(link, at)) < 0:
            return None
        if not value:
            return meant, witness.may_fill and votes >= 2 * runner_up
        if len(column.distinct) > 0.6 * len(self.table) and likeness(meant, value) == "distinct":
            return None  # two records may be alike in all but their identifiers
        if votes >= own and _is_garbled(column, value, meant):
            return meant, witness.may_respell(value, meant, own, votes)
        if not loyalty and link.key.memo(_is_measure):
            # A count or a size is as likely to be the wrong cell, and no other cell says that it is right.
            return (meant, False) if votes >= 2 * own else None
        if value in intruders and meant not in intruders and witness.firmness >= 0.9 and 2 * votes >= own:
            return meant, True
        return (meant, witness.may_overrule(value, meant, own, votes, loyalty > 0)) if votes >= 2 * own else None

    def verdict(self, at: int) -> tuple[str, bool, Witness] | None:
        value, proposals = self.column.values[at], []
        for witness in self.witnesses:
            if found := self._proposal(witness, at):
                if not value and found[1] and witness.link.key.values[at] not in witness.link.split:
                    return *found, witness
                proposals.append((*found, witness))
        if not proposals:
            return None
        meant, _, chosen = best = max(proposals, key=itemgetter(1))
        # Another key that holds as well and bears the cell out shows that the first key is the odd one.
        for other in self.witnesses:
            vouches = other.firmness >= chosen.firmness - 0.05 and value not in other.intruders
            if vouches and other.link.agrees(at) and self._loyalty(other.link, at) >= 0:
                return None
        rivals = sum(sure and text != meant for text, sure, _ in proposals)
        return best if rivals < sum(text == meant for text, _, _ in proposals) else None


def follow_keys(draft: Draft, name: str, report: bool = False) -> None:
    verdicts = Verdicts(draft, name)
    column = verdicts.column
    repairs: dict[str, dict[int, str]] = {}
    doubtful: dict[str, list[int]] = {}
    for at in verdicts.suspects():
        if found := verdicts.verdict(at):
            meant, sure, witness = found
            if sure:
                repairs.setdefault(witness.link.key.name, {})[at] = meant
            elif column.values[at] and witness.link.strength >= 0.9:
                doubtful.setdefault(witness.link.key.name, []).append(at)
    for key, proposed in repairs.items():
        filled = [at for at in proposed if column.values[at]]
        kept = systematic(draft.table, column, filled)
        # Only these very values are overruled, since a key may vary for good reason in another file.
        draft.write(name, {at: proposed[at] for at in filled if at not in kept}, keys=[key])
        blanks = {at: text for at, text in proposed.items() if not column.values[at]}
        draft.write(name, blanks, action("fill_from_key", keys=[key]), keys=[key])
    for key, positions in doubtful.items() if report else ():
        draft.doubt_rows(name, f"differs from the other rows with the same {key}", positions)
