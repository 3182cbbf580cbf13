"""Print docs/operations.md from the registry: `python scripts/operations_page.py > docs/operations.md`."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from data_cleaning_env.operations import EMPLOYEE, GENERAL, MINI, OPERATIONS, REPAIR
from data_cleaning_env.operations.look import PAGE_CELLS
from data_cleaning_env.operations.selection import Condition
from data_cleaning_env.table.regex import MAX_MATCHES, MAX_PATTERN_CHARS

INTRODUCTION = f"""# Operations

<!-- Made by scripts/operations_page.py. -->

```json
{{"action_type": "rescale", "column": "weight",
 "params": {{"factor": 0.001, "decimals": 2, "where": [{{"test": "matches", "value": " g$"}}]}}}}
```

Every cell is text, and a blank is `""`. Rows have ids that start at 1 and never change. Every action spends a step,
looks and `undo` too. Its result is in `current_text`, and in full in `metadata.result`; one `view_rows` returns at most
{PAGE_CELLS:,} cells. A repair leaves alone a cell that it cannot read, and adds no column.

Nothing an agent sends is run as code. Patterns are [RE2](https://github.com/google/re2/wiki/Syntax), of up to
{MAX_PATTERN_CHARS:,} characters and {MAX_MATCHES} matches in a cell. Date formats take
`%Y %y %m %b %B %d %H %I %M %S %p`, with English names; `%y` runs from 1969 to 2068. Arithmetic is decimal, and halves
round away from zero.

## Choosing rows

Operations that take `where` and `rows` act only on the rows that pass every condition and have one of the given ids.
A condition has:
"""


def parameters(schema: dict[str, Any], leave_out: Iterable[str] = ()) -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        if name not in leave_out:
            choices = f" One of {', '.join(f'`{choice}`' for choice in field['enum'])}." if "enum" in field else ""
            default = field.get("default")
            usual = "" if default in (None, [], "") else f" Default `{orjson.dumps(default).decode()}`."
            need = " (required)" if name in schema.get("required", ()) else ""
            yield f"- `{name}`{need}: {field['description']}{choices}{usual}"


def section(title: str, names: Iterable[str]) -> Iterator[str]:
    yield f"\n## {title}"
    for name in names:
        operation = OPERATIONS[name]
        fields = operation.params.model_fields
        shared = ["column"] * ("column" in fields and fields["column"].is_required()) + ["where", "rows"]
        takes = ", ".join(f"`{field}`" for field in shared if field in fields)
        notes = f" Takes {takes}." * bool(takes) + " Classic tasks only." * (name not in GENERAL)
        yield f"\n**`{name}`**: {operation.description}{notes}"
        if listed := "\n".join(parameters(operation.schema, shared)):
            yield f"\n{listed}"


def page() -> Iterator[str]:
    yield INTRODUCTION
    yield from parameters(Condition.model_json_schema())
    for kind in ("look", "repair", "control"):
        yield from section(kind.title(), (name for name in REPAIR if OPERATIONS[name].kind == kind))
    yield from section("From the classic tasks", EMPLOYEE + MINI)


if __name__ == "__main__":
    print(*page(), sep="\n")
