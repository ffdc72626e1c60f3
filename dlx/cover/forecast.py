"""How long a plan would take: its tree's size from random dives, times its measured pace."""

import random
from collections.abc import Sequence

from dlx.cover.matrix import Part
from dlx.cover.plans import Plan
from dlx.cover.walks.base import STEP, KernelWalk, Walk
from dlx.limits import Limits, clock

_MOST_PROBES = 12
_PACE_WORK = 200_000


def pace(walk: Walk) -> float:
    """Seconds a node, from the better of two short runs, since one may be interrupted."""
    paces: list[float] = []
    while len(paces) < 2 and not walk.done:
        nodes, start = walk.nodes, clock()
        walk.advance(_PACE_WORK)
        paces.append((clock() - start) / max(walk.nodes - nodes, 1))
    return min(paces, default=0.0)


class Forecast:
    """It gets sharper with each call of `sample`."""

    def __init__(self, plan: Plan, parts: Sequence[Part], node_seconds: float | None = None):
        self.plan = plan
        self.parts = [part for part in parts if plan.holds(part)]
        chosen = random.Random(0).sample(self.parts, min(len(self.parts), _MOST_PROBES))
        self._probes = [plan.probe(part) for part in chosen]
        self._summed_nodes = 0.0
        self._dives = 0
        self._dive(1)  # loads the kernel, which must not be timed
        self._work_per_dive = sum(probe.work for probe in self._probes) + 1
        if node_seconds is None:
            node_seconds = min((pace(plan.walk(part)) for part in chosen[:2]), default=0.0)
        self.node_seconds = node_seconds

    @property
    def nodes(self) -> float:
        return self._summed_nodes / self._dives * len(self.parts) / max(len(self._probes), 1)

    @property
    def seconds(self) -> float:
        return min(self.nodes * self.node_seconds, 1e300)

    def sample(self, seconds: float, limits: Limits) -> "Forecast":
        deadline = clock() + seconds
        while (left := deadline - clock()) > 0 and self._probes:
            limits.check()
            self._dive(max(int(min(left * 1e9, STEP) / self._work_per_dive), 1))
            self._work_per_dive = sum(probe.work for probe in self._probes) // self._dives + 1
        return self

    def _dive(self, dives: int) -> None:
        probe: KernelWalk
        for probe in self._probes:
            nodes = probe.dive(dives, seed=self._dives).nodes
            self._summed_nodes = min(self._summed_nodes + dives * nodes, 1e300)
        self._dives += dives
