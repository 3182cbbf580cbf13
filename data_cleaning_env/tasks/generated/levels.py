"""The three levels: their size, their budget and their mix of errors."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from data_cleaning_env.tasks.generated.corruptions import formats, habits, layout, rows, spelling, values
from data_cleaning_env.tasks.generated.dice import Dice
from data_cleaning_env.tasks.generated.draft import Draft

Corruption = Callable[[Draft, int], None]


class Level(NamedTuple):
    tier: int
    difficulty: Literal["easy", "medium", "hard"]
    rows: int
    max_steps: int
    # The chance that a table has each kind of error open to it.
    variety: float
    description: str

    @property
    def task_id(self) -> str:
        return f"repair_{self.difficulty}"


LEVELS = (
    Level(0, "easy", 40, 30, 0.8, "Repair a small table whose errors show in the data alone. Its issues are listed."),
    Level(1, "medium", 200, 60, 0.7, "Repair a table by its brief: units, synonyms, dependencies and arithmetic."),
    Level(2, "hard", 1000, 100, 0.9, "Repair a large table whose errors interact and whose majority can be wrong."),
)

# Errors per 100 rows on easy, medium and hard. They are applied in this order: values are destroyed before text is
# restyled, and rows are copied last. An error that takes a whole class of rows ignores its count.
_MIX: dict[Corruption, tuple[float, float, float]] = {
    values.outdated_tariff: (0, 0, 1),
    values.ignored_exception: (0, 0, 1),
    values.outdated_bands: (0, 0, 1),
    values.blank_operand: (0, 3, 5),
    values.blank: (9, 5, 5),
    values.disguised_null: (8, 5, 4),
    values.broken_dependency: (0, 4, 4),
    values.broken_rule: (0, 5, 5),
    values.broken_arithmetic: (0, 4, 4),
    formats.day_month_order: (0, 0, 1),
    habits.wrong_majority: (0, 0, 52),
    formats.scale_slip: (0, 4, 6),
    formats.mixed_units: (0, 6, 9),
    formats.number_format: (10, 5, 4),
    formats.date_format: (10, 5, 4),
    formats.lost_zeros: (0, 3, 3),
    spelling.synonym: (0, 8, 14),
    spelling.name_order: (0, 3, 3),
    spelling.typo: (8, 4, 3),
    spelling.case: (10, 5, 4),
    spelling.garbled: (0, 3, 3),
    spelling.spacing: (9, 4, 3),
    layout.swapped_fields: (0, 4, 4),
    layout.merged_fields: (0, 4, 4),
    rows.exact_duplicate: (5, 2, 1.5),
    rows.fuzzy_duplicate: (0, 2, 2.5),
    rows.junk_row: (0, 1.5, 1),
}
ADDS_ROWS = (rows.exact_duplicate, rows.fuzzy_duplicate, rows.junk_row)
# Every table has errors, and every hard one needs its brief.
_CERTAIN = (spelling.case, habits.wrong_majority)


def draw_mix(level: Level, size: int, dice: Dice) -> dict[Corruption, int]:
    """Which errors one table gets, and how many of each."""
    mix = {}
    for corruption, rates in _MIX.items():
        if (rate := rates[level.tier]) and (corruption in _CERTAIN or dice.chance(level.variety)):
            percent = dice.between(100, 110) if corruption is habits.wrong_majority else dice.between(60, 140)
            mix[corruption] = max(1, round(size * rate * percent / 10_000))
    return mix
