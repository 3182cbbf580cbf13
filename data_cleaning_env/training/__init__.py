"""The environment as TRL's `GRPOTrainer` takes it. Only `make_dataset` needs the `train` extra."""

from data_cleaning_env.training.dataset import make_dataset
from data_cleaning_env.training.environment import RepairTools, environment_factory

__all__ = ["RepairTools", "environment_factory", "make_dataset"]
