"""What `clean` and `replay` share: their options, their limits, and the file in and out."""

import gc
import os
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread

from data_cleaning_env.errors import BadRequest, TooLarge, listing, quoted
from data_cleaning_env.settings import MIB, Settings
from data_cleaning_env.table.atomic import drafted
from data_cleaning_env.table.reading import JSON_SUFFIXES, Document, Hints, read_bytes
from data_cleaning_env.table.table import check_limit
from data_cleaning_env.table.writing import WRITERS

STANDARD_STREAM = Path("-")
# The defaults of Settings protect a shared server. On one's own machine only runaway input needs stopping.
_GENEROUS = {
    "max_body_bytes": 2048 * MIB,
    "max_action_bytes": 1024 * MIB,
    "max_rows": 20_000_000,
    "max_columns": 16_384,
    "max_cells": 200_000_000,
    "max_cell_chars": 10_000_000,
    "max_table_chars": 4_000_000_000,
    "max_undo": 5,
}
_UNWRITABLE = (".xls", ".xlsm", ".ods", ".json", ".parquet", ".gz", ".zip")
_QUIET_BYTES = MIB
_BEAT_SECONDS = 5


def local_limits() -> Settings:
    """Generous limits, except for those that the environment sets."""
    try:
        chosen = Settings.from_env()
    except ValueError as error:
        raise BadRequest(str(error)) from None
    unset = {name: most for name, most in _GENEROUS.items() if not os.environ.get(f"DATA_CLEANING_{name.upper()}")}
    return replace(chosen, **unset)


def _separator(text: str) -> str:
    mark = "\t" if text in ("tab", r"\t") else text
    if len(mark) != 1 or mark in '"\r\n':
        raise ArgumentTypeError("give one character other than a quote, or the word tab")
    return mark


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="CSV, TSV, JSON Lines or xlsx; - for standard input")
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        type=Path,
        help=f"a file ending in {listing(WRITERS)} (default: standard output)",
    )
    group = parser.add_argument_group("how FILE was saved (worked out unless you say)")
    group.add_argument("--encoding", help="such as utf-8 or cp1252")
    group.add_argument("--separator", metavar="CHAR", type=_separator, help="one character, or tab")
    group.add_argument("--decimal", metavar="MARK", choices=(".", ","), help="the decimal mark: . or ,")
    group.add_argument("--header-line", metavar="N", type=int, help="the line of the header, or 0 if there is none")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Progress:
    """Timed lines on standard error, once the job has proved large enough to need them."""

    def __init__(self) -> None:
        self.shown = False
        self._started = self._last = time.monotonic()

    def stage(self, text: str) -> None:
        self._last = time.monotonic()
        if self.shown:
            say(f"[{self._last - self._started:5.1f} s] {text}")

    def tick(self, text: str) -> None:
        """Like `stage`, but at most once a second."""
        if time.monotonic() - self._last >= 1:
            self.shown = True
            self.stage(text)

    @contextmanager
    def during(self, text: str) -> Iterator[None]:
        """A stage that may have nothing to report for a long time, so it shows that it is alive."""
        done = Event()

        def beat() -> None:
            while not done.wait(_BEAT_SECONDS):
                self.tick(text)

        self.stage(text)
        Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            done.set()


@contextmanager
def rare_collections() -> Iterator[None]:
    """Each collection walks every cell of every column, and tables hold no cycles to find."""
    usual = gc.get_threshold()
    gc.set_threshold(2_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def check_destinations(sources: list[Path], output: Path | None, *others: Path | None) -> None:
    """Refuse, before any work, to write over an input or in a format that cannot be written."""
    if output and output.suffix.lower() in _UNWRITABLE:
        raise BadRequest(f"{output.suffix.lower()} files cannot be written. Use one of: {listing(WRITERS)}.")
    taken = [path for path in sources if path != STANDARD_STREAM]
    for path in (output, *others):
        if path and path != STANDARD_STREAM:
            if path.is_dir():
                raise BadRequest(f"{quoted(str(path))} is a folder. Name a file to write.")
            if any(_same_file(path, other) for other in taken):
                raise BadRequest(f"Writing {quoted(str(path))} would overwrite a file this command uses. Name another.")
            taken.append(path)


def load(args: Namespace, progress: Progress) -> Document:
    path, limits = args.file, local_limits()
    try:
        if path == STANDARD_STREAM:
            data = sys.stdin.buffer.read()
        else:
            check_limit("The size of the file in bytes", path.stat().st_size, limits, "max_body_bytes")
            data = path.read_bytes()
        progress.shown |= len(data) > _QUIET_BYTES
        with progress.during(f"Reading {len(data):,} bytes"):
            return read_bytes(data, path.name, limits, Hints(*[getattr(args, field) for field in Hints._fields]))
    except BadRequest as error:
        advice = " To raise it, set DATA_CLEANING_ and its name in capitals." * isinstance(error, TooLarge)
        raise type(error)(f"{quoted(path.name)}: {error}{advice}") from None


def output_format(args: Namespace) -> str:
    """The suffix of the format to write: the output's own, or else the text format of the input."""
    if args.output and args.output.suffix.lower() in WRITERS:
        return str(args.output.suffix.lower())
    source = args.file.suffix.lower()
    return ".jsonl" if source in JSON_SUFFIXES else ".tsv" if source == ".tsv" else ".csv"


def save(document: Document, args: Namespace, progress: Progress) -> None:
    with progress.during(f"Writing {len(document.table):,} rows"):
        _write(WRITERS[output_format(args)](document), args.output)


def _write(pieces: Iterator[bytes], output: Path | None) -> None:
    if output is None or output == STANDARD_STREAM:
        # `| head` closes the pipe early, which is no fault. What is left unwritten must not fail again at exit.
        with suppress(BrokenPipeError):
            sys.stdout.buffer.writelines(pieces)
            sys.stdout.buffer.flush()
            return
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    else:
        with drafted(output) as file:
            file.writelines(pieces)
