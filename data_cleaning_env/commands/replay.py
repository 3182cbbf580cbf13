"""`data-cleaning replay`: apply a recipe to a file."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from data_cleaning_env.cleaning import files
from data_cleaning_env.cleaning.summary import counted, describe_changes, describe_reading, describe_writing
from data_cleaning_env.recipes import Recipe


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "recipe", metavar="R.json", type=Path, help="a recipe saved by `clean --recipe` or the web page"
    )
    files.add_file_arguments(parser)
    parser.add_argument(
        "--skip-row-steps", action="store_true", help="leave out the steps tied to rows of the recipe's own file"
    )


@files.rare_collections()
def run(args: Namespace) -> int:
    files.check_destinations([args.file, args.recipe], args.output)
    recipe, progress = Recipe.loads(args.recipe.read_bytes()), files.Progress()
    if args.skip_row_steps and (tied := set(recipe.tied_steps)):
        recipe = replace(recipe, steps=[step for number, step in enumerate(recipe.steps, 1) if number not in tied])
        files.say(f"Left out {counted(len(tied), 'step')} tied to particular rows.")
    document = files.load(args, progress)
    files.say("\n".join(describe_reading(document)))
    cleaned = document
    for number, table in enumerate(recipe.run(document.table), 1):
        cleaned = replace(document, table=table)
        progress.tick(f"Step {number} of {len(recipe.steps)}")
    files.save(cleaned, args, progress)
    lines = [*describe_changes(document.table, cleaned.table), *describe_writing(cleaned, files.output_format(args))]
    files.say("\n".join(lines))
    return 0
