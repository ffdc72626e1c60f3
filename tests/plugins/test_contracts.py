"""Every built-in plugin passes the suite that strangers' plugins inherit."""

from pathlib import Path
from typing import ClassVar

from dlx._plugins.registry import DISTRIBUTION, Registry
from dlx.testing import PuzzleContract

SPECS = Path(__file__).parents[2] / "specs"
REGISTRY = Registry()
REGISTRY.load_installed()


class TestSoma(PuzzleContract):
    puzzle = REGISTRY.named("soma")
    specs = (SPECS / "tunnel.txt",)
    counts: ClassVar = {SPECS / "w_wall.txt": 0}


class TestPentomino(PuzzleContract):
    puzzle = REGISTRY.named("pentomino")
    specs = ("#####.\n#####.\n.#####\n",)
    counts: ClassVar = {"size: 2x5": 0}


class TestPolyform(PuzzleContract):
    puzzle = REGISTRY.named("polyform")
    specs = (
        SPECS / "own_pieces.txt",
        "pieces: 0-2 soma A P, any dominoes\nbox: 2x2x2",
        "pieces: 2 monominoes\ncolors: r\nbox: 1x4\n[piece D]\nr#",
        "pieces: any diamonds\n.^v^.\n.v^v.",
        "grid: sphere\npieces: dominoes, trominoes\ncopies: 0-1\nfigure: pyramid 2",
    )


class TestDomino(PuzzleContract):
    puzzle = REGISTRY.named("domino")
    specs = ("sums: none\nAAAA1AAAAAAA",)


class TestCover(PuzzleContract):
    puzzle = REGISTRY.named("cover")
    specs = (SPECS / "colors.dlx", "3:4|a b\na*2\na b\na*3\nb\n")


class TestNonogram(PuzzleContract):
    puzzle = REGISTRY.named("nonogram")
    specs = ("rows\n1\n1\n1\ncolumns\n1\n1\n1\n",)


class TestSudoku(PuzzleContract):
    puzzle = REGISTRY.named("sudoku")
    counts: ClassVar = {"size: 4": 288, "11..\n....\n....\n....": 0}


class TestMissionaries(PuzzleContract):
    puzzle = REGISTRY.named("missionaries")
    specs = ("missionaries: 4\ncannibals: 4\nboat: 3",)


class TestBalda(PuzzleContract):
    puzzle = REGISTRY.named("balda")


def test_no_built_in_plugin_is_left_out():
    tested = {suite.puzzle.name for suite in globals().values() if hasattr(suite, "puzzle")}
    assert tested == {name for name in REGISTRY.puzzles if REGISTRY.packages[name] == DISTRIBUTION}
    assert not REGISTRY.failures
