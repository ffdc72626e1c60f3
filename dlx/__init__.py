"""A fast exact-cover engine, with puzzles as plugins."""

from dlx._version import __version__
from dlx.cover import ExactCover
from dlx.errors import SpecError, Stopped
from dlx.limits import Limits
from dlx.picture import Cell, Picture
from dlx.puzzle import Puzzle
from dlx.registry import hookimpl
from dlx.space import StateSpace
from dlx.spec import Line, Spec

__all__ = [
    "Cell",
    "ExactCover",
    "Limits",
    "Line",
    "Picture",
    "Puzzle",
    "Spec",
    "SpecError",
    "StateSpace",
    "Stopped",
    "__version__",
    "hookimpl",
]
