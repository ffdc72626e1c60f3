"""A race: engines search the same problem in turns, and the first to finish has the answer.

Dancing links open alone, and small problems end there. Then comes presolve, and the other tasks
enter, each when its share has covered its set-up. A race is a task itself.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any

from dlx._cover import engines
from dlx._cover.engines.interface import Can, Engine, walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Solution
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._cover.solver import tuning
from dlx._cover.solver.forecast import least_share
from dlx._cover.solver.schedule import Schedule, Task
from dlx._cover.solver.tasks.runner import Goal, Presolve, Refutation, Runner, Start
from dlx._cover.solver.tasks.search import Search

Found = list[tuple[Runner, list[Solution]]]


class Field:
    """Each start accounts for the whole problem; a resumed count may also begin afresh."""

    def __init__(self, matrix: Matrix, starts: Sequence[Start], goal: Goal):
        self.whole = self.matrix = matrix
        self.runners: list[Runner] = []
        self.fates: list[tuple[str, float, int, str]] = []
        """Of those that have left: the name, the work, the nodes, and why."""
        self._starts, self._goal, self._modules = starts, goal, list[str]()
        self._is_auto = goal.engine == "auto" and engines.is_compiled()

    @property
    def searches(self) -> list[Search]:
        return [runner for runner in self.runners if type(runner) is Search]

    @property
    def leader(self) -> Search | None:
        """The search that looks nearest to its end."""
        begun = (search for search in self.searches if search.engine)
        return min(begun, key=lambda search: search.work_left / search.promise, default=None)

    def enter_opener(self) -> float:
        """Returns the work that it has alone."""
        if not self._is_auto or self._starts[0].ledger.has_layers:
            return 0
        self._enter(engines.load(engines.OPENER), self._starts[0])
        seeking = tuning.SEEKING_OPENING * self._goal.is_listing
        return walk_work(self.matrix) + seeking

    def enter_all(self, refuter: Refuter | None) -> None:
        goal, is_compiled = self._goal, engines.is_compiled()
        self._modules = engines.field(goal.engine, goal.is_listing or goal.enough < math.inf)
        self._modules = engines.SIFTING if goal.sieve else self._modules
        self.retire(lambda _: True)
        if is_compiled:
            self.runners.append(presolve := Presolve(self.matrix, goal))
            presolve.advance(0)
            self.matrix = presolve.matrix
        for start in self._starts:
            if start.ledger.has_layers:  # only a sweep can go on, and it redoes its own presolve
                self._enter(engines.sweep_for(start.ledger), start, self.whole)
            elif is_compiled and goal.uses_symmetry and not goal.sieve:
                from dlx._cover.solver.tasks.symmetry import Symmetry

                # A presolve that is half done may have dropped an option, and not yet its twins.
                matrix = self.matrix if presolve.is_over else self.whole
                self.runners.append(Symmetry(matrix, start, goal))
        if self._is_auto and refuter:
            self.runners.append(Refutation(refuter, goal))
        self._enter_engines()

    def attend(self, runner: Any) -> None:
        """To a task that has asked for notice."""
        if isinstance(runner, Presolve):
            if len(runner.matrix.items) < tuning.SHRUNK * len(self.matrix.items):
                kept, old, self.matrix = self.leader, self.runners.copy(), runner.matrix
                self._enter_engines()
                self.retire(lambda it: it in old and it is not kept and self._is_renewed(it))
        elif type(runner) is Search and runner.searched >= runner.review_at:
            self._review(runner)
        elif offers := getattr(runner, "offers", None):
            kept, old, runner.offers = self.leader, [*self.searches], []
            for start, needed in offers:
                for kind in map(engines.load, self._modules):
                    if needed in kind.can:
                        self._enter(kind, start)
            self.retire(lambda it: it in old and it is not kept and it.start.is_partial)

    def withdraw(self, runner: Runner) -> None:
        """It has run out of memory. If no search is left, the leanest engines stand in."""
        self.retire(lambda each: each is runner, "the problem is too large for it")
        is_able = (each.holds_all or not self._goal.is_listing for each in self.searches)
        if self._modules and not any(is_able) and not self._goal.configure:
            if self._modules == engines.STAND_INS:
                raise MemoryError
            self._modules, self._starts = engines.STAND_INS, self._without_layers()
            self._enter_engines()

    def retire(self, is_due: Callable[[Runner], bool], fate: str = "made way for others") -> None:
        for runner in [*filter(is_due, self.runners)]:
            self.runners.remove(runner)
            if runner.work:
                self.fates.append((runner.name, runner.work, runner.nodes, fate))

    def _without_layers(self) -> list[Start]:
        if starts := [start for start in self._starts if not start.ledger.has_layers]:
            return starts
        raise MemoryError

    def _is_renewed(self, runner: Runner) -> bool:
        is_special = runner.start.is_partial or runner.start.ledger.has_layers
        return getattr(runner, "matrix", self.matrix) is not self.matrix and not is_special

    def _enter_engines(self) -> None:
        kinds, goal = [engines.load(module) for module in self._modules], self._goal
        first = self._starts[0]
        is_far = first.ledger.has_layers and first.work > tuning.SETTLED
        resumed = engines.sweep_for(first.ledger) if is_far else None
        for start, kind in product(self._starts, kinds):
            if not start.ledger.has_layers and kind is not resumed:
                self._enter(kind, start)
        if goal.is_listing and self._starts[0].ledger.is_whole and not goal.sieve:
            from dlx._cover.solver.tasks.seeking import LocalSearch, Restarting

            for kind in kinds:
                if Can.RESTART in kind.can:
                    self._enter(kind, Start(note="restarts"), task=Restarting)
            if self._is_auto and self.matrix.needy:
                self.runners.append(LocalSearch(self.matrix, goal))

    def _enter(
        self, kind: type[Engine], start: Start, matrix: Matrix | None = None, task: Any = Search
    ) -> Search:
        """If a twin by the same engine is under way, it begins with the twin's share."""
        search: Search = task(kind, matrix or self.matrix, start, self._goal)
        twins = [each.share for each in self.searches if each.kind is kind and each.work]
        search.first_share = max([search.first_share, *twins * (task is Search)])
        is_alone = len(self._modules) < 2 or start.ledger.has_layers
        if search.is_suited or is_alone or not self._is_auto or self._goal.sieve:
            self.runners.append(search)
        return search

    def _review(self, search: Search) -> None:
        """Each time that its work has doubled: oust its twins, and look for a better way."""
        search.review_at, setup = 2 * search.searched, walk_work(search.matrix)
        self.retire(search.outdoes)
        if search.work_left < search.work:
            return
        if Can.PROBE in search.kind.can and not self._goal.is_seeking:
            pieces = min(search.work_left / tuning.PIECE, search.work / 4) / setup
            if search is self.leader and pieces >= tuning.PIECES[0]:
                search.scatter(int(min(pieces, tuning.PIECES[1])))
        if search.work_left > tuning.LONG * search.work and (engine := search.another_way()):
            self._enter(search.kind, search.start, search.matrix).prepared = engine


class Race(Task):
    def __init__(
        self, matrix: Matrix, starts: Sequence[Start], goal: Goal, refuter: Refuter | None = None
    ):
        self.goal, self.field, self._refuter = goal, Field(matrix, starts, goal), refuter
        self.schedule = Schedule([], goal.limits)
        self.winner: Runner | None = None
        self.finder: Runner | None = None  # who found the last solution that was new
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
        whole, matrix = self.field.whole, self.field.matrix
        fates = [(it.name, it.work, it.nodes, self._fate(it)) for it in self.field.runners]
        tasks = [
            {"name": name, "share": work / self.work, "nodes": nodes, "fate": fate}
            for name, work, nodes, fate in sorted(fates + self.field.fates, key=lambda it: -it[1])
            if work and name != "presolve"
        ]
        presolve = {"options": (whole.height, matrix.height), "items": (whole.width, matrix.width)}
        return {"presolve": presolve, "tasks": tasks}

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
