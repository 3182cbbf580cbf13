"""Patterns that an agent sends. RE2 matches them in time linear in the text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import re2

from data_cleaning_env.errors import InvalidAction, clip

MAX_PATTERN_CHARS = 1000
# Each search is linear, so bounding their number keeps a whole replacement linear.
MAX_MATCHES = 100
_PROGRAM_BYTES = 1 << 20
_GROUP = re.compile(r"\\([0-9\\])")
# These tell the edge of a cell from the edge of a line.
_WHOLE_TEXT = re.compile(r"\\[Az]|\(\?[a-zA-Z]*-").search
_REPEATS = re.compile(r"([0-9]{1,4}),?\}")
_ONE_BYTE = re.compile(r"(?<!\\)(?:\\\\)*\\C").search


def heft(pattern: str) -> int:
    """Roughly the work that matching can take for each character, told without compiling the pattern."""
    return len(pattern) + sum(map(int, _REPEATS.findall(pattern[:MAX_PATTERN_CHARS]))) ** 2 // 20


def _compile(pattern: str | bytes, *, by_line: bool = False) -> Any:
    options = re2.Options()
    options.log_errors, options.max_mem, options.never_nl = False, _PROGRAM_BYTES, by_line
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        reason = clip(error.args[0].decode(errors="replace"), 100)
        raise InvalidAction(f"Bad pattern: {reason!r}. RE2 has no lookaround or backreferences.") from None


class Pattern:
    def __init__(self, pattern: str) -> None:
        if len(pattern) > MAX_PATTERN_CHARS or _ONE_BYTE(pattern):
            raise InvalidAction(rf"A pattern has at most {MAX_PATTERN_CHARS} characters, and no \C.")
        self._text, self._bytes = _compile(pattern), _compile(pattern.encode())
        self._lines = None if _WHOLE_TEXT(pattern) else _compile(f"(?m){pattern}".encode(), by_line=True)
        self.groups: int = self._text.groups

    def matching(self, values: Sequence[str]) -> Iterator[str]:
        """The values in which the pattern is found."""
        blob = "\n".join(values).encode() + b"\n"
        if self._lines is None or blob.count(b"\n") != len(values):
            yield from filter(self._text.search, values)
            return
        # A call into RE2 costs far more than a short value does, so one search skips all that do not match.
        end = -1
        while (match := self._lines.search(blob, end + 1)) and (at := match.start()) < len(blob):
            start, end = blob.rfind(b"\n", 0, at) + 1, blob.index(b"\n", at)
            yield blob[start:end].decode()

    def split(self, text: str) -> tuple[str, ...]:
        """The groups of the first match, which must exist."""
        parts: tuple[str, ...] = self._text.search(text).groups("")
        return parts

    def replacer(self, replacement: str, longest: int) -> Callable[[str], str]:
        """A function that replaces every match. It stops early once its result is longer than `longest`."""
        parts = _GROUP.split(replacement)
        pieces = [int(part) if at % 2 and part != "\\" else part for at, part in enumerate(parts) if part]
        if any(isinstance(piece, int) and piece > self.groups for piece in pieces):
            raise InvalidAction(f"The replacement names a group that is not there: the pattern has {self.groups}.")

        def replace(text: str) -> str:
            # In ASCII, bytes and characters line up, which spares RE2's wrapper from converting offsets.
            matches = self._bytes.finditer(text.encode()) if text.isascii() else self._text.finditer(text)
            out, end, previous = "", 0, None
            for found, match in enumerate(matches):
                if found == MAX_MATCHES:
                    raise InvalidAction(f"The pattern matches a cell over {MAX_MATCHES} times. Match longer runs.")
                # RE2's wrapper reports an empty match twice when it lies ahead of where the search began.
                if (span := match.span()) != previous:
                    out += text[end : span[0]]
                    for piece in pieces:
                        out += piece if isinstance(piece, str) else text[slice(*match.span(piece))]
                    end, previous = span[1], span
                if len(out) > longest:
                    break
            return out + text[end:]

        return replace


compile_pattern = lru_cache(maxsize=64)(Pattern)
