"""Shapes on the square and cubic lattices: their motions, the usual sets, and packing them."""

from dlx.shapes._lattice import orientations, parts, symmetries
from dlx.shapes._packing import Packing
from dlx.shapes._pieces import Piece, piece_set, polyominoes
from dlx.shapes._placing import placements

__all__ = [
    "Packing",
    "Piece",
    "orientations",
    "parts",
    "piece_set",
    "placements",
    "polyominoes",
    "symmetries",
]
