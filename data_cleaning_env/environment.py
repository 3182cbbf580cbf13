"""The environment in process, as an OpenEnv `Environment`."""

from collections.abc import Mapping
from typing import Any

import orjson
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import EnvironmentMetadata

from data_cleaning_env import splits
from data_cleaning_env.catalog import METADATA
from data_cleaning_env.episode import NO_EPISODE, Episode
from data_cleaning_env.errors import Conflict
from data_cleaning_env.grading import Grade
from data_cleaning_env.models import DataCleaningAction, DataCleaningObservation, DataCleaningState
from data_cleaning_env.rubric import ScoreRubric
from data_cleaning_env.settings import Settings
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.wire import ActionFields


class DataCleaningEnvironment(Environment[DataCleaningAction, DataCleaningObservation, DataCleaningState]):
    """Malformed input raises ValueError; a step before reset or after done raises RuntimeError."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__(rubric=ScoreRubric())
        self._settings = settings or Settings.from_env()
        self._episode: Episode | None = None

    def reset(self, seed: int | None = None, episode_id: str | None = None, **kwargs: Any) -> DataCleaningObservation:
        """Start an episode. It takes the fields of `ResetRequest`."""
        request = ResetRequest.parse({"seed": seed, "episode_id": episode_id, **kwargs})
        self._episode = Episode(request, self._settings)
        self._reset_rubric()
        return DataCleaningObservation.model_validate_json(self._seen())

    def step(
        self, action: DataCleaningAction | Mapping[str, Any], timeout_s: float | None = None, **kwargs: Any
    ) -> DataCleaningObservation:
        if self._episode is None:
            raise Conflict(NO_EPISODE)
        self._episode.step(ActionFields.parse(action))
        return self._judged(action)

    @property
    def state(self) -> DataCleaningState:
        return DataCleaningState.model_validate_json(self._seen())

    def grade(self) -> Grade:
        """The score and its breakdown. This ends an episode that has a hidden clean table."""
        grade = (self._episode or Episode(ResetRequest(), self._settings)).grade()
        self._judged(None)
        return grade

    def list_splits(self) -> list[str]:
        return list(splits.SIZES)

    list_tasks = staticmethod(splits.list_tasks)
    num_tasks = staticmethod(splits.num_tasks)
    get_task = staticmethod(splits.get_task)
    get_task_range = staticmethod(splits.get_task_range)

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(**METADATA)

    def close(self) -> None:
        self._episode = None

    def _judged(self, action: Any) -> DataCleaningObservation:
        observation = DataCleaningObservation.model_validate_json(self._seen())
        self._apply_rubric(action, observation)
        return observation

    def _seen(self) -> bytes:
        # Going through JSON gives the caller a private copy, equal to what a server would send.
        return orjson.dumps(self._episode.observe() if self._episode else {"error": NO_EPISODE})
