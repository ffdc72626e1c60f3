"""Running a sweep: growing its layers, and splitting those that outgrow the memory."""

import math
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dlx._cover.engines.interface import Walk
from dlx._cover.engines.limbs import value_of
from dlx._cover.engines.sweep import layers
from dlx._cover.engines.sweep.diagram import FIELDS, NOTHING, Diagram, Drawing, new_node
from dlx._cover.engines.sweep.layers import Layers, Worker
from dlx._cover.model.matrix import Ints, Matrix, Reals
from dlx._cover.model.parts import Layer, Ledger, Part, Solution
from dlx._cover.reasoning.orders import bulk
from dlx.jit.words import paged_zeros
from dlx.limits import Limits, Memory

LEAST_POOL = 1 << 15  # words, which it takes whatever the budget
_FIRST_POOL, _GROWTH = 1 << 18, 4
_BYTES_PER_WORD = 20  # of the pool: a layer is copied out of it, to move it or to save it
_OVERDRAFT, _HOPELESS_SPLITS = 1 << 21, 32  # bytes, and layers waiting; past both it withdraws
_FIRST_NODES, _MOST_NODES = 1 << 16, 2**31 - 1
_TRIAL, _FULL_GAIN = 1_000_000, 1.5  # work; and the logarithm of the paths that one state merges
_THIN = 35  # bits, of a frontier that takes some milliseconds
_WIDENING = 0.4  # measured: the states grow with the width by this power of their growth so far
_WORK_PER_NEW_WORD = 12  # the system is slow to hand out memory
_WORK_PER_START, _SHARDS_PER_THREAD = 100_000, 2


class Plan(NamedTuple):
    """One kind of state, laid out for one order."""

    matrix: Matrix
    order: Ints
    start: Ints
    """The key of the first state, as one row; or no row, if there is plainly no solution."""
    forced: list[int]  # the options that the first state has taken
    effort: Ints  # by stage: a guess at the work of one state
    widths: Reals  # by stage: the bits of a state, if its number grows with those; or else zeros
    expanding: Callable[[Worker], Any]
    kernel: Callable[[Any], None]


def _layer_of(part: Part) -> Layer:
    assert part.layer is not None
    return part.layer


