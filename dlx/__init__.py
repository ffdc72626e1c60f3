"""A fast exact-cover engine, with puzzles as plugins."""

from dlx._version import __version__
from dlx.api import count, estimate, load, solutions, solve
from dlx.cover import ExactCover
from dlx.errors import SpecError, Stopped
from dlx.limits import Limits
from dlx.picture import Cell, Picture
from dlx.puzzle import Puzzle
from dlx.registry import hookimpl
from dlx.run.reports import Estimate, Progress
from dlx.space import StateSpace
from dlx.spec import Line, Spec

__all__ = [
    "Cell",
    "Estimate",
    "ExactCover",
    "Limits",
    "Line",
    "Picture",
    "Progress",
    "Puzzle",
    "Spec",
    "SpecError",
    "StateSpace",
    "Stopped",
    "__version__",
    "count",
    "estimate",
    "hookimpl",
    "load",
    "solutions",
    "solve",
]
