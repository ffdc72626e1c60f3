"""Who is in a race: which tasks enter and when, and which make way for others."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from dlx._cover import engines
from dlx._cover.engines.interface import Can, Engine, walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._cover.solver import tuning
from dlx._cover.solver.tasks.reasoning import Presolve, Refutation
from dlx._cover.solver.tasks.runner import Goal, Runner, Start
from dlx._cover.solver.tasks.search import Search


class Field:
    """Each start accounts for the whole problem; a resumed count may also begin afresh."""

    def __init__(self, matrix: Matrix, starts: Sequence[Start], goal: Goal):
        self.whole = self.matrix = matrix
        self.runners: list[Runner] = []
        self.fates: list[tuple[str, float, int, str]] = []
        """Of those that have left: the name, the work, the nodes, and why."""
        self._starts, self._goal, self._folders = starts, goal, list[str]()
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
        self._folders = engines.field(goal.engine, goal.is_listing or goal.enough < math.inf)
        self._folders = engines.SIFTING if goal.sieve else self._folders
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
                for kind in map(engines.load, self._folders):
                    if needed in kind.can:
                        self._enter(kind, start)
            self.retire(lambda it: it in old and it is not kept and it.start.is_partial)

    def withdraw(self, runner: Runner) -> None:
        """It has run out of memory. If no search is left, the leanest engines stand in."""
        self.retire(lambda each: each is runner, "the problem is too large for it")
        is_able = (each.holds_all or not self._goal.is_listing for each in self.searches)
        if self._folders and not any(is_able) and not self._goal.configure:
            if self._folders == engines.STAND_INS:
                raise MemoryError
            self._folders, self._starts = engines.STAND_INS, self._without_layers()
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
        kinds, goal = [engines.load(folder) for folder in self._folders], self._goal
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
        is_alone = len(self._folders) < 2 or start.ledger.has_layers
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
            search.probe(tuning.PROBING * search.work)
            pieces = min(search.work_left / tuning.PIECE, search.work / 4) / setup
            if search is self.leader and pieces >= tuning.PIECES[0]:
                search.scatter(int(min(pieces, tuning.PIECES[1])))
        if search.work_left > tuning.LONG * search.work and (engine := search.another_way()):
            self._enter(search.kind, search.start, search.matrix).prepared = engine
