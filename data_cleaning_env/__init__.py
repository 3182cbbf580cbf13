"""An OpenEnv environment in which an agent cleans a dirty table step by step and is graded."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from data_cleaning_env.client import DataCleaningEnv, DataCleaningHttpClient
    from data_cleaning_env.environment import DataCleaningEnvironment
    from data_cleaning_env.models import DataCleaningAction, DataCleaningObservation, DataCleaningState

__version__ = "1.0.0"
ENV_NAME = "data_cleaning_env"

__all__ = [
    "DataCleaningAction",
    "DataCleaningEnv",
    "DataCleaningEnvironment",
    "DataCleaningHttpClient",
    "DataCleaningObservation",
    "DataCleaningState",
]

_HOMES = {"DataCleaningEnv": "client", "DataCleaningHttpClient": "client", "DataCleaningEnvironment": "environment"}


def __getattr__(name: str) -> Any:
    # Importing OpenEnv takes seconds, and neither the server nor the command line needs it.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'models')}"), name)
