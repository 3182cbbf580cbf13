"""The clients, where OpenEnv's layout expects them."""

from data_cleaning_env.client import DataCleaningEnv, DataCleaningHttpClient

__all__ = ["DataCleaningEnv", "DataCleaningHttpClient"]
