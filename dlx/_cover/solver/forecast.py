"""How much work a search has left, and the share that this earns it. All is on a log scale."""

import math
import random
from collections.abc import Sequence

from dlx._cover.engines.interface import Engine, walk_work
from dlx._cover.model.parts import Part
from dlx._cover.solver import tuning

_LARGEST_LOG = 600  # that a float can hold, with room to spare
_PROBED_PARTS = 4


def share_for(work: float, left: float) -> float:
    """A forecast can be wrong by any factor, so no search is ever left out."""
    return math.pow(min(max(work / left, 1 / tuning.HOPELESS), 8), tuning.TRUST)


def least_share() -> float:
    return share_for(1, math.inf)


class Forecast:
    """The share done is taken to grow as some power of the work.

    The power is 1 for a steady search, more for one that learns, and 0 for one that has stalled.
    """

    def __init__(self) -> None:
        self._points: list[tuple[float, float]] = []  # work, and the logarithm of the share done
        self._probes, self._probed_nodes, self._rng = 0, 0.0, random.Random(0)

    def work_left(self, work: float, nodes: int, logs: Sequence[float], whole: float) -> float:
        """`logs` are the logarithms of shares that are done, out of the `whole`."""
        if (top := max(logs, default=-math.inf)) == -math.inf:
            return math.inf
        log_done = min(top + math.log(sum(math.exp(it - top) for it in logs) / whole), 0)
        power = self._power(work, log_done)
        # A high power goes on rising, up to growth by a steady factor, as on a long strip.
        rise = min(max((power - 1) / tuning.EXPONENTIAL, 1e-9), 1)
        left = work * math.expm1(min(math.log1p(-rise * log_done / power) / rise, _LARGEST_LOG)) + 1
        probed = self._probed_nodes / max(self._probes, 1) * work / max(nodes, 1) - work
        return math.sqrt(left) * math.sqrt(probed) if probed > 0 else left

    def probe(self, engine: Engine, parts: Sequence[Part], budget: float) -> int:
        """Measure the parts' trees by Knuth's estimator, some more. Returns the work."""
        chosen, work = self._rng.sample(parts, min(len(parts), _PROBED_PARTS)), 0
        probes, nodes = self._probes + 1, 0.0
        for walk in (engine.prober(part) for part in chosen if engine.matrix.holds(part)):
            count, total = 0, 0.0
            while not count or walk.work + 5000 * count.bit_length() < budget / len(chosen) / 2:
                total += (count + 1) * walk.probe(count + 1, self._rng.getrandbits(30)).nodes
                count += count + 1
            nodes, work = nodes + total / count, work + walk.work + walk_work(engine.matrix)
        self._probed_nodes += probes * min(nodes * len(parts) / max(len(chosen), 1), 1e200)
        self._probes += probes
        return work

    def _power(self, work: float, log_done: float) -> float:
        points = self._points
        while len(points) > 1 and points[1][0] * tuning.LOOK_BACK <= work:
            del points[0]
        if not points or work > 1.1 * points[-1][0]:
            points.append((work, log_done))
        earlier_work, earlier_log = points[0]
        if work < 1.5 * earlier_work:
            return 1.0
        power = (log_done - earlier_log) / math.log(work / earlier_work)
        return power if power > 1 else math.sqrt(max(power, 0.06))  # progress comes in lumps
