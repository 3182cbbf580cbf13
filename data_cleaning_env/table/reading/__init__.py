"""Tables in: CSV, TSV, JSON Lines and xlsx, as people save them."""

import re
from pathlib import PurePath

from data_cleaning_env.errors import BadRequest, quoted
from data_cleaning_env.settings import DEFAULTS, Settings
from data_cleaning_env.table.reading.delimited import read_delimited
from data_cleaning_env.table.reading.document import Document, Hints
from data_cleaning_env.table.reading.jsonl import read_jsonl
from data_cleaning_env.table.table import check_limit

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
NO_HINTS = Hints()
# A table has too little prose to tell one Windows code page from another: given the choice, detection takes
# more than a tenth of short Western files for Polish or Russian.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ACCENT = re.compile(r"[^\0-\x7f]").search
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FENCE = re.compile(r"```[a-z]*(?=[\r\n])").match
_LOOKS_LIKE_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"').match


def read_bytes(data: bytes, name: str = "", limits: Settings = DEFAULTS, hints: Hints = NO_HINTS) -> Document:
    """The table in a file's bytes. `name` only helps to tell the format. What cannot be read is a BadRequest."""
    check_limit("The size of the file in bytes", len(data), limits, "max_body_bytes")
    if data.startswith(_OLD_EXCEL):
        raise BadRequest("This is an old .xls workbook, or one with a password. Save it as plain .xlsx or CSV.")
    if data.startswith(_ZIP):
        from data_cleaning_env.table.reading.workbook import read_workbook

        return read_workbook(data, limits, hints)
    from chardet import detect

    encoding = hints.encoding or detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise BadRequest("This is not CSV, TSV, JSON Lines or xlsx. If it is text, name its encoding (--encoding).")
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError):
        raise BadRequest(
            f"The file is not {quoted(encoding)}. Name its encoding (--encoding), or save it as UTF-8."
        ) from None
    document = read_text(text, name, limits, hints)
    if not (hints.encoding or text.isascii() or encoding.lower().startswith("utf")) and (accent := _ACCENT(text)):
        sample = quoted(text[max(0, accent.start() - 8) : accent.end() + 12])
        document.notes.insert(0, f"Read the text as {encoding}. If {sample} looks wrong, name another (--encoding).")
    return document


def read_text(text: str, name: str = "", limits: Settings = DEFAULTS, hints: Hints = NO_HINTS) -> Document:
    """The table in CSV, TSV or JSON Lines text."""
    check_limit("The length of the text", len(text), limits, "max_body_bytes")
    text = text.lstrip("\ufeff").removesuffix("\x1a")  # a byte-order mark, and DOS's end-of-file mark
    if "\0" in text:
        raise BadRequest("The text holds a NUL character, so it is damaged, binary or in another encoding.")
    if fence := _FENCE(text):  # as pasted from a chat or a README; its line break stays, to keep the line numbers
        text = text[fence.end() :].rstrip().removesuffix("```")
    is_json = PurePath(name).suffix.lower() in JSON_SUFFIXES or _LOOKS_LIKE_JSON(text)
    return read_jsonl(text, limits) if is_json else read_delimited(text, limits, hints)


__all__ = ["JSON_SUFFIXES", "Document", "Hints", "read_bytes", "read_text"]
