"""A first try at a small, plain cover, on links that are kept ready."""

import threading
from collections.abc import Sequence

import numpy as np

from dlx._cover.engines.links.kernel import DORMANT, DOWN, NODE, ONE, UP, Links, link_option, search
from dlx._cover.model.matrix import Flags, Indices, Matrix
from dlx._cover.model.parts import Solution
from dlx._cover.model.problem import ExactCover, plain_arrays
from dlx.jit import Struct, inline, kernel
from dlx.jit.lanes import LANES

_SEEKING_WORK, _COUNTING_WORK = 1_500_000, 400_000
_ITEMS, _OPTIONS, _ENTRIES = 4096, 8192, 32_768
_WRITTEN = 1 << 15  # numbers, in all the solutions that it lists
_FREE, _USED_UP = 0, -1

_threads = threading.local()


def quickly(
    problem: ExactCover, take: Sequence[int], omit: Sequence[int], wanted: int
) -> tuple[int, list[Solution]] | None:
    """The count and no solutions, if `wanted` is 0; or else up to so many. None if it gives up."""
    arrays, primary = plain_arrays(problem), len(problem.primary)
    width = primary + len(problem.secondary)
    if not arrays or width > _ITEMS or len(problem) > _OPTIONS or len(arrays.items) > _ENTRIES:
        return None
    bench = getattr(_threads, "bench", None) or _Bench()
    _threads.bench = None  # lest a signal's handler use it too
    for source, view in zip(arrays, bench.views, strict=True):
        view[: len(source)] = source
    loading, links = bench.loading, bench.links
    if take or omit:
        loading.decisions[: len(take) + len(omit)] = (*take, *(~option for option in omit))
    loading.options, loading.decision_count = len(problem), len(take) + len(omit)
    links.wanted = min(wanted, _WRITTEN // (primary + 1))
    links.exact, links.primary, links.width = primary, primary, width
    _load(loading)
    search(links)
    found, solutions, at = links.found, [], 0
    written = links.out[: links.written].tolist()
    is_enough = links.level < 0 or found == wanted > 0
    _threads.bench = bench
    while at < len(written):
        start, at = at + 1, at + 1 + written[at]
        solutions.append([*take, *written[start:at]])
    return (found, solutions) if is_enough else None


class _Loading(Struct):
    links: Links
    options: int
    decisions: Indices
    decision_count: int
    is_out: Flags  # by option
    color: Indices  # by item: how the options taken have used it

    def __init__(self, links: Links):
        super().__init__()
        self.links = links
        self.decisions, self.color = np.zeros(2 * _OPTIONS, np.int32), np.zeros(_ITEMS, np.int32)
        self.is_out = np.zeros(_OPTIONS, np.bool_)


class _Bench:
    def __init__(self) -> None:
        starts = np.arange(_OPTIONS + 1, dtype=np.int32) * (_ENTRIES // _OPTIONS)
        items, values = np.zeros((2, _ENTRIES), np.int32)
        once = np.ones(_ITEMS, np.int64)
        self.links = Links(Matrix(starts, items, values, once, once, _ITEMS))
        self.links.out = np.empty(_WRITTEN, np.int32)
        self.loading = _Loading(self.links)
        self.views = starts.data, items.data, values.data


@kernel
def _load(q: _Loading) -> None:
    """Make the links those of what is left after the decisions."""
    s, options, primary, width = q.links, q.options, q.links.primary, q.links.width
    s.pause_at = _SEEKING_WORK if s.wanted else _COUNTING_WORK
    s.level = s.found = s.work = s.written = s.top = s.scan_from = s.mark[1] = 0
    s.nodes = 1  # so that the search does not link them again
    for option in range(options):
        q.is_out[option] = False
    for item in range(width + LANES):
        s.key[item] = item + DORMANT * (item >= primary)
    for item in range(width):
        s.links[item * NODE + UP] = s.links[item * NODE + DOWN] = item * NODE
        s.room[item], q.color[item] = 0, _FREE
    for index in range(q.decision_count):
        _decide(q, q.decisions[index])
    for option in range(options):
        if not q.is_out[option] and _fits(q, option):
            link_option(s, option)
            for entry in range(s.starts[option], s.starts[option + 1]):
                s.key[s.items[entry]] += ONE
                s.owners[entry] = option


@inline
def _decide(q: _Loading, decision: int) -> None:
    """The options to take come first. A clash leaves nothing to search."""
    s, option = q.links, max(decision, ~decision)
    is_sound = not q.is_out[option]
    q.is_out[option] = True
    if decision >= 0:
        is_sound, has_primary = _fits(q, option), False
        for entry in range(s.starts[option], s.starts[option + 1]):
            item = s.items[entry]
            q.color[item] = s.values[entry] if s.values[entry] else _USED_UP
            s.key[item], has_primary = s.key[item] | DORMANT, has_primary or item < s.primary
        is_sound &= has_primary
    if not is_sound:
        s.level = -1


@inline
def _fits(q: _Loading, option: int) -> bool:
    s, fits = q.links, True
    for entry in range(s.starts[option], s.starts[option + 1]):
        color = q.color[s.items[entry]]
        fits &= (color == _FREE) | (color == s.values[entry])
    return fits
