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
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What spreadsheets save. Among every known encoding, a short Western file is often taken for something exotic.
_ENCODINGS = (*_UNICODE, "cp1252", "cp1250", "cp1251", "cp932")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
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
        raise BadRequest(f"The file cannot be read as {quoted(encoding)}. Name its encoding (--encoding).") from None
    document = read_text(text, name, limits, hints)
    if not (hints.encoding or text.isascii() or encoding.lower().startswith("utf")):
        document.notes.insert(0, f"Read the text as {encoding}. If accents look wrong, name another (--encoding).")
    return document


def read_text(text: str, name: str = "", limits: Settings = DEFAULTS, hints: Hints = NO_HINTS) -> Document:
    """The table in CSV, TSV or JSON Lines text."""
    check_limit("The length of the text", len(text), limits, "max_body_bytes")
    text = text.lstrip("\ufeff").removesuffix("\x1a")  # a byte-order mark, and DOS's end-of-file mark
    if "\0" in text:
        raise BadRequest("The text holds a NUL character, so it is damaged, binary or in another encoding.")
    is_json = PurePath(name).suffix.lower() in JSON_SUFFIXES or _LOOKS_LIKE_JSON(text)
    return read_jsonl(text, limits) if is_json else read_delimited(text, limits, hints)


__all__ = ["JSON_SUFFIXES", "Document", "Hints", "read_bytes", "read_text"]
