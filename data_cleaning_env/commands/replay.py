"""`data-cleaning replay`: apply a recipe to a file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from data_cleaning_env.cleaning import files
from data_cleaning_env.cleaning.summary import describe_changes, describe_reading, describe_writing
from data_cleaning_env.errors import counted, listing
from data_cleaning_env.recipes import Recipe
from data_cleaning_env.table import Column, Table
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
    files.say("\n".join(lines))
    return 0
