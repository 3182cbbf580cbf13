"""`data-cleaning replay`: apply a recipe to a file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse, islice
from pathlib import Path

from data_cleaning_env.cleaning import files
from data_cleaning_env.cleaning.summary import cell, describe_changes, describe_reading, describe_writing
from data_cleaning_env.errors import counted, listing
from data_cleaning_env.operations.values import ParseDates, ParseNumbers
from data_cleaning_env.recipes import Recipe, parse_step
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.dates import date_format
from data_cleaning_env.table.numbers import PLAIN
from data_cleaning_env.table.reading import Document


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "recipe", metavar="R.json", type=Path, help="a recipe saved by `clean --recipe` or the web page"
    )
    files.add_file_arguments(parser)
    parser.add_argument(
        "--skip-row-steps", action="store_true", help="leave out the steps tied to rows of the recipe's own file"
    )


def _under_names(document: Document, names: Sequence[str]) -> Document:
    """The document with the recipe's name for each column whose header differs only in case or spacing."""

    def loose(name: str) -> str:
        return "".join(name.replace("_", " ").casefold().split())

    table = document.table
    wanted = {loose(name): name for name in names if name not in table.by_name}
    renamed = {old: wanted.pop(loose(old)) for old in table.by_name if old not in names and loose(old) in wanted}
    if not renamed:
        return document
    return replace(
        document,
        table=Table([Column(renamed.get(c.name, c.name), c.values) for c in table.columns], None, table.limits),
        notes=[*document.notes, f"Headers spelled otherwise in the recipe: {listing(renamed, 10)}."],
        headings={renamed.get(old, old): document.headings.get(old, old) for old in table.by_name},
        json_styles={renamed.get(old, old): style for old, style in document.json_styles.items()},
    )


def _unread(recipe: Recipe, table: Table) -> Iterator[str]:
    """A line for each column of numbers or dates that still holds something else."""
    tests: dict[str, Callable[[str], object]] = {}
    for params in map(parse_step, recipe.steps):
        if isinstance(params, ParseNumbers | ParseDates):
            tests[params.column] = (
                date_format(params.output).fits if isinstance(params, ParseDates) else PLAIN.fullmatch
            )
    for name, fits in tests.items():
        if odd := list(filterfalse(fits, filter(None, table[name].values))):
            examples = " | ".join(map(cell, islice(dict.fromkeys(odd), 5)))
            yield f"  {cell(name)}, {counted(len(odd), 'cell')} ({examples})"


@files.rare_collections()
def run(args: Namespace) -> int:
    files.check_destinations([args.file, args.recipe], args.output)
    recipe, progress = Recipe.loads(args.recipe.read_bytes()), files.Progress()
    if args.skip_row_steps and (tied := set(recipe.tied_steps)):
        recipe = replace(recipe, steps=[step for number, step in enumerate(recipe.steps, 1) if number not in tied])
        files.say(f"Left out {counted(len(tied), 'step')} tied to particular rows.")
    document = _under_names(files.load(args, progress), recipe.columns)
    files.say("\n".join(describe_reading(document)))
    cleaned = document
    for number, table in enumerate(recipe.run(document.table), 1):
        cleaned = replace(document, table=table)
        progress.tick(f"Step {number} of {len(recipe.steps)}")
    files.save(cleaned, args, progress)
    lines = [*describe_changes(document.table, cleaned.table), *describe_writing(cleaned, files.output_format(args))]
    if left := list(_unread(recipe, cleaned.table)):
        lines += ["Left alone, in a form that the recipe does not know:", *left]
    files.say("\n".join(lines))
    return 0
