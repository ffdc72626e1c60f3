"""Any exact-cover problem: in DLX text, as a matrix, or in the files of operations research.

Each reader is imported only for a file that may be its own.
"""

import re
from pathlib import PurePath

import dlx
from dlx_plugins.cover._puzzle import Cover

_TWO_SIZES = re.compile(r"\s*[1-9]\d{0,8}[ \t]+[1-9]\d{0,8}[ \t]*\n[\d\s]*")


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


class Partitioning(dlx.Format):
    """OR-Library's set partitioning: rows and columns, then each column's cost, length and rows."""

    name = "orlib-spp"
    puzzles = ("cover",)
    _prefix, _is_by_row, _is_covering = "spp", False, False

    @classmethod
    def recognises(cls, file: dlx.File) -> bool:
        return cls.resembles(file) and PurePath(file.name).name.lower().startswith(cls._prefix)

    @classmethod
    def resembles(cls, file: dlx.File) -> bool:
        return bool(_TWO_SIZES.fullmatch(file.text[:10_000]) and re.search(r"\n.*[2-9]", file.text))

    @classmethod
    def read(cls, file: dlx.File) -> list[Cover]:
        from dlx_plugins.cover import _or_library

        return [Cover(_or_library.read(file, cls._is_by_row, cls._is_covering), True)]


class Covering(Partitioning):
    """OR-Library's set covering: rows and columns, costs, then each row's length and columns."""

    name = "orlib-scp"
    _prefix, _is_by_row, _is_covering = "scp", True, True


class Railway(Partitioning):
    """OR-Library's railway files: set covering, in the layout of set partitioning."""

    name = "orlib-rail"
    _prefix, _is_covering = "rail", True

    @classmethod
    def resembles(cls, file: dlx.File) -> bool:
        return "rail" in PurePath(file.name).name.lower() and super().resembles(file)


class Mps(dlx.Format):
    """An integer programme in MPS, with binary variables and rows of whole numbers of one sign."""

    name = "mps"
    puzzles = ("cover",)
    endings = (".mps",)
    _mark = r"(?m)^ROWS[ \t]*\n(?:\*.*\n|\s)*[NELG][ \t]"

    @classmethod
    def recognises(cls, file: dlx.File) -> bool:
        is_named = cls is Mps and file.ending == ".mps"  # .lp is also the ending of other formats
        return is_named or bool(re.search(cls._mark, file.text[:100_000]))

    @classmethod
    def read(cls, file: dlx.File) -> list[Cover]:
        from dlx_plugins.cover import _programmes

        return [_programmes.read(file, cls.endings[0])]


class Lp(Mps):
    """The same in CPLEX's LP format."""

    name = "lp"
    endings = (".lp",)
    _mark = r"(?i)\A(?:\\.*\n|\s)*+(?:min|max)(?:imi[sz]e|imum)?\s"


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Cover]


@dlx.hookimpl
def dlx_formats() -> list[type[dlx.Format]]:
    return [Matrix, MatrixMarket, Npy, Partitioning, Covering, Railway, Mps, Lp]
