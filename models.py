"""The models, where OpenEnv's layout expects them."""

from data_cleaning_env.models import ColumnInfo, DataCleaningAction, DataCleaningObservation, DataCleaningState, Issue

__all__ = ["ColumnInfo", "DataCleaningAction", "DataCleaningObservation", "DataCleaningState", "Issue"]
