"""The search of a model, which is a cover or a state space."""

from typing import Any

from dlx._cover.model.problem import ExactCover
from dlx._dispatch.base import Search, Settings
from dlx._dispatch.covers import CoverSearch
from dlx._dispatch.spaces import SpaceSearch
from dlx.limits import Limits
from dlx.space import StateSpace


def model_search(
    model: ExactCover | StateSpace[Any, Any], settings: Settings, limits: Limits
) -> Search:
    """A puzzle may be its own state space; here it is searched as that."""
    if isinstance(model, ExactCover):
        return CoverSearch(model, settings, limits)
    return SpaceSearch(model, settings, limits)
