"""Lattices: what shapes are made of, and pictures drawn on."""

from dlx._geometry.lattice.lattice import Lattice, Point
from dlx._geometry.lattice.usual import CUBE, HEX, PRISM, SPHERE, SQUARE, TRIANGLE, lattice_of

__all__ = ["CUBE", "HEX", "PRISM", "SPHERE", "SQUARE", "TRIANGLE", "Lattice", "Point", "lattice_of"]
