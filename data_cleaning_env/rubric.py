"""The score and its parts as an OpenEnv `Rubric`. It reads observations, so it works beside a client too."""

from collections.abc import Iterator
from typing import Any

from openenv.core.rubrics.base import Rubric


def _parts(observation: Any) -> Iterator[tuple[str, float]]:
    breakdown = observation.metadata.get("breakdown", {})
    yield from [(name, value) for name, value in breakdown.items() if isinstance(value, int | float)]
    for kind, counts in breakdown.get("kinds", {}).items():
        if errors := counts["fixed"] + counts["missed"]:
            yield f"recall.{kind}", counts["fixed"] / errors


class Part(Rubric):
    """One number of the breakdown."""

    def __init__(self, path: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.path = path

    def forward(self, action: Any, observation: Any) -> float:
        return float(dict(_parts(observation))[self.path])


class ScoreRubric(Rubric):
    """Gives 0 until the episode is done, and then its score.

    Each part of the breakdown becomes a child when an episode first ends with it, and `recall` has a child for each
    kind of error. A child's `last_score` is None unless the latest observation has that part.
    """

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]

    def forward(self, action: Any, observation: Any) -> float:
        self.reset()
        for path, _ in _parts(observation):
            if path not in dict(self.named_rubrics()):
                parent, _dot, name = path.rpartition(".")
                setattr(self.get_rubric(parent) if parent else self, name, Part(path))
            self.get_rubric(path)(action, observation)
        return float(observation.score or 0)

    def reset(self) -> None:
        for rubric in (self, *self.rubrics()):
            rubric.last_score = None
