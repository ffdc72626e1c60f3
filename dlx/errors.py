"""What can go wrong, sorted by whose turn it is to act."""

import errno
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any


class SpecError(ValueError):
    """Bad input: its `cause`, and where they are known its `line`, its `file` and how to `mend` it.

    >>> print(dlx.SpecError("it is too wide", 3, mend="cut it", file="tray.txt"))
    tray.txt:3: it is too wide; cut it
    """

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
    """A search hit a limit, which `reason` names. `count` solutions are known to exist.

    A search for the cheapest leaves its `best` `Optimum` so far, and a `bound` that none is under.

    >>> dlx.count(dlx.load("specs/one_sided_9x10.txt"), timeout=0)
    Traceback (most recent call last):
    dlx.errors.Stopped: out of time
    """

    best: Any = None
    bound: Any = -math.inf

    def __init__(self, reason: str = "out of time", count: int = 0):
        super().__init__(reason)
        self.reason = reason
        self.count = count

    def __str__(self) -> str:
        return self.reason


class ModelError(ValueError):
    """A problem was stated wrongly: an unknown item, a colour on a primary item, and the like.

    >>> dlx.ExactCover("aa")
    Traceback (most recent call last):
    dlx.errors.ModelError: item 'a' is declared twice
    """


class UsageError(ValueError):
    """A search was asked for what it cannot do, such as an engine for a state space.

    >>> dlx.count(dlx.ExactCover(), limit=-1)
    Traceback (most recent call last):
    dlx.errors.UsageError: limit must be 0 or more, not -1
    """


class ClusterError(RuntimeError):
    """A Dask cluster cannot be reached, has no fit workers, or failed.

    >>> issubclass(dlx.ClusterError, RuntimeError)
    True
    """


class PluginError(Exception):
    """A plugin broke its contract, as by an answer that fails its own check. The message says how.

    >>> puzzle = dlx.load("specs/cube.txt")
    >>> puzzle.check = lambda answer: False
    >>> dlx.solve(puzzle)
    Traceback (most recent call last):
    dlx.errors.PluginError: plugin 'soma' gave an answer that fails its own check; ...
    """


def shown(text: object, width: int = 40) -> str:
    """Quote a user's text for a message, short and with control characters spelt out."""
    if isinstance(text, str):
        return repr(text if len(text) <= width else text[:width] + "...")
    return repr(text)


def counted(number: int, one: str, many: str = "") -> str:
    """A number with its noun: in full, unless it would fill a line."""
    noun = one if number == 1 else many or f"{one}s"
    return f"{number:,} {noun}" if number < 10**40 else f"about 10^{math.log10(number):.1f} {noun}"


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
