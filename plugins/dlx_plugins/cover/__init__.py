"""Any exact-cover problem, in Knuth's DLX text or as a matrix of zeros and ones."""

import dlx
from dlx_plugins.cover._formats import FORMATS
from dlx_plugins.cover._puzzle import Cover

__all__ = ["Cover"]


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Cover]


@dlx.hookimpl
def dlx_formats() -> list[type[dlx.Format]]:
    return list(FORMATS)
