"""Ctrl-C in a process that the command owns: never a traceback, and never lost.

Python raises KeyboardInterrupt wherever it happens to be. During an import, a C extension prints it
and raises ImportError, which some `except` may then swallow. In a finaliser or a callback from C,
Python prints it and carries on. In both cases it is raised again, in the code that was waiting.
"""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn


@contextmanager
def insisting() -> Iterator[None]:
    """Put around all of a process's work. Afterwards, Ctrl-C ends the process at once."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:  # a background job
        yield
        return
    sys.unraisablehook = _on_unraisable
    signal.signal(signal.SIGINT, _on_signal)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, lambda *_: leave())


def leave() -> NoReturn:
    """For when there is nothing to save: the work has not begun, or is over."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(OSError):
        os.write(2, b"dlx: interrupted\n")
    os._exit(128 + signal.SIGINT)


def _on_signal(_: int, frame: FrameType | None) -> NoReturn:
    if importer := _importer(frame):
        sys.excepthook = lambda *_: None  # C extensions print through it
        _raise_on_return_to(importer)
    raise KeyboardInterrupt


def _on_unraisable(lost: "sys.UnraisableHookArgs") -> None:
    if isinstance(lost.exc_value, KeyboardInterrupt):
        if waiting := sys._getframe().f_back:
            _raise_on_return_to(_importer(waiting) or waiting)
    else:
        sys.__unraisablehook__(lost)


def _importer(frame: FrameType | None) -> FrameType | None:
    """The frame that waits for the outermost import under way, if any is."""
    importer = None
    while frame is not None:
        if frame.f_code.co_filename.startswith("<frozen importlib."):
            importer = frame.f_back
        frame = frame.f_back
    return importer


def _raise_on_return_to(frame: FrameType) -> None:
    """A trace function runs at the frame's next line or exception, and is removed if it raises."""

    def interrupt(*_: object) -> NoReturn:
        raise KeyboardInterrupt

    frame.f_trace = interrupt
    sys.settrace(lambda *_: None)
