"""basic_cleaning, moderate_cleaning and full_pipeline: staff tables whose issues are listed."""

from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Literal

from data_cleaning_env.grading.employee import EmployeeReferee
from data_cleaning_env.grading.issues import Expectations
from data_cleaning_env.operations import EMPLOYEE
from data_cleaning_env.table import Column, Dtype, Table
from data_cleaning_env.table.column import PLACEHOLDER
from data_cleaning_env.table.table import pick
from data_cleaning_env.tasks.classic import CITIES, FIRST_NAMES, seeded_start
from data_cleaning_env.tasks.task import Task

_SURNAMES = ("Adler", "Bose", "Cruz", "Diaz", "Evans", "Fox", "Gill", "Huang", "Ito", "Khan", "Lund", "Moss")
_NAMES = [f"{first} {last}" for first in FIRST_NAMES for last in _SURNAMES]
_FIELDS: dict[str, tuple[Dtype, list[str]]] = {
    "age": ("int", [str(age) for age in range(22, 63)]),
    "salary": ("int", [str(salary) for salary in range(38_000, 140_001, 500)]),
    "department": ("str", ["Engineering", "Finance", "Marketing", "Operations", "Sales"]),
    "city": ("str", list(CITIES)),
    "years_exp": ("int", [str(years) for years in range(41)]),
    "rating": ("float", [f"{tenths / 10}" for tenths in range(20, 51)]),
}
_BRIEF = (
    "Resolve every pending issue in as few steps as you can, each after the issues it depends on. "
    "An invalid action costs a step and lowers the score."
)


@dataclass(frozen=True)
class Plan:
    rows: int
    fields: tuple[str, ...]
    missing: tuple[str, ...]
    duplicates: int = 0
    as_text: tuple[str, ...] = ()
    miscased: tuple[str, ...] = ()
    features: tuple[str, ...] = ()

    def build(self, random: Random) -> Table:
        people = self.rows - self.duplicates
        cells = {"name": random.sample(_NAMES, people)}
        cells |= {name: random.choices(_FIELDS[name][1], k=people) for name in self.fields}
        if "years_exp" in cells:
            years = _FIELDS["years_exp"][1]
            cells["years_exp"] = [years[int((int(age) - 21) * random.random())] for age in cells["age"]]
        for name in self.missing:
            gap = PLACEHOLDER if name == "salary" and name in self.as_text else ""
            for at in random.sample(range(people), people // 10 + 1):
                cells[name][at] = gap
        for name in self.miscased:
            # Each stray spelling copies a cell that stays as it is, so the clash is there on every seed.
            spots = random.sample(range(people), 12)
            for at, model, recase in zip(spots[:6], spots[6:], (str.lower, str.upper) * 3, strict=True):
                cells[name][at] = recase(cells[name][model])
        order = list(range(people))
        for copied in random.sample(range(people), self.duplicates):
            order.insert(random.randrange(len(order) + 1), copied)
        typed = {name: _FIELDS[name][0] for name in self.fields if name not in self.as_text}
        return Table(Column(name, pick(values, order), typed.get(name, "str")) for name, values in cells.items())


def _task(name: str, difficulty: Literal["easy", "medium", "hard"], steps: int, description: str, plan: Plan) -> Task:
    dtypes = {field: _FIELDS[field][0] for field in plan.fields if _FIELDS[field][0] != "str"}
    referee = partial(EmployeeReferee, expected=Expectations(dtypes, plan.features))
    start = seeded_start(plan.build, referee, _BRIEF)
    return Task(name, "classic", difficulty, description, steps, EMPLOYEE, "issues_and_efficiency", start)


_BASIC = ("age", "salary", "department", "city")
TASKS = (
    _task(
        "basic_cleaning",
        "easy",
        6,
        "Fill the missing ages and salaries in 20 staff records.",
        Plan(20, _BASIC, missing=("age", "salary")),
    ),
    _task(
        "moderate_cleaning",
        "medium",
        10,
        "Fill gaps, drop duplicates and make salary a number in 50 staff records.",
        Plan(50, (*_BASIC, "years_exp"), missing=("age", "salary", "years_exp"), duplicates=3, as_text=("salary",)),
    ),
    _task(
        "full_pipeline",
        "hard",
        15,
        "Fix gaps, duplicates, types and letter case in 100 staff records, then add age_group.",
        Plan(
            100,
            (*_BASIC, "years_exp", "rating"),
            missing=("age", "salary", "years_exp", "rating"),
            duplicates=5,
            as_text=("salary", "rating"),
            miscased=("city", "department"),
            features=("age_group",),
        ),
    ),
)
