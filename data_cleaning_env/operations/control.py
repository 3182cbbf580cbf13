"""Operations on the episode. They leave the table alone here; the episode carries them out."""

from data_cleaning_env.operations.registry import Finding, Params, operation
from data_cleaning_env.table import Table


@operation("control")
def undo(table: Table, params: Params) -> Table:
    """Take back the last change to the table."""
    return table


@operation("control")
def submit(table: Table, params: Params) -> Finding:
    """Hand in the table and end the episode."""
    return Finding("The table was submitted.", {})
