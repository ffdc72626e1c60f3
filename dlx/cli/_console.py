"""Writing to the terminal. Results go to standard output, and all else to standard error."""

import errno
import functools
import logging
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from dlx._bar import Bar
from dlx.errors import blamed_on
from dlx.picture import Picture, as_text, one_line

_WIDTH_IN_PIPES = 10_000

_bars: list[Bar] = []
unfinished_files: list[Callable[[], bool]] = []
"""While one of these says so, the command goes on after its reader has closed the pipe."""

# JSON allows these bare, but a terminal or a reader of lines would act on them.
_UNSAFE = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def show(result: str | Picture) -> None:
    """Write a `result`, text or a picture, to standard output. Control characters stay text.

    >>> dlx.cli.show("solved")
    solved
    """
    text, encoding = _rendered(result, sys.stdout), sys.stdout.encoding or "utf-8"
    write(text + "\n", sys.stdout)
    if not is_unicode(sys.stdout) and text.encode(encoding, "replace").decode(encoding) != text:
        _warn_of_lost_letters(encoding)


@functools.cache
def _warn_of_lost_letters(encoding: str) -> None:
    note(f"dlx: warning: letters that {encoding} lacks show as ?; use --json, or set PYTHONUTF8=1")


def note(remark: str | Picture) -> None:
    """Write a `remark` as `show` does, but to standard error.

    >>> dlx.cli.note("reading the board")
    """
    write(_rendered(remark, sys.stderr) + "\n", sys.stderr)


def write(text: str, stream: TextIO) -> None:
    for bar in _bars if stream.isatty() else ():
        bar.hide()
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        is_windows_pipe = sys.platform == "win32" and error.errno == errno.EINVAL
        if not isinstance(error, BrokenPipeError) and not is_windows_pipe:
            raise
        # A note that nobody reads is no reason to stop.
        if stream is sys.stdout and not any(is_unfinished() for is_unfinished in unfinished_files):
            raise BrokenPipeError from error


@contextmanager
def progress_bar(noun: str = "solutions") -> Iterator[Bar | None]:
    """None where standard error is no terminal. It makes way for whatever is written."""
    bar = Bar(noun) if sys.stderr.isatty() else None
    _bars.extend([bar] if bar else [])
    try:
        yield bar
    finally:
        if bar:
            _bars.pop().hide()


def is_unicode(stream: TextIO) -> bool:
    return (stream.encoding or "utf").lower().startswith("utf")


def has_color(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal or os.environ.get("FORCE_COLOR", "0") not in ("", "0")


def _rendered(content: str | Picture, stream: TextIO) -> str:
    if not isinstance(content, Picture):
        return "\n".join(map(one_line, str(content).split("\n")))
    width = _terminal_width() if stream.isatty() else _WIDTH_IN_PIPES
    return as_text(content, color=has_color(stream), unicode=is_unicode(stream), width=width)


def _terminal_width() -> int:
    import shutil

    return shutil.get_terminal_size().columns


class NoteHandler(logging.Handler):
    """dlx's log as notes, with tracebacks only under --debug."""

    debug = False

    def emit(self, record: logging.LogRecord) -> None:
        kind = "warning: " if record.levelno >= logging.WARNING else ""
        note(f"dlx: {kind}{record.getMessage()}")
        if self.debug and record.exc_info:
            note(logging.Formatter().formatException(record.exc_info))


def dumps(value: Any) -> str:
    import json

    text = json.dumps(value, ensure_ascii=not is_unicode(sys.stdout), allow_nan=False)
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", text)


class JsonObject:
    """Nothing is written before there is something to say, so that bad input prints nothing."""

    def __init__(self, puzzle: str, lists_solutions: bool):
        self._puzzle = puzzle
        self._lists_solutions = lists_solutions
        self._opening = f'{{"puzzle": {dumps(puzzle)}' + ', "solutions": [' * lists_solutions
        self.written = 0

    def add(self, answer: Any) -> None:
        with blamed_on(self._puzzle, "answer, which must be plain data for JSON"):
            text = (", " if self.written else self._opening) + dumps(answer)
        self.written += 1
        write(text, sys.stdout)

    def close(self, fields: dict[str, Any]) -> None:
        opening = "" if self.written else self._opening
        write(f"{opening}{']' * self._lists_solutions}, {dumps(fields)[1:]}\n", sys.stdout)
