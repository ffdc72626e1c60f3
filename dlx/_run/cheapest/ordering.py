"""The solutions in order of cost: the cheapest few, and then more and more of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from dlx._cover.model.costs import Cost
from dlx._cover.model.parts import Solution
from dlx._cover.model.whole_costs import WholeCosts
from dlx._cover.results import Optimum, Progress
from dlx._run.cheapest.ranking import Ranking
from dlx._run.cheapest.search import Cheapest
from dlx._run.job import Job

_GROWTH = 8


class Ordering:
    def __init__(
        self, job: Job, costs: Sequence[Cost], progress: Callable[[Progress], object] | None
    ):
        self._job, self._progress = job, progress
        self._costs = WholeCosts(costs, job.rest.max_depth)
        self._given = set[tuple[int, ...]]()
        self._search = Cheapest(job, Ranking(self._costs, 1), progress)

    @property
    def method(self) -> str:
        return self._search.method

    @property
    def bound(self) -> Cost:
        return self._search.ranking.cost_and_bound[1]

    @property
    def waiting(self) -> list[Optimum]:
        """The best that are known, and have not been given out."""
        best = list(self._search.ranking.best)
        return [self._priced(options) for _, options in best if options not in self._given]

    def each(
        self, limit: int | None, kept: Callable[[Iterable[Solution]], Iterable[Solution]]
    ) -> Iterator[Optimum]:
        return map(self._priced, kept(self._in_order(limit or 1)))

    def _in_order(self, wanted: int) -> Iterator[Solution]:
        while True:
            ranking = Ranking(self._costs, wanted)
            for options in self._given:  # they may contradict what HiGHS says next
                ranking.offer(options)
            self._search = Cheapest(self._job, ranking, self._progress)
            self._search.run()
            best = list(ranking.best)
            for _, options in best:
                if options not in self._given:
                    self._given.add(options)
                    yield list(options)
            if len(best) < wanted:
                return
            wanted *= _GROWTH

    def _priced(self, options: Sequence[int]) -> Optimum:
        return Optimum(options, self._costs.as_given(self._costs.total(options)))
