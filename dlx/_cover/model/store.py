"""A problem's options, as numbers."""

import struct
import threading
from array import array
from itertools import accumulate
from typing import Any, NamedTuple

from dlx import limits
from dlx.limits import require_size

_MOST_WAITING = 1000  # options

_lock = threading.Lock()  # several threads may search one problem


class Arrays(NamedTuple):
    """Option k is items[starts[k]:starts[k + 1]].

    Beside each item is a primary one's weight or a secondary one's colour, and 0 for plain use.
    """

    starts: "array[int]"
    items: "array[int]"
    values: "array[int]"


class Store:
    """New options wait in lists, which take them far more quickly than arrays do."""

    def __init__(self) -> None:
        self.count = self.full_at = 0
        self.new_lengths: list[int] = []
        self.new_items: list[int] = []
        self._new_values: list[int] = []  # without the zeros at the end
        self._arrays = Arrays(array("i", [0]), array("i"), array("i"))

    def make_room(self) -> None:
        """For more options, once the count has come to `full_at`."""
        require_size(self.count + 1, len(self.arrays().items))
        self.full_at = min(self.count + _MOST_WAITING, limits.MAX_OPTIONS)

    def note_values(self, values: list[int]) -> None:
        """Of the option that is about to be added."""
        self._new_values += [0] * (len(self.new_items) - len(self._new_values)) + values

    def arrays(self) -> Arrays:
        if self.new_lengths:
            with _lock:
                self._move_new_options()
        return self._arrays

    def extend(self, lengths: Any, items: Any, values: Any) -> None:
        """From numpy arrays."""
        arrays = self.arrays()
        require_size(self.count + len(lengths), len(arrays.items) + len(items))
        ends = lengths.cumsum() + len(arrays.items)
        for to, more in zip(arrays, (ends, items, values), strict=True):
            to.frombytes(more.astype("i").tobytes())
        self.count += len(lengths)

    def extend_evenly(self, numbers: "array[int]", width: int) -> None:
        starts, items, values = self.arrays()
        require_size(self.count + len(numbers) // width, len(items) + len(numbers))
        starts.extend(range(len(items) + width, len(items) + len(numbers) + 1, width))
        items.extend(numbers)
        values.frombytes(bytes(len(numbers) * numbers.itemsize))
        self.count += len(numbers) // width

    def copy(self) -> "Store":
        twin = Store()
        twin.count, twin._arrays = self.count, Arrays(*(each[:] for each in self.arrays()))
        return twin

    def _move_new_options(self) -> None:
        _, items, values = self._arrays
        require_size(self.count, len(items) + len(self.new_items))
        ends = [*accumulate(self.new_lengths, initial=len(items))][1:]
        for to, more in zip(self._arrays, (ends, self.new_items, self._new_values), strict=True):
            to.frombytes(struct.pack(f"{len(more)}i", *more))
        values.frombytes(bytes(values.itemsize * (len(items) - len(values))))
        self.new_items, self._new_values, self.new_lengths = [], [], []
