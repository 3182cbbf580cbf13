"""A ten-step recipe on a 100,000 x 20 file, from file in to file out, against pandas giving the same output."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import BIN, ROOT, Figure, run
from benchmarks.tables import RECIPE, orders
from data_cleaning_env.recipes import Recipe

ROWS, ROUNDS = 100_000, 5


def write_case(folder: str, rows: int) -> tuple[Path, Path]:
    """The paths of a recipe and of a dirty file for it."""
    recipe, dirty, text = Path(folder, "recipe.json"), Path(folder, f"{rows}.csv"), orders(rows, seed=rows)
    dirty.write_text(text)
    recipe.write_bytes(Recipe(text.partition("\n")[0].split(","), RECIPE).dumps())
    return recipe, dirty


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        recipe, dirty = write_case(folder, ROWS)
        ours, theirs, rounds = Path(folder, "ours.csv"), Path(folder, "pandas.csv"), []
        for _ in range(ROUNDS):
            ours.unlink(missing_ok=True)
            replay = run(BIN / "data-cleaning", "replay", recipe, dirty, "-o", ours)
            rounds.append(
                (replay.seconds, run(sys.executable, ROOT / "benchmarks/pandas_recipe.py", dirty, theirs).seconds)
            )
        if ours.read_bytes() != theirs.read_bytes():
            raise RuntimeError("The two outputs differ, so their times cannot be compared.")
    detail = " against ".join(f"{median(side):.2f}" for side in zip(*rounds, strict=True)) + " s"
    yield Figure("speed of replay, against pandas", median(b / a for a, b in rounds), "x", at_least=1, detail=detail)
