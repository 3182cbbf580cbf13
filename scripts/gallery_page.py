"""Print docs/gallery.md from the generator: `python scripts/gallery_page.py > docs/gallery.md`."""

from itertools import count, islice

from data_cleaning_env.tasks.generated.domains import SPLITS
from data_cleaning_env.tasks.generated.levels import LEVELS
from data_cleaning_env.tasks.generated.puzzle import generate

ERRORS = {
    "blank": "A gap that a key, a formula, a rule or a duplicate row can fill.",
    "disguised_null": "A placeholder, for a true gap or for a value that can be worked out.",
    "case": "Wrong letter case.",
    "spacing": "Stray spaces.",
    "typo": "One letter dropped, doubled or exchanged.",
    "number_format": "Symbols, grouping, a decimal comma or the wrong number of decimals.",
    "date_format": "Another spelling of the date.",
    "exact_duplicate": "A row that repeats another.",
    "synonym": "A synonym or abbreviation of an allowed value.",
    "name_order": "Given and family name the wrong way round.",
    "garbled": "UTF-8 read as Windows-1252.",
    "lost_zeros": "A code that lost its leading zeros.",
    "mixed_units": "A value in another unit, with its symbol.",
    "scale_slip": "A bare value in a smaller unit, above the range that the brief gives.",
    "broken_dependency": "A value that belongs to another key.",
    "broken_arithmetic": "A result that its inputs do not give.",
    "broken_rule": "A plausible value that a business rule forbids.",
    "swapped_fields": "Two cells of a row exchanged.",
    "merged_fields": "Two values in one cell, and the other cell empty.",
    "fuzzy_duplicate": "A record entered again, with other spelling and a gap.",
    "junk_row": "A repeated header, an empty row, an export note or a test entry.",
    "day_month_order": "A slashed date whose order only the other dates of its source show.",
    "outdated_rule": "Old prices or limits that the table follows consistently, against the brief.",
    "ignored_exception": "A charge that the brief waives, on most of the rows that qualify.",
}
TRAPS = {
    "true_outlier": "Far from the other values, but right.",
    "lookalike": "Equal to the record before it in all but its id. Deleting it counts as `lost_row`.",
    "leading_zeros": "A code that is not a number.",
    "country_na": "Namibia, not a missing value.",
    "true_gap": "Unknown or not applicable, so it must stay empty.",
    "unusual_name": "A name that title case would break.",
}


def cell(text):
    return "`" + text.replace(" ", "␣") + "`" if text != " ".join(text.split()) else f"`{text}`" if text else ""


def grid(header, rows):
    return ["| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows)]


def row_text(table, row_id):
    return f"`{' ¦ '.join(column.values[row_id - 1] for column in table.columns)}`"


def errors():
    found = {}
    for level in LEVELS:
        for seed in range(8):
            truth = generate(level, "test", seed, min(level.rows, 200)).truth
            for outcome in truth.outcomes(truth.at_start):
                row_id, column, text = outcome.fault
                if column:
                    sample = [f"`{column}`", cell(text) or "(blank)", cell(outcome.expected) or "(blank)"]
                else:
                    sample = ["", row_text(truth.dirty, row_id), "(no such row)"]
                found.setdefault(outcome.kind, [level.difficulty, *sample])
    rows = [[f"`{kind}`", meaning, *found[kind]] for kind, meaning in ERRORS.items()]
    return grid(["kind", "meaning", "from", "column", "dirty", "clean"], rows)


def traps():
    found = {}
    for seed in range(8):
        truth = generate(LEVELS[1], "test", seed, 200).truth
        for (row_id, column), kind in truth.kinds.items():
            if kind in TRAPS:
                found.setdefault(kind, [f"`{column}`", cell(truth.dirty[column].values[row_id - 1]) or "(blank)"])
    rows = [[f"`{kind}`", meaning, *found[kind]] for kind, meaning in TRAPS.items()]
    return grid(["trap", "meaning", "column", "value"], rows)


def sample(domain, level):
    seed = next(seed for seed in count() if generate(level, "test", seed, 20).domain == domain.name)
    puzzle = generate(level, "test", seed, level.rows)
    table, held_out = puzzle.truth.dirty, "" if domain in SPLITS["train"] else " (test split only)"
    return [
        f"### {domain.name}{held_out}\n",
        f'`{{"task": "{level.task_id}", "split": "test", "seed": {seed}}}`\n',
        *grid(table.names, [list(map(cell, row)) for row in islice(table.rows(), 5)]),
        f"\n```text\n{puzzle.brief}\n```\n",
    ]


def page():
    lines = [
        "# Gallery of generated tables\n",
        "<!-- Made by scripts/gallery_page.py. -->\n",
        "Samples from the [generated tasks](generated-tasks.md).\n",
        "## Errors\n",
        "`from` is the first level that has the error. `␣` marks the spaces of a badly spaced cell.\n",
        *errors(),
        "\n## Traps\n",
        "These cells are right. Changing one counts as damage under the trap's name.\n",
        *traps(),
        "\n## Domains\n",
        "The first rows and the brief of one table from each domain.\n",
    ]
    for at, domain in enumerate(SPLITS["test"]):
        lines += sample(domain, LEVELS[at % len(LEVELS)])
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
