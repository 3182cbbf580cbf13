"""One generated table, from its level, split, seed and size."""

from operator import attrgetter
from typing import NamedTuple

from data_cleaning_env.grading.truth import Truth
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.table import pick
from data_cleaning_env.tasks.generated.brief import write_brief
from data_cleaning_env.tasks.generated.dice import Dice
from data_cleaning_env.tasks.generated.domains import SPLITS
from data_cleaning_env.tasks.generated.draft import Cells, Draft
from data_cleaning_env.tasks.generated.labels import ColumnLabels, Labels
from data_cleaning_env.tasks.generated.levels import ADDS_ROWS, Level, draw_mix
from data_cleaning_env.tasks.generated.rules import ColumnRule, Rules
from data_cleaning_env.tasks.generated.sheet import Field, Sheet
from data_cleaning_env.tasks.request import Split

# Raise this with any change to the bytes of a table or brief. The tests pin it to their digests.
GENERATOR_VERSION = 1
_ROWS_PER_LOOKALIKE = 60


class Puzzle(NamedTuple):
    domain: str
    truth: Truth
    rules: Rules
    brief: str


def _add_lookalikes(sheet: Sheet) -> frozenset[int]:
    """Make some records equal to the one before in everything but their id."""
    count = sheet.records // _ROWS_PER_LOOKALIKE if sheet.medium else 0
    rows = sheet.dice.picks(range(1, sheet.records), count)
    for field in sheet.fields[1:]:
        for at in rows:
            field.clean[at] = field.clean[at - 1]
            if field.amounts:
                field.amounts[at] = field.amounts[at - 1]
    return frozenset(rows)


def _column_order(draft: Draft) -> list[Cells]:
    """The id, then the entered columns in any order, each followed by the columns that it completes."""
    order = draft.dice.shuffled(cells for cells in draft.all[1:] if not cells.field.relation)
    for cells in draft.all:
        if cells.field.relation:
            at = max(order.index(draft.of[field]) for field in cells.field.inputs) + 1
            while at < len(order) and order[at].field.relation:
                at += 1
            order.insert(at, cells)
    return [draft.key, *order]


def _outliers(field: Field) -> frozenset[int] | tuple[()]:
    most = field.usual_most
    return () if most is None else frozenset([at for at, amount in enumerate(field.amounts) if amount > most])


def _assemble(draft: Draft, columns: list[Cells], lookalikes: frozenset[int]) -> Truth:
    surplus = sorted(draft.surplus, key=attrgetter("before"))
    order: list[int] = []
    source: list[int | None] = []
    start = 0
    for rank, row in enumerate(surplus):
        order += *range(start, row.before), draft.records + rank
        source += *range(start, row.before), row.record
        start = row.before
    order += range(start, draft.records)
    source += range(start, draft.records)

    clean, dirty, labels = [], [], {}
    for cells in columns:
        name, at = cells.field.name, draft.all.index(cells)
        clean.append(Column(name, tuple(cells.clean)))
        dirty.append(Column(name, pick(cells.text + [row.cells[at] for row in surplus], order)))
        labels[name] = ColumnLabels(cells.form, clean[-1].values, cells.kinds, _outliers(cells.field))
    copies = {row.record: row.kind for row in surplus if row.record is not None}
    return Truth(Table(dirty), Table(clean), source, Labels(source, labels, copies, lookalikes))


def generate(level: Level, split: Split, seed: int, rows: int) -> Puzzle:
    """A dirty table of exactly `rows` rows, with its clean copy and its brief."""
    dice = Dice(f"{level.task_id}/{split}/{seed}")
    domain = dice.pick(SPLITS[split])
    mix = draw_mix(level, rows, dice)
    sheet = Sheet(dice, rows - sum(mix.get(corruption, 0) for corruption in ADDS_ROWS), level.tier)
    domain.build(sheet)
    lookalikes = _add_lookalikes(sheet)

    draft = Draft(sheet)
    columns = _column_order(draft)
    fields = [cells.field for cells in columns]
    stated = tuple(ColumnRule(field.name, field.form, field.relation, field.optional) for field in fields)
    rules = Rules(stated, fields[0].name, sheet.source.name if sheet.source else None)
    # The brief is written before any error is placed, so it cannot point to one.
    brief = write_brief(dice.pick(domain.subjects), rules, dice)
    for corruption, count in mix.items():
        corruption(draft, count)
    return Puzzle(domain.name, _assemble(draft, columns, lookalikes), rules, brief)
