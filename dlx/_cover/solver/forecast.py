"""How much work a search has left, and the share that this earns it. All is on a log scale."""

import math
from collections.abc import Sequence

from dlx._cover.engines.interface import Walk
from dlx._cover.solver import tuning

_LARGEST_LOG = 600  # that a float can hold, with room to spare


def share_for(work: float, left: float) -> float:
    """A forecast can be wrong by any factor, so no search is ever left out."""
    return math.pow(max(work / (work + left), 1 / tuning.HOPELESS), tuning.TRUST)


def least_share() -> float:
    return share_for(1, math.inf)


class Forecast:
    """The share done is taken to grow as some power of the work.

    The power is 1 for a steady search, more for one that learns, and 0 for one that has stalled.
    A sweep has allowed for its own trend.
    """

    def __init__(self, follows_trend: bool):
        self._follows_trend = follows_trend
        self._points: list[tuple[float, float]] = []  # work, and the logarithm of the share done
        self._halved = 0.0, 1.0  # the work, and the share left, when that was last halved
        self._probed_nodes = 0.0

    def work_left(self, work: float, nodes: int, logs: Sequence[float], whole: float) -> float:
        """`logs` are the logarithms of shares that are done, out of the `whole`."""
        if (top := max(logs, default=-math.inf)) == -math.inf:
            return math.inf
        log_done = min(top + math.log(sum(math.exp(it - top) for it in logs) / whole), 0)
        left = work * math.expm1(min(-log_done / self._power(work, log_done), _LARGEST_LOG)) + 1
        if (probed := self._probed_nodes * work / max(nodes, 1) - work) > 0:
            left = math.sqrt(left) * math.sqrt(probed)
        if (share_left := -math.expm1(log_done)) < self._halved[1] / 2:
            self._halved = work, share_left
        # However near its end it looks, a search that is stuck there must let the others go on.
        return max(left, (work - self._halved[0]) / 2)

    def glance(self, walk: Walk) -> None:
        """A few probes of the whole tree, by a walk that has not begun."""
        nodes, before = walk.probe(1, 0).nodes, walk.work
        if count := int(min(tuning.GLANCE / (before + 1), 200)):
            nodes = (nodes + count * walk.probe(count, 1).nodes) / (count + 1)
        self._probed_nodes = min(nodes, 1e200)

    def _power(self, work: float, log_done: float) -> float:
        points = self._points
        while len(points) > 1 and points[1][0] * tuning.LOOK_BACK <= work:
            del points[0]
        if not points or work > 1.1 * points[-1][0]:
            points.append((work, log_done))
        earlier_work, earlier_log = points[0]
        if work < 1.5 * earlier_work or not self._follows_trend:
            return 1.0
        power = (log_done - earlier_log) / math.log(work / earlier_work)
        return power if power > 1 else math.sqrt(max(power, 0.25))  # progress comes in lumps
