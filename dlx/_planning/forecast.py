"""How much work a rival has left: from its progress, and from probes where its tree allows them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dlx._cover.engines.interface import Engine, walk_work
from dlx._cover.model.parts import Part

_LOOK_BACK, _LEAST_LOOK_BACK = 3, 1.5  # the trend is taken since a third of the work
_FASTEST_RISE = 2  # of a forecast, as a power of the work
_FLATTERY = 0.05  # small branches end first, so a forecast is raised by this power of its reach
_LUMPS = 1.5  # a power must be well past this to be taken at its word
_STALL_DOUBT = 0.18  # at best, only this power of a slowing down is real
_EXPONENTIAL, _HOPEFUL_EXPONENTIAL = 10, 6  # powers at which growth is taken to be by a factor

_MOST_PARTS = 8  # that are probed
_SURE = 0.1  # a relative error
_DISTRUST = 17  # probes with an error of 1 may be out by so much, and are more often too low
_MOST_DISAGREEMENT = 100  # by which progress may differ from probes
_HUGE = 1e200


class Forecast(NamedTuple):
    """Of the work at which a search will end."""

    likely: float
    least: float


class Trend:
    """The share done is taken to grow as some power of the work.

    The power is 1 for a steady search, more for one that learns, and 0 for one that has stalled.
    """

    def __init__(self) -> None:
        self._points: list[tuple[float, float]] = []  # work, and share done
        self._last, self._last_work = Forecast(math.inf, math.inf), 1.0

    def forecast(self, work: float, done: float) -> Forecast:
        """Progress comes in lumps, so a forecast may grow only so fast."""
        rise = math.pow(min(work / self._last_work, 100), _FASTEST_RISE)
        fresh = self._fresh(work, done)
        self._last = Forecast(
            *(
                min(new, max(old * rise, 2 * work))
                for new, old in zip(fresh, self._last, strict=True)
            )
        )
        self._last_work = work
        return self._last

    def _fresh(self, work: float, done: float) -> Forecast:
        if done <= 0:
            return Forecast(math.inf, math.inf)
        done = max(done, 1 / _HUGE)
        power, steady = self._power(work, done), work / done
        if power <= 1:
            slowed = work + (steady - work) / max(power, 1e-6)
            likely = min(work + (slowed - work) * done**-_FLATTERY, _HUGE)
            return Forecast(likely, steady * (slowed / steady) ** _STALL_DOUBT)
        sure_power = 1 + (power - 1) * power / (power + _LUMPS)
        likely = _extrapolated(work, done, sure_power, _EXPONENTIAL)
        likely = work + (likely - work) * (likely / work) ** _FLATTERY
        return Forecast(likely, _extrapolated(work, done, power, _HOPEFUL_EXPONENTIAL))

    def _power(self, work: float, done: float) -> float:
        points = self._points
        while len(points) > 1 and points[1][0] * _LOOK_BACK <= work:
            del points[0]
        if not points or work > 1.1 * points[-1][0]:
            points.append((work, done))
        earlier_work, earlier_done = points[0]
        if work < _LEAST_LOOK_BACK * earlier_work:
            return 1.0
        return (math.log(done) - math.log(earlier_done)) / math.log(work / earlier_work)


def _extrapolated(work: float, done: float, power: float, exponential: float) -> float:
    """A power that is well above 1 goes on rising, up to growth by a steady factor."""
    rise = min((power - 1) / exponential, 1.0) + 1e-9
    return work * math.exp(min(math.log1p(-rise * math.log(done) / power) / rise, 400))


class Probes:
    """The size of some parts' trees, by Knuth's estimator. It gets sharper with each `sample`."""

    def __init__(self, engine: Engine, parts: Sequence[Part]):
        from random import Random

        chosen = Random(0).sample(parts, min(len(parts), _MOST_PARTS))
        self._walks = [engine.prober(part) for part in chosen if engine.matrix.holds(part)]
        self._scale = len(parts) / max(len(chosen), 1)
        self._nodes = self._squares = 0.0
        self._count = self._probing_work = 0
        self.work = len(chosen) * walk_work(engine.matrix) // 2

    @property
    def nodes(self) -> float:
        return self._nodes / self._count * self._scale

    @property
    def error(self) -> float:
        """Roughly the relative error: near 1 while a single probe outweighs all the others."""
        if not self._nodes or self._squares == math.inf:
            return 1.0
        return min(2 * math.sqrt(self._squares) / self._nodes, 1.0)

    @property
    def is_sure(self) -> bool:
        return self.error < _SURE

    def sample(self, work: float) -> None:
        """Make as many probes as that work allows, and at least one."""
        until = self._probing_work + work
        while not self._count or self._probing_work < until:
            affordable = (until - self._probing_work) * self._count / (self._probing_work + 1)
            count = max(min(int(affordable), 8 * self._count), 1)
            for walk in self._walks:
                nodes, _, square = walk.probe(count, seed=self._count)
                self._nodes = min(self._nodes + count * nodes, _HUGE)
                self._squares += count * square
            self._count += count
            spent = sum(walk.work for walk in self._walks) + 10_000 * len(self._walks)
            self.work += max(spent - self._probing_work, 10_000)
            self._probing_work = max(spent, self._probing_work + 10_000)

    def blend(self, observed: Forecast, work: float, node_work: float, done: float) -> Forecast:
        """With what progress suggests. The probes count for less as the search goes on."""
        doubt = _DISTRUST ** (self.error**2)
        probed = min(self.nodes * node_work * doubt, _HUGE)
        if work >= probed:
            return observed
        likely = min(max(observed.likely, probed / _MOST_DISAGREEMENT), probed * _MOST_DISAGREEMENT)
        weight = max(math.sqrt(done), work / probed) * (1 + self.error) / 2
        likely = math.pow(probed, 1 - weight) * math.pow(likely, weight)
        return Forecast(likely, likely / _DISTRUST**self.error)
