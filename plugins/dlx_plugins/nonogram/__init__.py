"""Nonograms, in black and white or in colour."""

import dlx
from dlx_plugins.nonogram._puzzle import Nonogram

__all__ = ["Nonogram"]


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Nonogram]
