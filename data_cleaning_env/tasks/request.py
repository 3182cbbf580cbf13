"""What a client may choose at reset."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from data_cleaning_env.errors import BadRequest, explain

Split = Literal["train", "validation", "test"]
MAX_SEED = 2**63 - 1


class ResetRequest(BaseModel):
    """Starts an episode. Every field is optional; one that the task does not take is refused."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        strict=True,
        json_schema_extra={"examples": [{"task": "full_pipeline", "seed": 7}, {"task": "easy"}, {}]},
    )

    task: str | None = Field(
        None,
        validation_alias=AliasChoices("task", "task_name", "task_id"),
        description="An id from /tasks; basic_cleaning by default. Also spelled task_name or task_id.",
    )
    seed: int | None = Field(None, ge=0, le=MAX_SEED, description="Picks the table.")
    episode_id: str | None = Field(None, min_length=1, max_length=255, description="A name for the episode.")
    split: Split | None = Field(None, description="Generated tasks: the pool of tables.")
    index: int | None = Field(None, ge=0, le=MAX_SEED, description="Generated tasks: a position in the split.")
    rows: int | None = Field(None, ge=20, le=100_000, description="Generated tasks: the size of the table.")
    reward: Literal["final", "dense"] | None = Field(
        None, description="Tasks that end with submit: pay at the end (the default) or at each step."
    )
    csv: str | None = Field(None, description="custom: the text of the dirty table.")
    clean_csv: str | None = Field(None, description="custom: the text of its clean copy, to grade against.")
    brief: str | None = Field(None, max_length=2000, description="custom: instructions for the agent.")

    @classmethod
    def parse(cls, fields: Mapping[str, Any]) -> "ResetRequest":
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise BadRequest(explain(error, cls)) from None