class Sweep(Walk):
    """Several threads may advance it at once."""

    def __init__(self, plan: Plan, part: Part, layer: Layer, memory: Memory):
        super().__init__(part._replace(layer=None))
        self.totals: Counter[tuple[int, ...]] = Counter()
        """By the key at the end, which holds nothing but the tallies."""
        self._plan, self._memory, self._words = plan, memory, plan.start.shape[1]
        self._bulk, self._is_resumed = bulk(plan.widths), layer.stage > 0
        self._waiting = [part._replace(layer=layer)]  # a stack, whose last part is the deepest
        self._current, self._share_done = self._waiting[0], 0.0
        self._layers: Layers | None = None
        self._pool, self._drawing = np.empty(0, np.int64), Drawing()
        self._read, self._merged, self._spent = np.zeros((3, len(plan.effort)), np.int64)
        self._lock, self._idle, self._busy = threading.Lock(), list[Any](), 0

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        while work > 0 and (expanding := self._join()):
            worker = expanding.worker
            worker.pause_at = work
            try:
                self._plan.kernel(expanding)
            finally:
                work -= worker.work
                has_stopped = self._leave(expanding)
            if not has_stopped:
                break
        return []

    @property
    def capacity(self) -> int:
        return max(self._layers.shards // _SHARDS_PER_THREAD, 1) if self._layers else 1

    @property
    def log_done(self) -> float:
        return math.log(self.part.share or 1e-300) - math.log1p(self.work_left / (self.work + 1))

    @property
    def work_left(self) -> float:
        """Each stage is taken to cost as the last few did, and more where the frontier widens."""
        now, widths = self._layers, self._plan.widths
        if now is None or not len(done := np.flatnonzero(self._merged[: now.stage])):
            return float(now.rows * self._plan.effort[now.stage :].sum() if now else self.work)
        recent = done[-max(len(done) // 10, 1) :]
        width, states = widths[recent].mean(), self._merged[recent].mean()
        rate = _WIDENING * math.log(states + 1) / (width + 1)
        ahead = np.exp((rate * (widths[now.stage :] - width)).clip(max=100)).sum()
        left = (ahead - now.share_of_layer) * self._spent[recent].mean()
        left = max(left, 1) * (1 + len(self._waiting)) * 2.0 ** min(len(self._waiting), 100)
        return float(left)

    @property
    def promise(self) -> float | None:
        """A sweep that merges little is only a slow search, and a wide frontier seldom wins."""
        gain, widths = np.log((self._read + 1) / (self._merged + 1)).sum(), self._plan.widths
        merging = min(gain / _FULL_GAIN + _TRIAL / (self.work + _TRIAL) + self._is_resumed, 1)
        return float(2.3 * merging**2 * (min(_THIN / self._bulk, 1.5) ** 3 if widths.any() else 1))

    @property
    def share_done(self) -> float:
        first = _layer_of(self._current).stage
        passed = self._layers.stage - first if self._layers else 0
        return self._share_done + self._current.share * passed / (len(self._plan.effort) - first)

    def ledger(self) -> Ledger:
        parts = self._waiting.copy()
        if self._layers:
            parts.append(self._unloaded(self._layers))
        return Ledger(self.part.weight * self.found, parts[::-1])

    def donate(self) -> Part | None:
        """Only what has had to be split off."""
        with self._lock:
            return self._waiting.pop(0) if self._waiting and self._layers else None

    def _join(self) -> Any:
        """What a thread needs to take part, or None if there is nothing for it to do."""
        with self._lock:
            while not self._busy and not self.done and not self._is_running:
                self._restart()
            if self._layers is None or not self._is_running:
                return None
            self._busy += 1
            return self._idle.pop() if self._idle else self._plan.expanding(Worker(self._layers))

    def _leave(self, expanding: Any) -> bool:
        """Returns whether the layers need attention."""
        with self._lock:
            self._book(expanding.worker)
            self._idle.append(expanding)
            self._busy -= 1
            if self._layers and self._layers.status == layers.FINISHED and not self._busy:
                self._finish(self._layers)
            return not self._is_running

    @property
    def _is_running(self) -> bool:
        return self._layers is not None and self._layers.status == layers.RUNNING

    def _book(self, worker: Worker) -> None:
        self.work, self.nodes = self.work + worker.work, self.nodes + worker.nodes
        worker.work = worker.nodes = 0

    def _unloaded(self, now: Layers) -> Part:
        layer = _layer_of(self._current)._replace(stage=now.stage, rows=Worker(now).unload())
        left = self._current.share + self._share_done - self.share_done
        return self._current._replace(layer=layer, share=max(left, 0.0))

    def _finish(self, now: Layers) -> None:
        for row in Worker(now).unload().tolist():
            self._add_result(tuple(row[: self._words]), value_of(row[self._words :]))
        self._share_done += self._current.share
        self._layers, self._idle, self.done = None, [], not self._waiting
        if self.done:
            self._pool = np.empty(0, np.int64)
            self._memory.claim(self, 0)

    def _add_result(self, key: tuple[int, ...], count: int) -> None:
        self.totals[key] += count
        self.found += count

    def _restart(self) -> None:
        """Load the deepest layer that waits, or the current one again in a better fitting form."""
        words = len(self._pool) or _FIRST_POOL
        if self._layers and self._layers.status == layers.FINISHED:
            self._finish(self._layers)
            return
        is_full = self._layers is not None and self._layers.status == layers.FULL
        if self._layers:
            part, self._share_done = self._unloaded(self._layers), self.share_done
            self._waiting.append(part)
            self._layers, self._idle = None, []
        if is_full:
            self.work += _WORK_PER_NEW_WORD * words
            words = self._after_overflow(words)
        self._load(words)

    def _after_overflow(self, words: int) -> int:
        """The size of the next pool."""
        if (granted := self._granted(_GROWTH * words)) >= 1.2 * words:
            return granted
        return words if self._split() else 2 * words

    def _granted(self, words: int) -> int:
        """Of a pool, beside the layers that wait."""
        held = sum(part.layer.rows.nbytes for part in self._waiting[:-1] if part.layer)
        size = self._memory.claim(self, held + _BYTES_PER_WORD * words) - held
        if size < -_OVERDRAFT and len(self._waiting) > _HOPELESS_SPLITS:
            raise MemoryError
        return max(size // _BYTES_PER_WORD, LEAST_POOL)

    def _split(self) -> bool:
        """Halve the deepest layer, unless it is one state. The halves merge no more."""
        part = self._waiting[-1]
        layer = _layer_of(part)
        if len(layer.rows) < 2:
            return False
        self._pool = np.empty(0, np.int64)  # to make room for the copies
        halves = (layer._replace(rows=rows.copy()) for rows in np.array_split(layer.rows, 2))
        self._waiting[-1:] = [part._replace(layer=each, share=part.share / 2) for each in halves]
        return True

    def _load(self, words: int) -> None:
        words = words if len(self._waiting) == 1 and words > _FIRST_POOL else self._granted(words)
        layer = _layer_of(self._waiting[-1])
        rows = layer.rows
        if layers.needs_a_limb(rows):
            rows = np.pad(rows, [(0, 0), (0, 1 + (rows.shape[1] - self._words) // 8)])
        least = 3 * rows.size // 2 + 8 * layers.chunk_words(rows.shape[1])
        if words < least and (words := self._granted(2 * least)) < least and self._split():
            return
        if not max(words, least) <= len(self._pool) < 1.2 * max(words, least):
            self._pool = np.empty(0, np.int64)
            try:
                self._pool = paged_zeros(max(words, least), np.int64)  # which frees at once
            except MemoryError:
                self._memory.shrink(self)
                if not self._split():
                    raise
                return
        limbs = rows.shape[1] - self._words
        now = Layers(self._pool, self._words, limbs, self._plan.effort, self._drawing)
        now.read, now.merged, now.spent = self._read, self._merged, self._spent
        (worker := Worker(now)).load(layer.stage, rows)
        self._book(worker)
        self.work += _WORK_PER_START
        self._current = self._waiting.pop()._replace(layer=layer._replace(rows=rows[:0].copy()))
        self._layers, self._idle = now, [self._plan.expanding(worker)]


class DrawingSweep(Sweep):
    """It draws a diagram, on one thread. It raises MemoryError where a count would split."""

    def __init__(self, plan: Plan, part: Part, layer: Layer, memory: Memory):
        super().__init__(plan, part, layer, memory)
        self._drawing, self.root = Drawing(_FIRST_NODES + len(plan.forced)), NOTHING
        for option in plan.forced:  # each on top of the one before, from the empty solution
            new_node(self._drawing, option, self._drawing.size - 1, NOTHING)
        layer.rows[:, -1] = self._drawing.size - 1

    @property
    def capacity(self) -> int:
        return 1

    def diagram(self, limits: Limits) -> Diagram:
        """Once it is done."""
        return Diagram(self._drawing.nodes, self.root, self._plan.matrix.option_numbers, limits)

    def _add_result(self, key: tuple[int, ...], count: int) -> None:
        assert self.root == NOTHING, "the last stage merges all states"
        self.root = count

    def _after_overflow(self, words: int) -> int:
        d = self._drawing
        is_full, d.size = FIELDS * d.size == len(d.nodes), d.kept
        if not is_full:
            return super()._after_overflow(words)
        wanted = min(_GROWTH * d.nodes.nbytes, 4 * FIELDS * _MOST_NODES)
        nodes = (self._memory.claim(d, wanted + d.nodes.nbytes) - d.nodes.nbytes) // (4 * FIELDS)
        if FIELDS * nodes < 1.2 * len(d.nodes):
            raise MemoryError
        old, d.nodes = d.nodes, np.empty(FIELDS * nodes, np.int32)
        d.nodes[: FIELDS * d.size] = old[: FIELDS * d.size]
        return words

    def _split(self) -> bool:
        raise MemoryError
