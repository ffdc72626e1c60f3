"""Shapes on lattices: their motions, the usual sets and figures, and packing them."""

from dlx._geometry.lattice import CUBE, HEX, PRISM, SPHERE, SQUARE, TRIANGLE, Lattice
from dlx.shapes._figures import figure
from dlx.shapes._moving import normalised, orientations, parts, symmetries
from dlx.shapes._packing import Packing, by_copy
from dlx.shapes._pieces import SET_NAMES, Piece, piece_set, polyforms, polyominoes
from dlx.shapes._placing import placements
from dlx.shapes._puzzle import PackingPuzzle, lettered

__all__ = [
    "CUBE",
    "HEX",
    "PRISM",
    "SET_NAMES",
    "SPHERE",
    "SQUARE",
    "TRIANGLE",
    "Lattice",
    "Packing",
    "PackingPuzzle",
    "Piece",
    "figure",
    "lettered",
    "orientations",
    "parts",
    "piece_set",
    "placements",
    "polyforms",
    "polyominoes",
    "symmetries",
]
