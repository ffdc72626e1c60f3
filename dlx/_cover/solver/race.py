"""A race: engines search the same problem in turns, and the first to finish has the answer.

Dancing links open alone, and small problems end there. Then comes presolve, and the other tasks
enter, each when its share has covered its set-up. A race is a task itself.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from dlx._cover.engines.interface import Can
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Solution
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._cover.solver import tuning
from dlx._cover.solver.field import Field
from dlx._cover.solver.forecast import least_share
from dlx._cover.solver.schedule import Schedule
from dlx._cover.solver.task import Task
from dlx._cover.solver.tasks.runner import Goal, Runner, Start
from dlx._cover.solver.tasks.search import Search

Found = list[tuple[Runner, list[Solution]]]


class Race(Task):
    def __init__(
        self, matrix: Matrix, starts: Sequence[Start], goal: Goal, refuter: Refuter | None = None
    ):
        self.goal, self.field, self._refuter = goal, Field(matrix, starts, goal), refuter
        self.schedule = Schedule([], goal.limits)
        self.winner: Runner | None = None
        self.finder: Runner | None = None
        """Who found the last solution that was new."""
        goal.known = max(start.ledger.total for start in starts)
        self._opening, self._nodes = self.field.enter_opener(), 0

    @property
    def share(self) -> float:
        return max((search.share for search in self.field.searches), default=least_share())

    @property
    def share_left(self) -> float:
        return leader.share_left if (leader := self.field.leader) else 1.0

    @property
    def name(self) -> str:
        """Of the task to which the answer is owed."""
        runner = self.winner or self.finder or self.field.leader
        return runner.name if runner else self.goal.engine

    def advance(self, work: float = math.inf) -> Found | None:
        """One round. The result has the solutions found, by task; other tasks may find them too."""
        goal, field, schedule = self.goal, self.field, self.schedule
        if self.work >= self._opening or (not field.runners and self._opening < math.inf):
            self._opening = math.inf
            schedule.between_rounds(partial(field.enter_all, self._refuter))
            field.retire(lambda runner: not runner.is_needed)
        alone = (tuning.LISTING_ALONE if goal.is_listing else tuning.WORK_ALONE) - self.work
        threads = goal.threads if alone <= 0 else 1
        work = min(work, self._opening - self.work, alone if threads < goal.threads else work)
        schedule.tasks = list(field.runners)
        try:
            results: Any = schedule.round(work, threads)
        finally:
            self._add_up()
        if results:
            schedule.between_rounds(partial(self._attend, results))
        found = [(runner, it) for runner, it in results if isinstance(it, list) and it]
        return found if found or self.is_over else None

    def narrow(self) -> Search:
        """Let the best search that lists no solution twice go on alone."""
        able = [search for search in self.field.searches if search.holds_all]
        kept = min(able, key=lambda it: (Can.RESUME not in it.kind.can, not it.total, it.work_left))
        self.field.retire(lambda runner: runner is not kept)
        self._opening, kept.review_at, kept.may_fail = math.inf, math.inf, False
        return kept

    def facts(self) -> dict[str, Any]:
        matrix = self.field.matrix
        fates = [(it.name, it.work, it.nodes, self._fate(it)) for it in self.field.runners]
        tasks = [
            {"name": name, "share": work / self.work, "nodes": nodes, "fate": fate}
            for name, work, nodes, fate in sorted(fates + self.field.fates, key=lambda it: -it[1])
            if work and name != "presolve"
        ]
        return {"presolved": {"items": matrix.width, "options": matrix.height}, "tasks": tasks}

    def story(self) -> Iterator[str]:
        """For `--stats`."""
        before, after = self.field.whole, self.field.matrix
        if (before.height, before.width) != (after.height, after.width):
            options = f"options {before.height:,} to {after.height:,}"
            yield f"presolve: {options}, items {before.width:,} to {after.width:,}"
        for name, share, nodes, fate in map(dict.values, self.facts()["tasks"]):
            yield f"{name}: {100 * share:.3g}% of the work, nodes {nodes:,}; {fate}"

    def _fate(self, runner: Runner) -> str:
        if runner is (self.winner or self.finder):
            return "finished first" if self.winner else "found the last solution"
        if not isinstance(runner, Search) or runner.work_left == math.inf:
            return "had no end in sight"
        return f"looked like needing {runner.work_left / self.work:.2g} times the race's work more"

    def _add_up(self) -> None:
        field, goal = self.field, self.goal
        self.work = sum(it.work for it in field.runners) + sum(it[1] for it in field.fates)
        nodes = sum(it.nodes for it in field.runners) + sum(it[2] for it in field.fates)
        goal.limits.nodes, self._nodes = goal.limits.nodes + nodes - self._nodes, nodes
        goal.known = max([goal.known, *(runner.total for runner in field.runners)])
        goal.work_left = leader.work_left if (leader := field.leader) else 0

    def _attend(self, results: list[tuple[Runner, Any]]) -> None:
        field = self.field
        if any(isinstance(result, list) and result for _, result in results):
            self.goal.known = max(self.goal.known, 1)
        self.winner = next((it for it, _ in results if it.is_done and it.is_needed), None)
        for runner, result in results if not self.winner else ():
            if isinstance(result, MemoryError):
                field.withdraw(runner)
            elif runner in field.runners:
                field.attend(runner)
        field.retire(lambda it: it is not self.winner and not it.is_needed, "was no longer needed")
        self.is_over = bool(self.winner) or (not field.searches and self._opening == math.inf)
