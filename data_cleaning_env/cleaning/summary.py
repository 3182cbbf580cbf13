"""What happened to a file, in words."""

from collections.abc import Iterator
from itertools import islice

from data_cleaning_env.errors import counted, listing
from data_cleaning_env.table import Table
from data_cleaning_env.table.changes import changed_cells, removed_rows
from data_cleaning_env.table.display import shown
from data_cleaning_env.table.reading import Document
from data_cleaning_env.table.writing import count_formulas

_EXAMPLES = 3
_EXAMPLES_AMONG = 200
_WIDTH = 32


def cell(text: str) -> str:
    return shown(text, _WIDTH) or "(blank)"


def describe_reading(document: Document) -> Iterator[str]:
    yield f"Read {counted(len(document.table), 'row')} and {counted(len(document.table.columns), 'column')}."
    for note in document.notes:
        yield f"  {note}"


def describe_changes(before: Table, after: Table) -> Iterator[str]:
    changes = list(changed_cells(before, after))
    total = sum(len(positions) for _, _, positions in changes)
    yield f"Changed {counted(total, 'cell')}{':' if total else '.'}"
    name_width = max((len(cell(name)) for name, _, _ in changes), default=0)
    for name, old, positions in changes:
        new = after[name].values
        pairs = dict.fromkeys((old[at], new[at]) for at in positions[:_EXAMPLES_AMONG])
        examples = " | ".join(f"{cell(was)} -> {cell(now)}" for was, now in islice(pairs, _EXAMPLES))
        yield f"  {cell(name):{name_width}}  {len(positions):>{len(f'{total:,}')},}  {examples}"
    if removed := removed_rows(before, after):
        numbers = listing([str(row) for row in removed], 20)
        yield f"Removed {counted(len(removed), 'row')}, counting from the first below the header: {numbers}."


def describe_writing(document: Document, suffix: str) -> Iterator[str]:
    if suffix in (".csv", ".tsv", ".xlsx") and (formulas := count_formulas(document)):
        how = "" if suffix == ".xlsx" else ", with ' in front"
        yield f"Wrote {counted(formulas, 'cell')} that a spreadsheet would run as a formula as text{how}."
