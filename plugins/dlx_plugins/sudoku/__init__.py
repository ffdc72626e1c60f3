"""Sudoku, from 4×4 to 25×25."""

import dlx
from dlx_plugins.sudoku._puzzle import Sudoku

__all__ = ["Sudoku"]


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Sudoku]
