"""What `auto` does: choose a plan by sampling, spending a small share of the search's own time."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from dlx.cover.forecast import Forecast, pace
from dlx.cover.kernels.memo import MOST_NODES
from dlx.cover.matrix import Matrix, Part
from dlx.cover.order import frontier, ordering_seconds, sweep_orders
from dlx.cover.plans import MemoPlan, Plan, SweepPlan, fewest_options
from dlx.cover.reduction import reduced, reduction_seconds
from dlx.cover.splitting import split_by_symmetry
from dlx.cover.symmetry import Group
from dlx.cover.walks.base import STEP, Walk
from dlx.cover.walks.memo import MemoWalk
from dlx.cover.walks.sweep import build_sweep
from dlx.limits import Limits, clock

_TRIAL_WORK, _TRIAL_WORK_PER_ENTRY = 600_000, 30
# A step of planning is taken if the search looks so many times longer than the step.
_ORDERING_PAYS, _REORDERING_PAYS, _REDUCTION_PAYS = 6, 25, 40
_SAMPLING_SHARE, _LEAST_SAMPLING, _MOST_SAMPLING = 0.005, 1.5e-4, 0.1
_PILOT_SHARE, _MOST_PILOT = 0.05, 1.0
_SECONDS_PER_PART, _MOST_PARTS = 2e-3, 500


class Choice(NamedTuple):
    plan: Plan
    parts: Sequence[Part]
    seconds: float
    """A guess at one thread's time."""
    begun: Walk | None = None
    """A walk through all of `parts` that planning began, and that may as well go on."""


class Planner:
    """`symmetries`, if given, makes the group by which the search may be cut down."""

    def __init__(
        self,
        engine: str,
        threads: int,
        limits: Limits,
        symmetries: Callable[[], Group] | None = None,
    ):
        self._engine = engine
        self._threads = threads
        self._limits = limits
        self._symmetries = symmetries

    def choose(self, matrix: Matrix, whole: Part) -> Choice:
        """`matrix` is a residual, and `whole` the part that stands for all of it."""
        if self._engine == "memo" and (sweeps := self._sweeps(matrix, whole, math.inf)):
            return Choice(_with_memo(sweeps), [whole], 0.0)

        plan = fewest_options(matrix, self._engine)
        trial = plan.walk(whole)
        for _ in range(1 + _TRIAL_WORK_PER_ENTRY * len(matrix.items) // STEP):
            self._limits.check()
            trial.advance(min(_TRIAL_WORK + _TRIAL_WORK_PER_ENTRY * len(matrix.items), STEP))
        node_seconds = pace(trial)
        if trial.done:
            return Choice(plan, [whole], 0.0, trial)
        best = self._sampled(Forecast(plan, [whole], node_seconds))

        if best.seconds > _REDUCTION_PAYS * reduction_seconds(matrix):
            smaller = reduced(matrix)
            if len(smaller.items) < len(matrix.items):
                matrix = smaller
                best = self._sampled(Forecast(fewest_options(matrix, self._engine), [whole]))
        rivals, sweeps = [best], []
        if self._engine != "links" and best.seconds > _ORDERING_PAYS * ordering_seconds(matrix):
            sweeps = self._sweeps(matrix, whole, best.seconds)
            rivals += sorted(sweeps, key=_seconds)[:1]
        best = min(rivals, key=_seconds)
        if self._symmetries is not None and best.seconds > 2 * _SECONDS_PER_PART:
            best = self._with_symmetry(rivals, best, self._symmetries())
        if self._engine == "auto" and sweeps and (memo := self._pilot(sweeps, whole, best)):
            return memo
        goes_on = best.plan is plan and best.parts == [whole]
        return Choice(best.plan, best.parts, best.seconds, trial if goes_on else None)

    def _sampled(self, forecast: Forecast, at_stake: float = math.inf) -> Forecast:
        forecast.sample(_LEAST_SAMPLING, self._limits)
        seconds = _SAMPLING_SHARE * min(forecast.seconds, at_stake) - _LEAST_SAMPLING
        return forecast.sample(min(seconds, _MOST_SAMPLING), self._limits)

    def _sweeps(self, matrix: Matrix, whole: Part, to_beat: float) -> list[Forecast]:
        found: list[Forecast] = []
        for rank in sweep_orders(matrix):
            self._limits.check()
            if root := build_sweep(matrix, rank):
                known_pace = found[0].node_seconds if found else None
                forecast = Forecast(SweepPlan(matrix, rank, root), [whole], known_pace)
                found.append(
                    self._sampled(
                        forecast, min(to_beat, 20 * ordering_seconds(matrix) / _SAMPLING_SHARE)
                    )
                )
                to_beat = min(to_beat, forecast.seconds)
            if to_beat < _REORDERING_PAYS * ordering_seconds(matrix):
                break
        return found

    def _with_symmetry(self, rivals: list[Forecast], best: Forecast, group: Group) -> Forecast:
        """Fixing a piece first can also spoil a good order of branching, so it too is sampled."""
        pieces = int(min(best.seconds / _SECONDS_PER_PART + 16, _MOST_PARTS))
        whole = best.parts[0]
        for widest in (True, False):
            for rival in sorted(rivals, key=_seconds):
                if rival.seconds > 2 * len(group) * best.seconds or len(group) == 1:
                    continue
                parts = split_by_symmetry(rival.plan, group, pieces, widest)
                parts = [part._replace(share=part.share * whole.share) for part in parts]
                split = Forecast(rival.plan, parts, rival.node_seconds)
                best = min(best, self._sampled(split, best.seconds), key=_seconds)
                if best.seconds < 100 * _SECONDS_PER_PART:
                    return best
        return best

    def _pilot(self, sweeps: list[Forecast], whole: Part, rival: Forecast) -> Choice | None:
        """No sample shows how often states recur, so let the memo run for a little while."""
        plan, to_beat = _with_memo(sweeps), rival.seconds / self._threads
        nodes = next(sweep.nodes for sweep in sweeps if _sweep_plan(sweep).root is plan.root)
        walk, start = plan.walk(whole), clock()
        allowed = min(_PILOT_SHARE * to_beat, _MOST_PILOT)
        while not walk.done and (left := allowed - (clock() - start)) > 0:
            self._limits.check()
            walk.advance(int(min(left * 5e8 + 5e4, STEP)))
        seconds = memo_seconds(walk, nodes, clock() - start)
        return Choice(plan, [whole], seconds, walk) if seconds < to_beat else None


def memo_seconds(walk: MemoWalk, nodes: float, spent: float) -> float:
    """The time left to a memo walk, in a tree of so many nodes. It errs long: caches warm up."""
    if walk.done:
        return 0.0
    if walk.nodes_covered >= MOST_NODES:
        return spent / max(walk.stages_climbed, 1e-3) - spent
    return spent * max(nodes / max(walk.nodes_covered, 1) - 1, 1)


def _with_memo(sweeps: list[Forecast]) -> MemoPlan:
    """A memo needs a thin frontier even more than it needs a small tree."""

    def cost(sweep: Forecast) -> float:
        plan = _sweep_plan(sweep)
        return math.pow(math.log2(sweep.nodes + 1), 0.9) + frontier(plan.matrix, plan.rank) / 4

    plan = _sweep_plan(min(sweeps, key=cost) if len(sweeps) > 1 else sweeps[0])
    return MemoPlan(plan.matrix, plan.rank, plan.root)


def _sweep_plan(forecast: Forecast) -> SweepPlan:
    assert isinstance(forecast.plan, SweepPlan)
    return forecast.plan


def _seconds(forecast: Forecast) -> float:
    return forecast.seconds
