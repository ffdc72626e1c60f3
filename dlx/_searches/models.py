"""The search of a model, which is a cover or a state space."""

from collections.abc import Iterator
from typing import Any

from dlx._cover.problem import ExactCover
from dlx._searches.base import Search, Settings
from dlx._searches.covers import CoverSearch
from dlx.errors import UsageError
from dlx.limits import Limits
from dlx.space import StateSpace, count_shortest_paths, engine_name, shortest_paths


def model_search(
    model: ExactCover | StateSpace[Any, Any], settings: Settings, limits: Limits
) -> Search:
    """A puzzle may be its own state space; here it is searched as that."""
    if isinstance(model, ExactCover):
        return CoverSearch(model, settings, limits)
    return SpaceSearch(model, settings, limits)


class SpaceSearch(Search):
    def __init__(self, space: StateSpace[Any, Any], settings: Settings, limits: Limits):
        super().__init__(settings, limits)
        if used := settings.cover_only:
            raise UsageError(f"{used[0]} is for exact-cover problems, and this is a state space")
        self._space = space

    @property
    def engine(self) -> str:
        return engine_name(self._space)

    def _solutions(self, limit: int | None) -> Iterator[tuple[Any, ...]]:
        return shortest_paths(self._space, self.limits)

    def _count(self, limit: int | None) -> None:
        self.found = count_shortest_paths(self._space, self.limits)
        self.complete = True
