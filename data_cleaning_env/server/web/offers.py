"""The operations that fit a cell, a column or the whole table, each with a first guess at its parameters."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import InvalidAction
from data_cleaning_env.grading.issues import IssueRecord
from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.operations.look import profile
from data_cleaning_env.operations.selection import OneColumn
from data_cleaning_env.server.web.columns import looks_like, sample
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.dates import ISO, date_format
from data_cleaning_env.table.patterns import clusters, fingerprint

Guesses = dict[str, dict[str, Any]]
_DATE_FORMATS = (
    *(ISO, "%Y/%m/%d", "%Y.%m.%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y", "%d/%m/%y", "%m/%d/%y", "%Y%m%d"),
)
_MERGED_SPELLINGS = 30
_MEANS_BLANK = re.compile(r"[-?]+|#?n/a|null|unknown|missing", re.IGNORECASE).fullmatch
# For each type of issue, the operations that may resolve it, the likeliest first.
_REMEDIES = {
    "missing": (
        "fill_from_key",
        "map_values",
        "derive",
        "fill_missing",
        "fill_quantity_mean",
        "impute_mean",
        "impute_mode",
    ),
    "duplicate": ("drop_duplicates", "remove_duplicates"),
    "wrong_dtype": ("parse_dates", "parse_numbers", "convert_dtype", "fix_type_errors"),
    "inconsistent_category": ("map_values", "format_text", "normalize_category", "normalize_text"),
    "missing_feature": ("create_feature",),
    "outlier": ("remove_outliers",),
}


def _date_formats(column: Column) -> list[str]:
    """Few formats that between them read the column, the one that reads most first."""
    values = sample(column)
    reads = {form: set(filter(date_format(form).read, values)) for form in _DATE_FORMATS}
    chosen = []
    while read := reads[best := max(reads, key=lambda form: len(reads[form]))]:
        chosen.append(best)
        reads = {form: found - read for form, found in reads.items()}
    return chosen


def _spellings(column: Column) -> list[tuple[str, str]]:
    """Odd spellings, each with the usual one. A near match that is common, or has other digits, is another value."""
    return [
        (text, usual.strip())
        for (usual, most), *others in column.memo(clusters)
        for text, times in others
        if fingerprint(text) == fingerprint(usual) or (3 * times <= most and _digits(text) == _digits(usual))
    ]


def _digits(text: str) -> list[str]:
    return list(filter(str.isdigit, text))


def _open_ended(table: Table, column: Column) -> Guesses:
    kind, found = column.memo(looks_like), Guesses()
    mapping = dict.fromkeys(filter(_MEANS_BLANK, column.present), "")
    if kind == "date":
        formats = _date_formats(column)
        found["parse_dates"] = {"formats": formats, "output": formats[0]} if formats else {}
    elif kind == "number":
        places = [len(text.partition(".")[2]) for text in sample(column) if text in column.numbers] or [0]
        found |= {"parse_numbers": {"decimals": min(12, max(places, key=places.count))}, "rescale": {}, "derive": {}}
    else:
        if mapping := dict(_spellings(column)[:_MERGED_SPELLINGS]) | mapping:
            found["map_values"] = {}
        capitals = 4 * sum(map(str.isupper, sample(column))) > 3 * len(sample(column))
        found["format_text"] = {"case": "upper"} if capitals else {}
    found |= {"map_values": {"mapping": mapping} if mapping else {}, "replace": {}}
    if keys := [entry["key"] for entry in profile(table, OneColumn(column=column.name)).data["dependencies"]]:
        # A key with few values explains a column better than one that nearly names the row.
        best = min(keys, key=lambda key: len(table[key].distinct))
        found["fill_from_key"] = {"keys": [best], "overwrite": not column.null_count}
    return found


def _for_column(episode: Episode, column: Column) -> Guesses:
    if episode.task.family != "classic":
        return _open_ended(episode.table, column)
    wanted, found = episode.referee.diagnostics().get("expected_dtypes", {}).get(column.name), Guesses()
    numeric = column.memo(looks_like) == "number"
    for issue in episode.referee.pending:
        if issue["column"] == column.name:
            found |= {name: {} for name in _REMEDIES[issue["issue_type"]]}
    found.pop("impute_mode" if numeric else "impute_mean", None)
    guesses = {"fill_missing": {"strategy": "median" if numeric else "mode"}, "convert_dtype": {"target_dtype": wanted}}
    return {name: guesses.get(name, {}) for name in found}


def _for_table(episode: Episode) -> Guesses:
    found = Guesses()
    if episode.table.duplicates:
        found["drop_duplicates" if "drop_duplicates" in episode.task.operations else "remove_duplicates"] = {}
    for issue in episode.referee.pending:
        if issue["issue_type"] == "missing_feature":
            found["create_feature"] = {"feature_name": issue["column"]}
    return {**found, "merge_duplicates": {}, "delete_rows": {}}


def _is_complete(name: str, params: Mapping[str, Any]) -> bool:
    try:
        OPERATIONS[name].parse(None, params)
    except InvalidAction:
        return False
    return True


def _offer(name: str, column: str | None, params: Mapping[str, Any], fits: bool) -> dict[str, Any]:
    takes_column = "column" in OPERATIONS[name].params.model_fields and name != "create_feature"
    params = {"column": column, **params} if takes_column else params
    return {"operation": name, "params": params, "fits": fits, "ready": _is_complete(name, params)}


def offers(episode: Episode, column: Column | None, cell: tuple[int, str] | None = None) -> list[dict[str, Any]]:
    """Every operation of the task but undo and submit, with those that fit first. `cell` is a row id and its text."""
    guesses = _for_table(episode) if column is None else _for_column(episode, column)
    if cell:
        row, text = cell
        own: Guesses = {"set_cells": {"value": text, "rows": [row]}, "map_values": {"mapping": {text: text}}}
        guesses = {**own, **guesses, **own, "delete_rows": {"column": None, "rows": [row]}}
    allowed = [name for name in episode.task.operations if OPERATIONS[name].kind != "control"]
    others = sorted((name for name in allowed if name not in guesses), key=lambda name: OPERATIONS[name].kind == "look")
    names = [*(name for name in guesses if name in allowed), *others]
    return [_offer(name, column.name if column else None, guesses.get(name, {}), name in guesses) for name in names]


def remedies(issue: IssueRecord) -> Iterable[str]:
    return _REMEDIES.get(issue["issue_type"], ())
