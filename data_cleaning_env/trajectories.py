"""Saved episodes: versioned JSON Lines, one episode a line, that replay to the same observations and score."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from data_cleaning_env import __version__
from data_cleaning_env.agents.base import Action, Observation
from data_cleaning_env.agents.llm.prompt import outcome
from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadRequest, Conflict, explain
from data_cleaning_env.settings import DEFAULTS, Settings
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.wire import ActionFields

FORMAT, VERSION = "data-cleaning-trajectory", 1


class Diverged(Conflict):
    """A replay did not give what was recorded."""


def digest(observation: Observation) -> str:
    """Stands for a whole observation, apart from the episode's random id."""
    text = orjson.dumps({**observation, "episode_id": None}, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(text).hexdigest()[:16]


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Step(Record):
    action: Action
    reward: float
    invalid: bool
    outcome: str = Field(description="What the step did, in words.")
    digest: str = Field(description="Of the observation after the step.")
    reply: str | None = Field(None, description="The model's whole answer.")

    @classmethod
    def of(cls, action: Action, seen: Observation, reply: str | None = None) -> "Step":
        return cls(
            action=action,
            reward=seen["reward"],
            invalid=seen["error"] is not None,
            outcome=outcome(seen),
            digest=digest(seen),
            reply=reply,
        )


class Failure(Record):
    """Why an episode has no score. `lasting` means that the next one would fail in the same way."""

    source: Literal["provider", "deadline", "environment", "agent"]
    message: str
    lasting: bool = False


class Trajectory(Record):
    format: str = FORMAT
    version: int = VERSION
    release: str = __version__
    agent: str
    model: str | None = None
    reset: dict[str, Any] = Field(description="The reset fields that give the episode's table.")
    digest: str | None = Field(None, description="Of the first observation.")
    steps: list[Step] = []
    score: float | None = None
    breakdown: dict[str, Any] = {}
    prompt_tokens: int = 0
    completion_tokens: int = 0
    rejected_options: list[str] = Field([], description="The request options that the provider did not take.")
    failure: Failure | None = None

    def line(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"


def check_version(stored: object, name: str, newest: int, what: str) -> None:
    """Refuse JSON of another format, or of a version that this release does not know."""
    if not isinstance(stored, dict) or stored.get("format") != name or type(stored.get("version")) is not int:
        raise BadRequest(f'{what} is not in this format: it needs "format": "{name}" and a version.')
    if stored["version"] > newest:
        raise BadRequest(f"{what} has version {stored['version']}; this release reads up to {newest}. Upgrade it.")


def read_trajectories(lines: Iterable[bytes | str]) -> Iterator[Trajectory]:
    """Each episode in an open file, or in any other source of lines."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                stored = orjson.loads(line)
                check_version(stored, FORMAT, VERSION, f"Line {number}")
                yield Trajectory.model_validate(stored)
            except orjson.JSONDecodeError:
                raise BadRequest(f"Line {number} is not JSON. A trajectory file has one episode a line.") from None
            except ValidationError as error:
                raise BadRequest(f"Line {number} is not a trajectory: {explain(error, Trajectory)}") from None


def replay(trajectory: Trajectory, limits: Settings = DEFAULTS, *, exact: bool = True) -> Iterator[Episode]:
    """The one episode, after the reset and again after each step.

    Raises Diverged where it differs from the record. Without `exact` only rewards, validity and the score must
    agree, so a release that rewords its observations still replays older files.
    """

    def expect(same: bool, what: str) -> None:
        if not same:
            made = "" if trajectory.release == __version__ else " It was recorded by another release."
            raise Diverged(f"The replay differs from the record in {what}.{made}")

    episode = Episode(ResetRequest.parse(trajectory.reset), limits)
    expect(not exact or trajectory.digest in (None, digest(episode.observe())), "the first observation")
    yield episode
    for number, step in enumerate(trajectory.steps, 1):
        expect(not episode.done, "the number of steps")
        episode.step(ActionFields.parse(step.action))
        expect((episode.reward, episode.error is not None) == (step.reward, step.invalid), f"step {number}'s result")
        expect(not exact or digest(episode.observe()) == step.digest, f"step {number}'s observation")
        yield episode
    if trajectory.score is not None:
        expect(episode.final is not None and episode.final.score == trajectory.score, "the score")
