"""The rule agent. It works from observations and public actions alone."""

from collections import deque

from data_cleaning_env.agents.base import Action, Observation, action
from data_cleaning_env.agents.rules.budget import fitted
from data_cleaning_env.agents.rules.draft import Doubt, Draft
from data_cleaning_env.agents.rules.listed import resolve_listed_issue
from data_cleaning_env.agents.rules.plan import plan
from data_cleaning_env.table import Column, Table

__all__ = ["Doubt", "RuleAgent"]


def _column(name: str, cells: list[str]) -> Column:
    # With one object for each distinct value, comparing cells is comparing pointers.
    first: dict[str, str] = {}
    return Column(name, tuple(map(first.setdefault, cells, cells)))


class RuleAgent:
    """Plays one episode: it reads the table, plans every repair on a copy, plays the plan and submits.

    `drop_rows` lets it remove duplicates, and `drop_junk` totals, notes and repeated headers; the second follows
    the first unless it is given. After play, `doubts` lists what it left alone as doubtful.
    """

    def __init__(self, drop_rows: bool = True, drop_junk: bool | None = None) -> None:
        self.drop_rows = drop_rows
        self.drop_junk = drop_rows if drop_junk is None else drop_junk
        self.doubts: list[Doubt] = []
        self._row_ids: list[int] = []
        self._cells: dict[str, list[str]] = {}
        self._moves: deque[Action] | None = None

    def act(self, observation: Observation) -> Action:
        if "submit" not in observation["metadata"]["valid_operations"]:
            return resolve_listed_issue(observation)
        if self._moves is None:
            self._take_page(observation)
            rows, spare = observation["total_rows"], observation["steps_remaining"] - 1
            if len(self._row_ids) < rows and spare > 0:
                return action("view_rows", offset=len(self._row_ids), limit=rows)
            self._moves = deque(self._plan(observation, spare) if rows and spare > 0 else ())
        return self._moves.popleft() if self._moves else action("submit")

    def _take_page(self, observation: Observation) -> None:
        # The first observation may show a page that someone else asked for, so it only sets up the columns.
        if not self._cells:
            self._cells = {column["name"]: [] for column in observation["columns"]}
            return
        page = observation["metadata"]["result"]
        self._row_ids += page["row_ids"]
        for name, cells in self._cells.items():
            cells += page["cells"][name]

    def _plan(self, observation: Observation, steps: int) -> list[Action]:
        table = Table([_column(name, self._cells.pop(name)) for name in list(self._cells)], self._row_ids)
        draft = Draft(table, observation["metadata"]["valid_operations"], careful=observation["task"] == "custom")
        plan(draft, observation["instructions"], drop_rows=self.drop_rows, drop_junk=self.drop_junk)
        self.doubts = draft.doubts
        return fitted(table, draft, steps)
