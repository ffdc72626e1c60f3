"""The one kernel that is compiled for each space. The searches call it through its address.

It lists a state's moves as records: the move, an estimate, and the words of the next state. The
estimate is 0 at a goal, and elsewhere at least 1.
"""

import functools
import inspect
import re
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx.errors import ModelError
from dlx.jit import Constant, Struct, fingerprint, inline, kernel
from dlx.jit.words import FAILED, signed_like

MOVE, ESTIMATE, STATE = 0, 1, 2
DEAD_END = 1 << 24
NO_ROOM = FAILED - 1

EVERY_MOVE, ONWARD, ITSELF = 0, 1, 2
"""What to list: all moves; all but those to the state `behind`; only a record of the state."""

_FIRST_RECORDS, _MOST_WORDS = 1024, 1 << 25


class Records(Struct):
    width: Constant
    data: NDArray[np.int64]
    words: NDArray[np.int64]
    wanted: int
    source: int
    behind: int
    target: int  # these three are places in `words`: of two states, and of the first new record


class Expander:
    def __init__(self, functions: tuple[Any, ...], start: Any, data: Sequence[int] | None):
        self._is_tuple = isinstance(start, tuple)
        self.width = len(start) if self._is_tuple else 1
        self.size = STATE + self.width
        self._data = np.array(data or [], np.int64)
        self._expand = _kernel(*functions, self.width, self._is_tuple, data is not None)
        self._own, self._lock = self.records(), threading.Lock()

    def records(self) -> Records:
        records = Records()
        records.width, records.data = self.width, self._data
        records.words = np.zeros(_FIRST_RECORDS * self.size, np.int64)
        return records

    @property
    def address(self) -> int:
        """Of its machine code, which exists once it has been called."""
        return int(self._expand.address)

    def state_in(self, words: Sequence[int]) -> Any:
        return tuple(words) if self._is_tuple else words[0]

    def moves(self, state: Any) -> list[tuple[int, int, Any]]:
        return [(move, far, self.state_in(at)) for move, far, *at in self._list(state, EVERY_MOVE)]

    def estimate(self, state: Any) -> int:
        return self._list(state, ITSELF)[0][ESTIMATE]

    def mend(self, records: Records, trouble: int) -> None:
        """Make more room, or repeat a call that failed, so that Python hears why."""
        if trouble == FAILED:
            self._call(records)
        if len(records.words) > _MOST_WORDS:
            raise ModelError("the moves of a state, or of those on one path, seem to be endless")
        records.words = np.resize(records.words, 2 * len(records.words))

    def _list(self, state: Any, wanted: int) -> list[list[int]]:
        with self._lock:
            records = self._own
            records.words[: self.width], records.wanted, records.target = state, wanted, self.width
            while (end := self._call(records)) == NO_ROOM:
                self.mend(records, end)
            found: list[list[int]] = records.words[self.width : end].reshape(-1, self.size).tolist()
        return found

    def _call(self, records: Records) -> int:
        try:
            return int(self._expand(records))
        except Exception as error:
            if not type(error).__module__.startswith("numba"):
                raise
            raise ModelError(f"numba cannot compile the state space: {_gist(error)}") from error


def _gist(error: Exception) -> str:
    """numba's first complaint, and the innermost place that it names."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    complaint = next((line for line in lines if not line.startswith("Failed in")), "")
    place = re.search(r'File "(.*?)", line (\d+)', text)
    if place and __file__.endswith(place[1].lstrip("./\\")):
        return "moves must yield pairs of a whole number and a state of as many words as `start`"
    return f"{complaint} ({place[1]}:{place[2]})" if place else complaint


def _kernel(*space: Any) -> Any:
    """Spaces of the same functions share one, if the globals that they read are the same too."""
    key = fingerprint(expand := _new_kernel(*space))
    return _shared_kernel(space, key) if key else expand


@functools.lru_cache(64)
def _shared_kernel(space: tuple[Any, ...], _: str) -> Any:
    return _new_kernel(*space)


def _new_kernel(
    moves: Any, is_goal: Any, heuristic: Any, width: int, is_tuple: bool, has_data: bool
) -> Callable[[Records], int]:
    moves, is_goal = _taking_data(moves, has_data), _taking_data(is_goal, has_data)
    heuristic = _taking_data(heuristic, has_data) if heuristic else inline(lambda state, data: 0)
    load = _loader(width) if is_tuple else inline(lambda r, at: r.words[at])
    words_of = inline(lambda state: state) if is_tuple else inline(lambda state: (state,))

    @inline
    def record(r: Records, at: int, move: int, state: Any) -> None:
        guess = 0 if is_goal(state, r.data) else min(max(heuristic(state, r.data), 1), DEAD_END)
        r.words[at + MOVE], r.words[at + ESTIMATE] = move | 0, int(guess)
        for k, word in enumerate(words_of(state)):
            r.words[at + STATE + k] = word

    def expand(r: Records) -> int:
        """Gives the end of the new records, or `NO_ROOM`."""
        here, at = load(r, r.source), r.target
        if r.wanted == ITSELF:
            record(r, at, 0, here)
            return at + STATE + width
        behind, is_onward = load(r, r.behind), r.wanted == ONWARD
        for move, following in moves(here, r.data):
            if at + STATE + width > len(r.words):
                return NO_ROOM
            state = signed_like(following, here)
            if not (is_onward and state == behind):
                record(r, at, move, state)
                at += STATE + width
        return at

    return kernel(expand, _nrt=True)  # the user's functions may make lists


def _taking_data(function: Any, has_data: bool) -> Any:
    plain = getattr(function, "py_func", function)
    try:
        if not inspect.isfunction(plain):
            raise TypeError
        inspect.signature(plain).bind(*range(1 + has_data))
    except TypeError:
        wanted = "a state and the data" if has_data else "a state alone, as there is no data"
        name = getattr(function, "__name__", function)
        raise ModelError(f"{name} must be a function of {wanted}") from None
    if function is plain:
        function = inline(function, error_model="python")
    return function if has_data else inline(lambda state, _: function(state))


def _loader(width: int) -> Any:
    """A tuple's length must be known when it is compiled, so each word gets a step of its own."""
    if width == 0:
        return inline(lambda r, at: ())
    shorter = _loader(width - 1)
    return inline(lambda r, at: shorter(r, at) + (r.words[at + width - 1],))  # noqa: RUF005
