"""Public tables with a dirty and a clean copy, which the data-repair literature reports on."""

import html
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from data_cleaning_env.errors import BadRequest, TooLarge
from data_cleaning_env.grading.repair import TruthReferee
from data_cleaning_env.grading.truth import Truth
from data_cleaning_env.operations import GENERAL
from data_cleaning_env.settings import Settings
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.reading import Hints, read_bytes
from data_cleaning_env.tasks.request import ResetRequest
from data_cleaning_env.tasks.task import Setup, Task

DATA_DIR = "DATA_CLEANING_DATA_DIR"
FILES = ("dirty.csv", "clean.csv")
_AS_PUBLISHED = Hints(encoding="utf-8", separator=",", header_line=1)
_RULES = "Repair the wrong cells and leave the rest as they are. Every row belongs. Submit when done."
_GOVERNMENT = "Some cells have typos, stray characters or another row's value."


def data_dir() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(DATA_DIR) or user_cache_path("data-cleaning-env", appauthor=False)).expanduser()


def canonical(text: str) -> str:
    """The form in which the literature compares two cells."""
    return " ".join(html.unescape(text).split())


@lru_cache(maxsize=32)
def _load(folder: Path, limits: Settings) -> Truth:
    dirty, clean = (read_bytes((folder / f).read_bytes(), f, limits, _AS_PUBLISHED).table for f in FILES)
    if (len(dirty), len(dirty.columns)) != (len(clean), len(clean.columns)):
        raise BadRequest("The two copies differ in size.")
    # Cells align by position: several pairs spell their headers differently in the two copies.
    clean = Table(Column(name, column.values) for name, column in zip(dirty.names, clean.columns, strict=True))
    return Truth(dirty, clean, range(len(dirty)), canonical=canonical)


@dataclass(frozen=True)
class Pair:
    name: str
    upstream: str  # its folder under datasets/
    difficulty: Literal["easy", "medium", "hard"]
    max_steps: int
    subject: str
    faults: str = _GOVERNMENT

    def truth(self, limits: Settings) -> Truth:
        try:
            return _load(data_dir() / self.name, limits)
        except TooLarge:
            raise
        except (OSError, BadRequest):
            # The cause would tell a remote client where the server keeps its files.
            raise BadRequest(
                f"The data of task {self.name!r} is missing or damaged. "
                f"Run `data-cleaning fetch {self.name}` on the machine that runs the environment."
            ) from None

    def start(self, request: ResetRequest, limits: Settings) -> Setup:
        referee = TruthReferee(self.truth(limits), dense=request.reward == "dense")
        return Setup(referee, f"{self.subject} {self.faults} {_RULES}", {})


PAIRS = {
    pair.name: pair
    for pair in (
        Pair(
            "hospital",
            "Quintet/hospital",
            "medium",
            150,
            "Quality measures of US hospitals, one row for each hospital and measure.",
            "Some cells have typos. The text `empty` is how this table writes a missing value.",
        ),
        Pair(
            "beers",
            "Quintet/beers",
            "medium",
            100,
            "Canned craft beers and their breweries.",
            "Numbers should be plain, with no unit or needless zero, a missing value should be blank, "
            "and city and state each belong in their own column.",
        ),
        Pair(
            "flights",
            "Quintet/flights",
            "hard",
            100,
            "Departure and arrival times of flights, as several web sites reported them.",
            "The sites disagree and leave gaps, but each flight has one true set of times, written like 7:10 a.m.",
        ),
        Pair("sat_results", "DGov_NTR/2012_SAT_Results", "hard", 100, "SAT results of New York City schools in 2012."),
        Pair(
            "ev_stations",
            "DGov_NTR/Electric_Vehicle_Charging_Stations",
            "hard",
            120,
            "Charging stations for electric vehicles in Connecticut.",
        ),
        Pair("zip_lookup", "DGov_NTR/Zip_Code_Lookup_Table", "hard", 60, "Maryland's ZIP codes, by city and county."),
        Pair("grocery_stores", "DGov_NTR/Grocery_Stores_-_2013", "hard", 150, "Grocery stores in Chicago in 2013."),
        Pair(
            "alcohol_survey",
            "DGov_NTR/Alcohol-use.g10_2014_0731_0900",
            "hard",
            100,
            "A survey of alcohol use, by year, sex and ethnicity.",
        ),
        Pair(
            "mrsa_hospitals",
            "DGov_NTR/mrsa-in-hospitals-2013",
            "hard",
            150,
            "MRSA bloodstream infections in California's hospitals in 2013.",
        ),
    )
}

TASKS = tuple(
    Task(
        id=pair.name,
        family="public",
        difficulty=pair.difficulty,
        description=f"{pair.subject} A public benchmark: run `data-cleaning fetch {pair.name}` first.",
        max_steps=pair.max_steps,
        operations=GENERAL,
        grader="net_repair",
        start=pair.start,
        options=("reward",),
        slow_start=True,
    )
    for pair in PAIRS.values()
)
