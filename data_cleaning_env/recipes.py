"""Recipes: the steps that cleaned one table, saved to be applied to another with no agent."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import orjson

from data_cleaning_env.errors import BadRequest, InvalidAction, TooLarge, listing, quoted
from data_cleaning_env.operations import GENERAL, OPERATIONS, Finding, Params
from data_cleaning_env.operations.rewriting import PartlyRead
from data_cleaning_env.operations.values import ParseDates
from data_cleaning_env.table import Table
from data_cleaning_env.table.dates import date_format, mirror

FORMAT, VERSION = "data-cleaning-recipe", 1
Step = dict[str, Any]
_STEP_FIELDS = {"action_type": str, "column": str | None, "params": dict | None}


def digest(table: Table) -> str:
    """A checksum of the names and cells, which is the same however the file was saved."""
    checksum = sha256()
    for column in sorted(table.columns, key=lambda column: column.name):
        checksum.update(orjson.dumps((column.name, column.values)))
    return checksum.hexdigest()


def parse_step(step: Mapping[str, Any]) -> Params:
    return OPERATIONS[step["action_type"]].parse(step.get("column"), step.get("params") or {})


def apply_step(table: Table, step: Mapping[str, Any]) -> Table:
    """The table after one step. A step that cannot be applied raises InvalidAction or TooLarge."""
    after = OPERATIONS[step["action_type"]].run(table, parse_step(step))
    return table if isinstance(after, Finding) else after


@dataclass(frozen=True)
class Recipe:
    columns: Sequence[str]
    steps: Sequence[Step]
    # The digest of the table it was made on, if any step names rows by id.
    made_on: str | None = None

    @classmethod
    def of(cls, start: Table, steps: Sequence[Step]) -> "Recipe":
        """The recipe with exactly these steps."""
        return cls(start.names, steps, digest(start) if any(parse_step(s).names_rows() for s in steps) else None)

    @property
    def tied_steps(self) -> list[int]:
        """The numbers of the steps that name rows by id, and so mean nothing on another table."""
        return [number for number, step in enumerate(self.steps, 1) if parse_step(step).names_rows()]

    def dumps(self) -> bytes:
        fields = {"format": FORMAT, "version": VERSION, "columns": self.columns, "made_on": self.made_on}
        options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS
        return orjson.dumps({**fields, "steps": self.steps}, option=options)

    @classmethod
    def loads(cls, data: bytes) -> "Recipe":
        try:
            fields = orjson.loads(data.removeprefix(b"\xef\xbb\xbf"))
        except orjson.JSONDecodeError as error:
            raise BadRequest(f"The recipe is not valid JSON: line {error.lineno}, {error.msg}.") from None
        if not isinstance(fields, dict) or fields.get("format") != FORMAT or type(fields.get("version")) is not int:
            raise BadRequest(f'This is not a recipe: it needs "format": "{FORMAT}" and a "version".')
        if fields["version"] > VERSION:
            raise BadRequest(f"The recipe has version {fields['version']}, and this release reads {VERSION}. Upgrade.")
        columns, steps = fields.get("columns"), fields.get("steps")
        if not (isinstance(columns, list) and isinstance(steps, list) and all(isinstance(c, str) for c in columns)):
            raise BadRequest('A recipe needs "columns", a list of names, and "steps", a list of actions.')
        for number, step in enumerate(steps, 1):
            _check_step(number, step)
        return cls(columns, steps, fields.get("made_on"))

    def check(self, table: Table) -> None:
        """Refuse a table that the recipe does not fit."""
        missing = [name for name in self.columns if name not in table.by_name]
        added = [name for name in table.by_name if name not in self.columns]
        if missing or added:
            changes = [f"{what}: {listing(names)}." for what, names in (("Missing", missing), ("New", added)) if names]
            raise BadRequest(
                f"The columns are not those of the recipe. {' '.join(changes)} "
                'Rename them in the file, or edit "columns" in the recipe.'
            )
        if (tied := self.tied_steps) and self.made_on != digest(table):
            raise BadRequest(
                "Some steps are tied to particular rows of the file that the recipe was made on, and this is another "
                f"file. Steps: {listing([str(number) for number in tied], 10)}. Leave them out with --skip-row-steps."
            )

    def run(self, table: Table) -> Iterator[Table]:
        """The table after each step."""
        self.check(table)
        clashes: list[tuple[int, str, str]] = []
        for number, step in enumerate(self.steps, 1):
            try:
                # An agent may not waste a step on this, but a file with no duplicates is no fault of a recipe.
                if step["action_type"] != "drop_duplicates" or table.duplicates:
                    before, table = table, apply_step(table, step).within(table.limits)
                    clashes += [(number, *clash) for clash in _other_order(before, parse_step(step), table)]
            except (InvalidAction, TooLarge) as fault:
                raise BadRequest(f"Step {number} of the recipe ({step['action_type']}) failed: {fault}") from None
            yield table
        for number, name, text in clashes:
            if text in table[name].counts:  # no later step expected it
                raise BadRequest(
                    f"Step {number} of the recipe reads the day and month of {quoted(name)} in one order, but "
                    f"{quoted(text)} has the other, so dates such as 04/03 are ambiguous. Use `clean` on this file."
                )


def _other_order(before: Table, params: Params, after: Table) -> list[tuple[str, str]]:
    """The dates that a step could only have read with day and month exchanged, if it changed some that fit both."""
    if not (isinstance(params, ParseDates) and isinstance(after, PartlyRead)):
        return []
    name, mirrors = params.column, [date_format(mirror(form)).read for form in params.formats if mirror(form) != form]
    others = [text for text in after.unread if any(read(text) for read in mirrors)]
    changed = set(before[name].distinct).difference(after[name].distinct) if others else ()
    return [(name, text) for text in others] if any(read(text) for read in mirrors for text in changed) else []


def _check_step(number: int, step: object) -> None:
    try:
        if not isinstance(step, dict) or not (
            step.keys() <= _STEP_FIELDS.keys() and all(isinstance(step.get(k), t) for k, t in _STEP_FIELDS.items())
        ):
            raise InvalidAction(f"A step is an object with {listing(_STEP_FIELDS)}.")
        name = step["action_type"]
        if name not in OPERATIONS or OPERATIONS[name].kind != "repair":
            raise InvalidAction(f"{quoted(name)} is not an operation that changes a table.")
        parse_step(step)
    except InvalidAction as fault:
        raise BadRequest(f"Step {number} of the recipe is not valid. {fault}") from None


def as_step(action: Mapping[str, Any]) -> Step:
    """An action of the wire, with only what a recipe keeps."""
    name = action.get("action_type") or action.get("operation")
    return {"action_type": name, "column": action.get("column"), "params": action.get("params") or {}}


def make_recipe(start: Table, actions: Iterable[Mapping[str, Any]], allowed: Sequence[str] = GENERAL) -> Recipe:
    """The recipe for the actions played from `start`, less looks and invalid, idle and undone steps."""
    steps: list[Step] = []
    table, earlier = start, deque[Table](maxlen=start.limits.max_undo)
    for step in map(as_step, actions):
        name = step["action_type"]
        if name not in allowed or OPERATIONS[name].kind == "look":
            continue
        try:
            after = apply_step(table, step).within(table.limits)
        except (InvalidAction, TooLarge):
            continue
        if name == "undo" and earlier:
            table = earlier.pop()
            steps.pop()
        elif not after.same_as(table):
            earlier.append(table)
            steps.append(step)
            table = after
    return Recipe.of(start, steps)
