"""Your own packing puzzle, flat or solid."""

import dlx
from dlx_plugins.polyform._burrtools import BurrTools
from dlx_plugins.polyform._puzzle import Polyform

__all__ = ["Polyform"]


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Polyform]


@dlx.hookimpl
def dlx_formats() -> list[type[dlx.Format]]:
    return [BurrTools]
