"""What can go wrong, sorted by whose turn it is to act."""

import errno
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any


class SpecError(ValueError):
    """Bad input. It reads `file:line: cause; mend`, leaving out what is not known."""

    def __init__(self, cause: str, line: int | None = None, *, mend: str = "", file: str = ""):
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.mend = mend
        self.file = file

    def __str__(self) -> str:
        text = f"{self.cause}; {self.mend}" if self.mend else self.cause
        if self.line is None:
            return f"{self.file}: {text}" if self.file else text
        return f"{self.file}:{self.line}: {text}" if self.file else f"line {self.line}: {text}"


class Stopped(Exception):
    """The search hit a limit before it could answer. `count` solutions are known to exist."""

    best: Any = None
    """In a search for the cheapest: the best `Optimum` so far, which is unproved."""
    bound: Any = -math.inf
    """And what no solution can cost less than."""

    def __init__(self, reason: str = "out of time", count: int = 0):
        super().__init__(reason)
        self.reason = reason
        self.count = count

    def __str__(self) -> str:
        return self.reason


class ModelError(ValueError):
    """A problem was stated wrongly: an unknown item, a colour on a primary item, and the like."""


class UsageError(ValueError):
    """A search was asked for what it cannot do, such as an engine for a state space."""


class ClusterError(RuntimeError):
    """A Dask cluster cannot be reached, has no fit workers, or failed."""


class PluginError(Exception):
    """A plugin broke its contract. The message names the plugin and the mend."""


def shown(text: object, width: int = 40) -> str:
    """Quote a user's text for a message, short and with control characters spelt out."""
    if isinstance(text, str):
        return repr(text if len(text) <= width else text[:width] + "...")
    return repr(text)


def shown_count(number: int, one: str, many: str) -> str:
    """In full, unless it would fill a line."""
    if number < 10**40:
        return f"{number:,} {one if number == 1 else many}"
    return f"about 10^{math.log10(number):.1f} {many}"


def describe(error: BaseException) -> str:
    """One line for an exception. dlx's own speak for themselves; others need their type."""
    if isinstance(error, PluginError | ModelError):
        return str(error)
    return f"{type(error).__name__}: {' '.join(str(error).split())}".removesuffix(": ")


def is_out_of_memory(error: BaseException | None) -> bool:
    """Also where memory was wanted for a thread's stack, a process or a library, or as a cause."""
    match error:
        case None:
            return False
        case MemoryError() | OSError(errno=errno.ENOMEM):
            return True
        case RuntimeError() if str(error) == "can't start new thread":
            return True
        case ImportError() | OSError() if "failed to map segment" in str(error):
            return True
    return is_out_of_memory(error.__cause__)


@contextmanager
def blamed_on(plugin: str, method: str) -> Iterator[None]:
    """Turn a crash in a plugin's code into an error that says where to look."""
    try:
        yield
    except (SpecError, Stopped, PluginError, UsageError, MemoryError):
        raise
    except Exception as error:
        raise PluginError(f"plugin {plugin!r} failed in {method}: {describe(error)}") from error


def closest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """For "did you mean"."""
    import difflib

    return next(iter(difflib.get_close_matches(word, list(known), 1, likeness)), None)
