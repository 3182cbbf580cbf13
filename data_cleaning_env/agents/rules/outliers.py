"""Numbers far from the rest. They may be true, so they are only reported."""

from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.stats import cells_with, is_plain_numeric, span

_FAR = 4


def report_outliers(draft: Draft, name: str) -> None:
    column = draft.table[name]
    if is_plain_numeric(column) and (bulk := column.memo(span)).high > bulk.low:
        room = _FAR * (bulk.high - bulk.low)
        low, high = bulk.low - room, bulk.high + room
        far = [text for text, number in column.numbers.items() if not low <= number <= high]
        if cells_with(column, far) <= max(1, 0.03 * len(column.values)):
            far.sort(key=lambda text: -abs(column.numbers[text] - bulk.middle))
            draft.suspect(name, "outlier: far from the column's other numbers", far)
