"""The order of the repairs."""

from data_cleaning_env.agents.rules.draft import Doubt, Draft
from data_cleaning_env.table import Table


def plan(table: Table, drop_rows: bool) -> Draft:
    draft = Draft(table)
    for name in table.names:
        draft.do("replace", name, pattern=r"^\s+|\s+$")
    if copies := draft.table.duplicates:
        if drop_rows:
            draft.do("delete_rows", rows=[draft.table.row_ids[at] for at in copies])
        else:
            examples = tuple(f"row {draft.table.row_ids[at]}" for at in copies[:3])
            draft.doubts.append(Doubt("", "repeats an earlier row", len(copies), examples))
    return draft
