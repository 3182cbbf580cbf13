"""What the six classic tasks share: a seeded table, kept for the next episode on the same seed."""

from collections.abc import Callable
from functools import lru_cache
from random import Random

from data_cleaning_env.grading import Referee
from data_cleaning_env.settings import Settings
from data_cleaning_env.table import Table
from data_cleaning_env.tasks.request import ResetRequest
from data_cleaning_env.tasks.task import Setup

DEFAULT_SEED = 42
FIRST_NAMES = "Ada Ben Cleo Dev Elif Femi Gus Hana Ivan Jade Kofi Lena Mateo Noor Omar Pia Ravi Sara Tomas Yuki".split()  # noqa: SIM905
CITIES = ("Austin", "Boston", "Chicago", "Denver", "New York", "Seattle")


def seeded_start(
    build: Callable[[Random], Table], referee: Callable[[Table], Referee], brief: str
) -> Callable[[ResetRequest, Settings], Setup]:
    @lru_cache(maxsize=128)
    def table(seed: int, limits: Settings) -> Table:
        return build(Random(seed)).within(limits)

    def start(request: ResetRequest, limits: Settings) -> Setup:
        seed = DEFAULT_SEED if request.seed is None else request.seed
        return Setup(referee(table(seed, limits)), brief, {"seed": seed})

    return start
