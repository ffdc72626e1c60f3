"""Matrices of zeros and ones: a row is an option, and a column an item.

Each reader is imported only for a file that may be its own.
"""

import re

import dlx
from dlx_plugins.cover._puzzle import Cover


class Matrix(dlx.Format):
    """A matrix of 0 and 1, or True and False, as CSV or plain text."""

    name = "matrix"
    puzzles = ("cover",)
    endings = (".csv", ".tsv")

    @classmethod
    def recognises(cls, file: dlx.File) -> bool:
        """Blank rows may part the layers of a figure, so such a table is only a likeness."""
        if file.ending not in cls.endings or "puzzle" in dlx.Spec(file.text[:10_000]):
            return False
        from dlx_plugins.cover import _table

        has_gaps = re.search(r'\n[ \t,;"]*\n', file.text[:100_000].strip(" \t\n,;"))
        return not has_gaps and _table.is_table(file)

    @classmethod
    def resembles(cls, file: dlx.File) -> bool:
        from dlx_plugins.cover import _table

        return file.ending in cls.endings or _table.is_table(file)

    @classmethod
    def read(cls, file: dlx.File) -> list[Cover]:
        from dlx_plugins.cover import _table

        return [Cover(_table.read(file))]


class MatrixMarket(dlx.Format):
    """A matrix of 0 and 1 in the Matrix Market format, sparse or dense."""

    name = "mtx"
    puzzles = ("cover",)
    endings = (".mtx",)

    @classmethod
    def recognises(cls, file: dlx.File) -> bool:
        return super().recognises(file) or "%matrixmarket" in file.text[:80].lower()

    @classmethod
    def read(cls, file: dlx.File) -> list[Cover]:
        from dlx_plugins.cover import _matrix_market

        return [Cover(_matrix_market.read(file))]


class Npy(dlx.Format):
    """A matrix of 0 and 1, as numpy.save writes it."""

    name = "npy"
    puzzles = ("cover",)
    endings = (".npy",)

    @classmethod
    def recognises(cls, file: dlx.File) -> bool:
        return super().recognises(file) or file.data.startswith(b"\x93NUMPY")

    @classmethod
    def read(cls, file: dlx.File) -> list[Cover]:
        from dlx_plugins.cover import _npy

        return [Cover(_npy.read(file))]
