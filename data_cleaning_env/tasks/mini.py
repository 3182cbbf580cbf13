"""easy, medium and hard: tables small enough to read whole."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Literal

from data_cleaning_env.grading.mini import MiniReferee
from data_cleaning_env.table import Column, Dtype, Table
from data_cleaning_env.tasks.classic import CITIES, FIRST_NAMES, seeded_start
from data_cleaning_env.tasks.task import Task

_PRODUCTS = {
    "Office": ("Desk Lamp", "Stapler", "Notebook", "Wall Clock", "Paper Tray"),
    "Kitchen": ("Kettle", "Bread Knife", "Toaster", "Salad Bowl", "Whisk"),
    "Garden": ("Watering Can", "Trowel", "Seed Tray", "Hose", "Rake"),
}


def _table(dtypes: dict[str, Dtype], rows: list[list[str]], random: Random) -> Table:
    random.shuffle(rows)
    return Table(Column(name, tuple(row[at] for row in rows), dtype) for at, (name, dtype) in enumerate(dtypes.items()))


def _people(count: int, random: Random) -> list[list[str]]:
    ages = random.sample(range(21, 66), count)
    names = random.sample(FIRST_NAMES, count)
    return [[name, str(age), random.choice(CITIES)] for name, age in zip(names, ages, strict=True)]


def _easy(random: Random) -> Table:
    rows = _people(5, random)
    rows[0][0] = rows[1][1] = rows[2][1] = ""
    return _table({"name": "str", "age": "float", "city": "str"}, rows, random)


def _medium(random: Random) -> Table:
    rows = _people(6, random)
    rows[0][1] += " years"
    rows[1][1] = f"age {rows[1][1]}"
    return _table({"name": "str", "age": "mixed", "city": "str"}, rows + rows[2:4], random)


def _hard(random: Random) -> Table:
    stock = random.sample([(product, shelf) for shelf, products in _PRODUCTS.items() for product in products], 12)
    rows = [[*item, f"{random.randrange(300, 20_000) / 100}", str(random.randrange(1, 60))] for item in stock]
    rows[0][3] = rows[1][3] = ""
    rows[2][2], rows[3][2] = str(-random.randrange(50)), str(random.randrange(500, 10_000))
    rows[4][0], rows[5][0], rows[6][1] = rows[4][0].lower(), f" {rows[5][0]} ", rows[6][1].upper()
    return _table(
        {"product": "str", "category": "str", "price": "float", "quantity": "float"}, rows + rows[7:9], random
    )


def _task(
    level: Literal["easy", "medium", "hard"],
    steps: int,
    description: str,
    build: Callable[[Random], Table],
    checks: tuple[str, ...],
    operations: tuple[str, ...],
) -> Task:
    start = seeded_start(build, partial(MiniReferee, checks=checks), description)
    return Task(level, "classic", level, description, steps, operations, "faults_resolved", start)


TASKS = (
    _task(
        "easy",
        10,
        "Resolve the 3 missing names and ages in a 5-row table.",
        _easy,
        ("missing",),
        ("impute_mean", "impute_mode", "drop_missing_rows"),
    ),
    _task(
        "medium",
        15,
        "Remove 2 duplicate rows and turn 2 ages written as text into numbers.",
        _medium,
        ("duplicates", "types"),
        ("remove_duplicates", "fix_type_errors", "drop_missing_rows"),
    ),
    _task(
        "hard",
        25,
        "Fill missing quantities, remove duplicates and impossible prices, and tidy the text.",
        _hard,
        ("missing", "duplicates", "outliers", "text"),
        ("fill_quantity_mean", "remove_duplicates", "remove_outliers", "normalize_text"),
    ),
)
