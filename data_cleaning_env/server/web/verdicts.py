"""Where on the grid each fixed, missed and damaged error lies."""

from collections import defaultdict

from data_cleaning_env.episode import Episode
from data_cleaning_env.grading.repair import TruthReferee
from data_cleaning_env.grading.truth import Outcome

# By row id and then by column, which is None for a whole row.
Verdicts = dict[int, dict[str | None, Outcome]]


def verdicts(episode: Episode) -> Verdicts:
    """Empty until the episode is done."""
    referee = episode.referee
    if not (episode.done and isinstance(referee, TruthReferee)):
        return {}
    source, kept = referee.truth.source, set(episode.table.row_ids)
    copies: dict[int, list[int]] = defaultdict(list)
    for row_id, record in enumerate(source, 1):
        if record is not None:
            copies[record].append(row_id)
    found: Verdicts = defaultdict(dict)
    for outcome in referee.truth.outcomes(referee.faults):
        row, column = outcome.fault.row_id, outcome.fault.column
        if row is None:
            continue
        # Either copy of a duplicate may stay: a fixed cell is in the one that did, and a fixed row is one that went.
        stays = column is not None
        if outcome.verdict == "fixed" and (row in kept) != stays and (record := source[row - 1]) is not None:
            row = next((c for c in copies[record] if (c in kept) == stays and column not in found.get(c, ())), row)
        found[row][column] = outcome
    return dict(found)
