"""A repair whose new text depends on two cells of the row."""

from pydantic import Field

from data_cleaning_env.operations.registry import operation
from data_cleaning_env.operations.rewriting import written
from data_cleaning_env.operations.selection import FilteredColumn, Text
from data_cleaning_env.table import Table
from data_cleaning_env.table.table import pick


class MapByKey(FilteredColumn):
    key: str = Field(description="The column whose value chooses the mapping.")
    mapping: dict[str, dict[str, Text]] = Field(description="For each value of the key, old values with new ones.")


@operation("repair")
def map_by_key(table: Table, params: MapByKey) -> Table:
    """Replace whole values, with a mapping of its own for each value of a key column."""
    column, positions = table[params.column], params.positions(table)
    texts = {(key, old): new for key, mapping in params.mapping.items() for old, new in mapping.items()}
    pairs = zip(pick(table[params.key].values, positions), pick(column.values, positions), strict=True)
    return table.with_columns(written(column, positions, pairs, texts))
