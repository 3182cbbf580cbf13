"""The OpenEnv types of this environment."""

from openenv.core.env_server.types import Action, Observation, State
from pydantic import ConfigDict

from data_cleaning_env.wire import ActionFields, ColumnInfo, Issue, ObservationFields

__all__ = ["ColumnInfo", "DataCleaningAction", "DataCleaningObservation", "DataCleaningState", "Issue"]


class DataCleaningAction(ActionFields, Action):
    """One operation on the table."""


class DataCleaningObservation(ObservationFields, Observation):
    """What the agent sees after a reset or a step."""

    # A client keeps working against a newer server that sends more.
    model_config = ConfigDict(extra="ignore")


class DataCleaningState(ObservationFields, State):
    """The latest observation, read without spending a step."""

    model_config = ConfigDict(title="DataCleaningState")
