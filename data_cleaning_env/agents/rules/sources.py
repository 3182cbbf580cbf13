"""Tables in which several sources report on the same things, and disagree."""

from collections import Counter

from data_cleaning_env.agents.rules.dependencies import Dependencies
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.stats import outline, outlines
from data_cleaning_env.table import Column, Table

# For one fact, each value that was reported and the sources that reported it.
Claims = dict[str, list[str]]
_MOST_SOURCES, _ROUNDS = 100, 10


def _is_ragged(column: Column) -> bool:
    """Whether the column is written in many styles, as one gathered from many places is."""
    shares = sorted(column.memo(outlines).values(), reverse=True)
    return len(shares) >= 4 and 0.5 <= shares[0] <= 0.98


def _layout(table: Table, links: Dependencies) -> tuple[Column, Column, list[Column]] | None:
    """The column that names the thing, the one that names the source, and those that hold the reports."""
    ragged = [column for column in table.columns if _is_ragged(column)]
    for key in table.columns if len(ragged) >= 2 else ():
        if not 10 <= len(key.distinct) <= len(table) / 4:
            continue
        found = [link for column in ragged if column is not key and (link := links.between(key, column))]
        # Reports are specific to their thing, so that agreement is no accident, and yet often conflict.
        reports = [link for link in found if link.chance <= 0.15]
        if sum(link.strength < 0.9 for link in reports) >= 2:
            for source in table.columns:
                if 3 <= len(source.distinct) <= min(_MOST_SOURCES, len(table) / 10):
                    once = len(set(zip(key.values, source.values, strict=True))) >= 0.99 * len(table)
                    if once:
                        return key, source, [link.column for link in reports]
    return None


def _claims(key: Column, source: Column, column: Column) -> dict[str, Claims]:
    """What each source says of each thing, in the column's usual style."""
    usual = max(column.memo(outlines).items(), key=lambda item: item[1])[0]
    proper = {text for text in column.present if outline(text) == usual}
    facts: dict[str, Claims] = {}
    for thing, who, text in zip(key.values, source.values, column.values, strict=True):
        if thing and text in proper:
            facts.setdefault(thing, {}).setdefault(text, []).append(who)
    return facts


def _settle(facts: list[Claims], asked: Counter[str]) -> list[str]:
    """The best-backed value of each fact. A source weighs more the more of its cells hold the accepted value."""
    right = Counter(who for claims in facts for backers in claims.values() for who in backers)
    winners: list[str] = []
    for _ in range(_ROUNDS):
        weight = {who: (right[who] / (times + 2)) ** 2 for who, times in asked.items()}.__getitem__
        latest = [max((sum(map(weight, backers)), text) for text, backers in claims.items())[1] for claims in facts]
        if latest == winners:
            break
        winners = latest
        right = Counter(who for claims, text in zip(facts, winners, strict=True) for who in claims[text])
    return winners


def reconcile_sources(draft: Draft) -> None:
    if not (layout := _layout(draft.table, draft.links)):
        return
    key, source, columns = layout
    facts = {
        (column.name, thing): claims for column in columns for thing, claims in _claims(key, source, column).items()
    }
    settled = dict(zip(facts, _settle(list(facts.values()), Counter(source.values * len(columns))), strict=True))
    for name in (column.name for column in columns):
        cells = {at: settled[name, thing] for at, thing in enumerate(key.values) if (name, thing) in settled}
        draft.write(name, cells, keys=[key.name])
