"""JSON Lines, and a JSON list of objects."""

import json
import re
from collections.abc import Iterator
from itertools import chain, compress, islice
from operator import not_
from typing import Any

import orjson

from data_cleaning_env.errors import BadRequest
from data_cleaning_env.settings import Settings
from data_cleaning_env.table.column import Column
from data_cleaning_env.table.numbers import PLAIN
from data_cleaning_env.table.reading.columns import BATCH_ROWS, Gatherer, check_size, name_columns
from data_cleaning_env.table.reading.document import Document, JsonStyle
from data_cleaning_env.table.table import Table

_BETWEEN = re.compile(r"[\s,]*")


class _Number(str):
    """A number as it was spelled, so that 1.50, 1E5 and a 20-digit id stay as they are."""

    __slots__ = ()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("an object has the same key twice")
    return record


def _records(text: str) -> Iterator[dict[str, Any]]:
    decode = json.JSONDecoder(
        parse_int=_Number, parse_float=_Number, parse_constant=_Number, object_pairs_hook=_object
    ).raw_decode
    text = text.rstrip()
    at, end = len(text) - len(text.lstrip()), len(text)
    if text[at : at + 1] == "[" and text[-1] == "]":
        at, end = at + 1, end - 1
    while (at := _BETWEEN.match(text, at).end()) < end:  # type: ignore[union-attr]
        try:
            record, after = decode(text, at)
            if not isinstance(record, dict):
                raise ValueError("each row must be an object")
        except (ValueError, RecursionError) as error:
            reason = "it is nested too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", error)
            line = text.count("\n", 0, at) + 1
            raise BadRequest(f"The JSON that starts on line {line} cannot be read: {reason}.") from None
        yield record
        at = after


def _json_text(value: object) -> str:
    if isinstance(value, _Number):
        return str(value)
    try:
        text = orjson.dumps(value, lambda number: orjson.Fragment(str(number)), orjson.OPT_PASSTHROUGH_SUBCLASS)
    except TypeError:
        raise BadRequest("A JSON value is nested too deeply, or is not valid Unicode.") from None
    return text.decode()


class _Field(Gatherer):
    def __init__(self, blanks: int) -> None:
        super().__init__(blanks)
        self.bare: set[str] = set()
        self.kinds: set[type] = set()
        self._was_text = bytearray(blanks)

    def take(self, values: list[Any]) -> None:
        kinds = set(map(type, values))
        self.kinds |= kinds
        self._was_text += bytes([type(value) is str for value in values])
        if kinds != {str}:
            for at, value in enumerate(values):
                if value is None:
                    values[at] = ""
                elif type(value) is not str:
                    values[at] = _json_text(value)
                    self.bare.add(values[at])
        self.extend(values)

    def style(self, column: Column) -> JsonStyle:
        texts = dict(compress(enumerate(column.values, 1), self._was_text)) if not all(self._was_text) else {}
        numeric, blanks = _Number in self.kinds, column.values.count("")
        only_empty_text = blanks and blanks == sum(compress(self._was_text, map(not_, column.values)))
        quoted = {
            row: text
            for row, text in texts.items()
            if not text or text in self.bare or (numeric and PLAIN.fullmatch(text))
        }
        return JsonStyle(frozenset(self.bare), numeric, '""' if only_empty_text else "null", quoted)


def read_jsonl(text: str, limits: Settings) -> Document:
    fields: dict[str, _Field] = {}
    records, count = _records(text), 0
    while batch := list(islice(records, BATCH_ROWS)):
        new = [key for key in dict.fromkeys(chain.from_iterable(batch)) if key not in fields]
        check_size(count + len(batch), len(fields) + len(new), limits)
        fields |= {key: _Field(count) for key in new}
        for key, field in fields.items():
            field.take([record.get(key) for record in batch])
        count += len(batch)
    if not fields:
        raise BadRequest("There is no table: the input is empty.")
    notes: list[str] = []
    names = name_columns(fields, notes)
    table = Table([fields[key].column(name, limits) for name, key in names.items()], None, limits)
    styles = {name: fields[key].style(table[name]) for name, key in names.items()}
    return Document(table, notes, {name: key for name, key in names.items() if name != key}, json_styles=styles)
