"""Lattices: what shapes are made of, and pictures drawn on."""

from dlx._geometry.lattice.lattice import (
    CUBE,
    HEX,
    PRISM,
    SPHERE,
    SQUARE,
    TRIANGLE,
    Lattice,
    Point,
    lattice_of,
)

__all__ = ["CUBE", "HEX", "PRISM", "SPHERE", "SQUARE", "TRIANGLE", "Lattice", "Point", "lattice_of"]
