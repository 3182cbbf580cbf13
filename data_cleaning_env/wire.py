"""The shapes of actions and observations. models.py joins them to OpenEnv's base classes."""

import math
from collections.abc import Mapping
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from data_cleaning_env.errors import BadRequest, TooLarge, explain
from data_cleaning_env.grading.issues import IssueType
from data_cleaning_env.table import Dtype

ACTION_EXAMPLES: list[Any] = [
    {"action_type": "fill_missing", "column": "age", "params": {"strategy": "median"}},
    {"action_type": "impute_mean"},
]


class ActionFields(BaseModel):
    """One operation on the table."""

    model_config = ConfigDict(
        extra="forbid", title="DataCleaningAction", json_schema_extra={"examples": ACTION_EXAMPLES}
    )

    action_type: str = Field(
        validation_alias=AliasChoices("action_type", "operation"),
        description="The operation's name. Also spelled `operation`.",
    )
    column: str | None = Field(None, description="The column to act on, for operations that take one.")
    params: dict[str, Any] | None = Field(default_factory=dict, description="The operation's other parameters.")
    metadata: dict[str, Any] = Field(default_factory=dict, description="Free for the client's own use.")

    @property
    def operation(self) -> str:
        return self.action_type

    @classmethod
    def parse(cls, fields: object) -> "ActionFields":
        try:
            action: ActionFields = cls.__pydantic_validator__.validate_python(fields)
        except ValidationError as error:
            raise BadRequest(f"Malformed action: {explain(error, cls)}") from None
        return action


class StepRequest(BaseModel):
    """A step. The action may also be sent bare, with these other fields beside its own."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"action": a} for a in ACTION_EXAMPLES]})

    action: ActionFields
    episode_id: str | None = Field(None, max_length=255, description="Refuse the step unless this episode is in play.")
    request_id: str | None = Field(None, max_length=255, description="A retry with the same id applies once.")
    timeout_s: float | None = Field(None, gt=0, description="Accepted for OpenEnv's sake; limits bound a step instead.")

    @classmethod
    def parse(cls, body: Mapping[str, Any]) -> "StepRequest":
        if "action" not in body:
            if _BESIDE_ACTION.isdisjoint(body):
                body = {"action": body}
            else:
                action = dict(body)
                body = {name: action.pop(name) for name in body if name in _BESIDE_ACTION} | {"action": action}
        try:
            request: StepRequest = cls.__pydantic_validator__.validate_python(body)
        except ValidationError as error:
            in_action = error.errors()[0]["loc"][:1] == ("action",)
            raise BadRequest(f"Malformed step: {explain(error, ActionFields if in_action else cls)}") from None
        return request


_BESIDE_ACTION = frozenset(StepRequest.model_fields) - {"action"}


_CONTAINERS = (dict, list, tuple)


def check_json(value: object, depth: int) -> None:
    """Refuse what JSON cannot carry, and nesting deeper than `depth`."""
    if isinstance(value, str):
        if not value.isascii() and value.encode(errors="replace").decode() != value:
            raise BadRequest("Text holds a lone surrogate, which is not valid Unicode.")
    elif isinstance(value, _CONTAINERS):
        if depth < 1:
            raise TooLarge("The parameters are nested past the limit (max_nesting).")
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            if not (type(item) is str and item.isascii()):
                check_json(item, depth - 1)
    elif not (value is None or (isinstance(value, int) and -(2**63) <= value < 2**64) or _is_finite(value)):
        raise BadRequest("Only text, finite numbers, booleans, null, lists and objects can be sent.")


def _is_finite(value: object) -> bool:
    return isinstance(value, float) and math.isfinite(value)


class ColumnInfo(BaseModel):
    name: str
    dtype: Dtype
    null_count: int
    unique_count: int


class Issue(BaseModel):
    issue_id: str
    issue_type: IssueType
    column: str
    description: str
    depends_on: list[str] = Field(description="The ids of pending issues that should be resolved first.")


class ObservationFields(BaseModel):
    """What the agent sees. The defaults describe a session with no episode."""

    model_config = ConfigDict(title="DataCleaningObservation")

    task: str | None = None
    episode_id: str | None = None
    step_count: int = 0
    steps_remaining: int = 0
    instructions: str = Field("", description="The brief: what a clean table looks like.")
    current_text: str = Field("", description="A complete view for a language model, bounded in length.")
    data_preview: list[dict[str, Any]] = Field([], description="The first five rows.")
    columns: list[ColumnInfo] = []
    total_rows: int = 0
    pending_issues: list[Issue] = []
    resolved_issues: list[Issue] = []
    total_issues_at_start: int = 0
    action_history: list[dict[str, Any]] = []
    quality_score: float = Field(0.0, description="From 0 to 1. It never depends on a hidden clean table.")
    remaining_typos: int = Field(0, description="Missing cells, duplicate rows and outliers.")
    is_normalized: bool = Field(False, description="True when remaining_typos is 0.")
    html_found: bool = Field(False, description="Always false.")
    error: str | None = Field(None, description="Why the last action was invalid.")
    score: float | None = Field(None, description="The grade, once the episode is done.")
    reward: bool | int | float | None = Field(None, description="What the last step paid.")
    done: bool = False
    metadata: dict[str, Any] = Field(
        default_factory=dict, description="valid_operations, the last step's result and, once done, the breakdown."
    )


class StepReply(BaseModel):
    observation: ObservationFields
    reward: float | None
    done: bool
    info: dict[str, str] = Field(description='{"error": "invalid_action"} after an invalid action, else empty.')


def step_reply(observation: dict[str, Any]) -> dict[str, Any]:
    info = {"error": "invalid_action"} if observation["error"] else {}
    return {"observation": observation, "reward": observation["reward"], "done": observation["done"], "info": info}
