"""Fitting a plan into the steps that are left."""

from data_cleaning_env.agents.base import Action
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.table import Table
from data_cleaning_env.table.changes import changed_cells, removed_rows


def fitted(start: Table, draft: Draft, steps: int) -> list[Action]:
    """The draft's actions if they fit. If not, one action for each column, the largest repairs first."""
    if len(draft.actions) <= steps:
        return draft.actions
    folded = Draft(start, draft.allowed)
    if removed := removed_rows(start, draft.table):
        folded.do("delete_rows", rows=removed)
    for name, _, positions in sorted(changed_cells(start, draft.table), key=lambda change: -len(change[2])):
        folded.write(name, {at: draft.table[name].values[at] for at in positions})
    return folded.actions[:steps]
