"""Pictures as text, or as the bytes of a file. Each format is imported only when asked for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dlx.errors import UsageError
from dlx.picture._content import Content, one_line

if TYPE_CHECKING:
    from dlx.picture._scene import Scene

FORMATS = (".svg", ".png", ".pdf", ".html")
PAPERS = {"a4": (794, 1123), "letter": (816, 1056)}  # in pixels, at 96 to the inch
MESHES = (".stl", ".3mf")
MAX_GALLERY = 100


class Sizes(NamedTuple):
    """Of printed pieces, in millimetres."""

    cell_size: float = 15
    clearance: float = 0.3

    def checked(self) -> "Sizes":
        if not 2 <= self.cell_size <= 300:
            raise UsageError(f"the cell size must be from 2 to 300 mm, not {self.cell_size:g}")
        least, most = self.cell_size / 1000, self.cell_size / 4
        if not least <= self.clearance <= most:
            raise UsageError(f"the clearance must be from {least:g} to {most:g} mm for such cells")
        return self


def as_text(picture: Content, *, color: bool, unicode: bool, width: int) -> str:
    from dlx.picture._terminal import render

    return render(picture, color=color, unicode=unicode, width=width)


def encode(
    pictures: Sequence[Content], suffix: str, total: int = 0, is_open: bool = False
) -> bytes:
    """One picture in full, or the first `MAX_GALLERY` as a gallery, out of `total` if more.

    If it `is_open`, there may be yet more that nobody has counted.
    """
    total = max(total, len(pictures))
    suffix = suffix.lower()
    if suffix not in FORMATS:
        raise ValueError(f"cannot write {suffix!r} pictures; use {', '.join(FORMATS)}")
    if not pictures:
        raise ValueError("there is no picture to write")
    shown, title = pictures[:MAX_GALLERY], one_line(pictures[0].title)
    if suffix == ".html":
        from dlx.picture._html import html

        return html(shown, total, is_open, title).encode()

    from dlx.picture._layout import page

    return _written([page(shown, total, is_open)], suffix, title)


def worksheet(
    blanks: Sequence[Content], answers: Sequence[Content], suffix: str, paper: str, most: int | None
) -> tuple[bytes, int]:
    """With at `most` so many puzzles on a page; and how many pages that makes."""
    from dlx.picture._worksheet import pages

    scenes = pages(blanks, answers, PAPERS[paper], most)
    return _written(scenes, suffix.lower(), "Puzzles"), len(scenes)


def _written(pages: "list[Scene]", suffix: str, title: str) -> bytes:
    from dlx.picture._scene import stacked

    if suffix == ".pdf":
        from dlx.picture._pdf import pdf

        return pdf(pages, title)
    if suffix == ".png":
        from dlx.picture._png import png

        return png(stacked(pages))
    from dlx.picture._scene import svg

    return svg(stacked(pages), title).encode()


def mesh(picture: Content, suffix: str, sizes: Sizes) -> tuple[bytes, str]:
    """The picture's pieces on a printer's bed, and what is there in words."""
    from dlx.picture import _printing

    bed = _printing.laid_out(picture, *sizes)
    write = _printing.stl if suffix.lower() == ".stl" else _printing.three_mf
    return write(bed), _printing.summary(bed)
