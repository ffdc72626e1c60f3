"""Nonograms, and their formats that need bytes or can be written. Their code is imported on use."""

import re

import dlx
from dlx import File, Format, Puzzle
from dlx_plugins.nonogram._clues import Entry
from dlx_plugins.nonogram._puzzle import Nonogram

_HEAD = 1 << 16  # bytes that are looked at to tell a format
_PICTURE = (
    rb"(?s)\x89PNG\r\n|GIF8[79]a.{,800}\0|BM.{4}\0{4}|RIFF.{4}WEBP|\xff\xd8\xff"
    rb"|P[1-6][ \t]*[\r\n]\s*+(?:#[^\n]*+\s*+)*+[0-9]+\s+[0-9]+\s"
)

__all__ = ["Nonogram"]


class NonFile(Format):
    """nonogram-db's and Simpson's `.non`. It is read as a spec."""

    name = "non"
    puzzles = (Nonogram.name,)
    endings = (".non",)

    @classmethod
    def write(cls, puzzle: Puzzle) -> bytes:
        from dlx_plugins.nonogram._formats import writers

        return writers.non(_entry(puzzle)).encode()


class Webpbn(Format):
    """webpbn's XML. It is read as a spec."""

    name = "webpbn"
    puzzles = (Nonogram.name,)
    endings = (".xml", ".pbn")

    @classmethod
    def write(cls, puzzle: Puzzle) -> bytes:
        from dlx_plugins.nonogram._formats import writers

        return writers.xml(_entry(puzzle)).encode()


class PixelArt(Format):
    """A nonogram's picture, perhaps enlarged. White is the background."""

    name = "nonogram-picture"
    puzzles = (Nonogram.name,)
    endings = (".png", ".gif", ".bmp", ".webp", ".pbm", ".pgm", ".ppm", ".pnm")
    _may_be_enlarged = True

    @classmethod
    def recognises(cls, file: File) -> bool:
        if file.ending in cls.endings:
            return True
        is_likely = file.data.startswith((b"\x89", b"\xff", b"GIF", b"BM", b"RIFF", b"P"))
        return is_likely and bool(re.match(_PICTURE, file.data[:_HEAD]))

    @classmethod
    def read(cls, file: File) -> list[Nonogram]:
        from dlx_plugins.nonogram._formats import pixels

        return [Nonogram(pixels.read(file, cls._may_be_enlarged))]

    @classmethod
    def adapt(cls, file: File, size: tuple[int, ...], colors: int | None) -> Nonogram:
        from dlx_plugins.nonogram._formats import pixels

        return Nonogram(pixels.adapted(file, size, colors))


class Pixels(PixelArt):
    """A nonogram's picture, with a cell for every pixel. It is read so only on request."""

    name = "nonogram-pixels"
    _may_be_enlarged = False

    @classmethod
    def recognises(cls, file: File) -> bool:
        return False


def _entry(puzzle: Puzzle) -> Entry:
    assert isinstance(puzzle, Nonogram)
    return puzzle._entry


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Nonogram]


@dlx.hookimpl
def dlx_formats() -> list[type[dlx.Format]]:
    return [NonFile, Webpbn, PixelArt, Pixels]
