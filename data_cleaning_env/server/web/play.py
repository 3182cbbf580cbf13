"""What the page keeps beside an episode: its moves, and the agent or the record that is being watched."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import orjson

from data_cleaning_env.agents.base import Action
from data_cleaning_env.agents.rules import Doubt, RuleAgent
from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import Conflict
from data_cleaning_env.grading.repair import TruthReferee
from data_cleaning_env.operations import Finding
from data_cleaning_env.server.web.grid import Grid
from data_cleaning_env.table.reading import Document
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.trajectories import Step, Trajectory, digest
from data_cleaning_env.view import describe_change

Player = Literal["person", "rules", "record"]
# Up to this size there is time for extras at each step: previews, and the true progress that is shown at the end.
QUICK_CELLS = 200_000
# Parsed JSON takes about this many times the room of its text.
JSON_GROWTH = 10


@dataclass
class Move:
    step: Step
    player: Player
    report: str
    quality: float
    # It depends on the hidden truth, so it is not shown before the end.
    net_repair: float | None
    # The first few changed cells.
    examples: list[dict[str, Any]]
    undone: bool = False


@dataclass(frozen=True)
class Upload:
    name: str
    document: Document


@dataclass(frozen=True)
class Record:
    """A saved trajectory, with the size of its text."""

    trajectory: Trajectory
    size: int


class Play:
    def __init__(self, episode: Episode, fields: Mapping[str, Any], source: Upload | Record | None = None) -> None:
        self.episode = episode
        self.fields = {"task": episode.task.id, **ResetRequest.parse(fields).model_dump(exclude_none=True)}
        self.upload = source if isinstance(source, Upload) else None
        self.record = source if isinstance(source, Record) else None
        self.first_digest, self.first_quality = digest(episode.observe()), episode.referee.quality
        self.moves: list[Move] = []
        self.undoable: deque[Move] = deque(maxlen=episode.limits.max_undo if "undo" in episode.task.operations else 0)
        self.grid = Grid(episode, episode.table)
        self.doubts: list[Doubt] = []
        self.agent_finished = False
        self._agent: RuleAgent | None = None
        self._chosen: Action | None = None
        self._bytes = len(str(self.fields)) + (JSON_GROWTH * self.record.size if self.record else 0)

    @property
    def weight(self) -> int:
        return self._bytes + self.grid.weight + (self.episode.start.weight if self._agent else 0)

    @property
    def is_quick(self) -> bool:
        return len(self.episode.start) * len(self.episode.start.columns) <= QUICK_CELLS

    @property
    def reset_fields(self) -> dict[str, Any]:
        """What gives this table again. That includes the seed, so it is for finished episodes only."""
        if not self.episode.done:
            raise Conflict("This needs the table's seed, which is shown once the episode is done.")
        return {**self.fields, **self.episode.origin}

    def next_action(self) -> Action | None:
        """What the record or the rule agent does next. It stays the same until a move is noted."""
        if self.episode.done or self.agent_finished:
            return None
        if self.record:
            steps = self.record.trajectory.steps
            return steps[len(self.moves)].action if len(self.moves) < len(steps) else None
        if self._chosen is None:
            self._agent = self._agent or RuleAgent(drop_rows=self.upload is None)
            self._chosen, self.doubts = self._agent.act(self.episode.observe()), self._agent.doubts
        # The owner of a file may want to undo or add a step, so the agent does not end that episode.
        if self.upload and self._chosen["action_type"] == "submit":
            self.agent_finished, self._agent, self._chosen = True, None, None
        return self._chosen

    def note(self, action: Action, player: Player) -> None:
        """Take in the step that the episode has just made."""
        episode, before, referee = self.episode, self.grid.table, self.episode.referee
        if len(self.moves) == episode.steps:  # a repeated request, which the service did not apply
            return
        if player == "person":
            self.record, self.agent_finished = None, False
        if player == "person" or episode.done:
            self._agent = None
        self._chosen = None
        reply = self.record.trajectory.steps[len(self.moves)].reply if self.record else None
        found = (
            Finding(episode.error, {}) if episode.error else episode.result or describe_change(before, episode.table)
        )
        move = Move(
            Step.of(action, episode.observe(), reply),
            player,
            found.text,
            referee.quality,
            referee.earned() if isinstance(referee, TruthReferee) and self.is_quick else None,
            found.data.get("examples", []),
        )
        if action["action_type"] == "undo" and not episode.error:
            self.undoable.pop().undone = True
        elif episode.table is not before:
            self.undoable.append(move)
        self.moves.append(move)
        self.grid = Grid(episode, before)
        self._bytes += (
            1000
            + 2 * len(str(move.examples) + move.report)
            + JSON_GROWTH * len(orjson.dumps(action, option=orjson.OPT_NON_STR_KEYS))
        )

    def document(self) -> Document:
        """The table as it stands, with the headings of the file that it came from."""
        table = self.episode.table
        return replace(self.upload.document, table=table) if self.upload else Document(table)
