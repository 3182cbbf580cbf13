"""One episode: the lifecycle that every interface shares."""

import os
from collections.abc import Mapping
from typing import Any

import orjson

from data_cleaning_env.errors import Conflict, InvalidAction, TooLarge, clip, listing, quoted
from data_cleaning_env.grading import Grade
from data_cleaning_env.operations import OPERATIONS, Finding
from data_cleaning_env.settings import DEFAULTS, Settings
from data_cleaning_env.table.versions import Versions
from data_cleaning_env.tasks import ResetRequest, Setup, find_task
from data_cleaning_env.view import PREVIEW_ROWS, WHOLE_TABLE_ROWS, TableView, describe_change
from data_cleaning_env.wire import ActionFields, check_json

NO_EPISODE = "There is no episode. Call reset first."
_HISTORY_PARAM_BYTES = 200
_LISTED_ISSUES = 12


class Episode:
    """Starts at construction. Pass `setup` to play a table that is already in memory."""

    def __init__(self, request: ResetRequest, limits: Settings = DEFAULTS, setup: Setup | None = None) -> None:
        check_json(request.episode_id, 0)
        self.task = find_task(request)
        self.referee, self.instructions, self.origin = setup or self.task.start(request, limits)
        self.id = request.episode_id or os.urandom(16).hex()
        self.limits = limits
        self.start = self.table = self.referee.table.within(limits)
        self._view = self.start.memo(TableView)
        # Roughly the bytes that a step works on. Undo and grading reach back to the first table.
        self.table_weight = self.start.weight
        self.steps = self.wrong_actions = 0
        self.reward: float | None = None
        self.error: str | None = None
        self.result: Finding | None = None
        self.final: Grade | None = None
        self.history: list[dict[str, Any]] = []
        self._earlier = Versions(limits.max_undo) if "undo" in self.task.operations else None

    @property
    def done(self) -> bool:
        return self.final is not None

    @property
    def weight(self) -> int:
        """Roughly the bytes that the episode holds, with the versions kept for undo."""
        later = self.start.weight if self._earlier is None else self._earlier.weight(self.table)
        return self.start.weight + self.referee.weight + later

    def step(self, action: ActionFields) -> None:
        """Make one move. A Refusal means that no move was made."""
        if self.final is not None:
            raise Conflict("The episode is done. Call reset to start another.")
        name, column, params = action.action_type, action.column, action.params or {}
        check_json((name, column, params), self.limits.max_nesting + 1)
        try:
            self.result, self.error = self._apply(name, column, params), None
        except (InvalidAction, TooLarge) as fault:
            self.result, self.error = None, str(fault)
            self.wrong_actions += 1
        self.steps += 1
        last = self.steps == self.task.max_steps or (name == "submit" and self.error is None)
        self.reward = self.referee.reward(self.table, valid=self.error is None, last=last)
        self._record(name, column, params)
        if last or self.referee.solved:
            self.final = self.referee.grade(self.steps, self.wrong_actions)

    def grade(self) -> Grade:
        """The score as things stand. That reveals a hidden truth, so it ends an episode that has one."""
        if self.final is not None:
            return self.final
        grade = self.referee.grade(self.steps, self.wrong_actions)
        if self.referee.hides_truth:
            self.reward, self.final = self.referee.reward(self.table, valid=True, last=True), grade
        return grade

    def _apply(self, name: str, column: str | None, fields: Mapping[str, Any]) -> Finding | None:
        if name not in self.task.operations:
            raise InvalidAction(f"{quoted(name)} is not an operation here. Use: {listing(self.task.operations)}.")
        operation, before = OPERATIONS[name], self.table
        params = operation.parse(column, fields)
        self.referee.permit(params)
        after = operation.run(before, params)
        if isinstance(after, Finding):
            return after
        if self._earlier is None:
            # The classic tasks have no undo, cannot outgrow the limits, and report progress through their issues.
            self.table = after
            return None
        if name == "undo":
            if not self._earlier:
                raise InvalidAction(f"There is nothing to undo. The last {self.limits.max_undo} changes are kept.")
            self.table = self._earlier.pop(before)
            return describe_change(before, self.table)
        result = describe_change(before, after.within(self.limits))
        if not after.same_as(before):
            self._earlier.push(before, after, result.data["cells_changed"])
            self.table = after
            self.table_weight = max(self.table_weight, self.start.weight + after.chars - self.start.chars)
        return result

    def _record(self, name: str, column: str | None, params: Mapping[str, Any]) -> None:
        text = orjson.dumps(params, option=orjson.OPT_NON_STR_KEYS)
        self.history.append(
            {
                "action_type": clip(name),
                "column": column and clip(column),
                "params": orjson.loads(text) if len(text) <= _HISTORY_PARAM_BYTES else {"omitted_bytes": len(text)},
                "reward": None if self.referee.hides_truth else self.reward,
                "error": self.error and "invalid_action",
            }
        )

    @property
    def outcome(self) -> str:
        """What the last step did, in words."""
        if self.error:
            return f"Invalid action. {self.error}"
        if not self.history:
            return ""
        report = self.result.text if self.result else f"applied. Issues left: {len(self.referee.pending)}."
        return f"{self.history[-1]['action_type']}: {report}"

    def observe(self) -> dict[str, Any]:
        """The fields of `ObservationFields`. Parts are shared between calls, so treat them as read-only."""
        table, referee, task, final = self.table, self.referee, self.task, self.final
        if self._view.source is not table.columns:
            self._view = TableView(table, self._view)
        view, rows, left = self._view, len(table.row_ids), task.max_steps - self.steps
        metadata = {"valid_operations": task.operations, **referee.diagnostics()}
        if rows <= WHOLE_TABLE_ROWS:
            metadata["rows"] = view.rows
        if self.result:
            metadata["result"] = {"text": self.result.text, **self.result.data}
        if final:
            metadata |= {"breakdown": final.breakdown, "origin": self.origin}
        status = f"Done, with score {final.score:.4g}." if final else f"{left} steps left."
        news = []
        if referee.pending:
            news.append("Issues: " + " ".join([issue["description"] for issue in referee.pending[:_LISTED_ISSUES]]))
        if self.steps:
            news.append(self.outcome)
        faults = (flaws := table.flaws).gaps + flaws.duplicates + referee.outliers
        return {
            "task": task.id,
            "episode_id": self.id,
            "step_count": self.steps,
            "steps_remaining": left,
            "instructions": self.instructions,
            "current_text": view.below(f"Task {task.id}: {rows} rows. {status}", self.instructions, news),
            "data_preview": view.rows[:PREVIEW_ROWS],
            "columns": view.columns,
            "total_rows": rows,
            "pending_issues": referee.pending,
            "resolved_issues": referee.resolved[:],
            "total_issues_at_start": referee.total_issues,
            "action_history": self.history[:],
            "quality_score": referee.quality,
            "remaining_typos": faults,
            "is_normalized": not faults,
            "html_found": False,
            "error": self.error,
            "score": final.score if final else None,
            "reward": self.reward,
            "done": final is not None,
            "metadata": metadata,
        }
