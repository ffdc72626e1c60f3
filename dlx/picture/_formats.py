"""Pictures as text, or as the bytes of a file. Each format is imported only when asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from dlx.errors import UsageError
from dlx.picture._content import Content
from dlx.picture._text import one_line

FORMATS = (".svg", ".png", ".html")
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

    from dlx.picture._sheet import page

    scene = page(shown, total, is_open)
    if suffix == ".png":
        from dlx.picture._png import png

        return png(scene)

    from dlx.picture._svg import svg

    return svg(scene, title).encode()


def mesh(picture: Content, suffix: str, sizes: Sizes) -> tuple[bytes, str]:
    """The picture's pieces on a printer's bed, and what is there in words."""
    from dlx.picture import _printing

    bed = _printing.laid_out(picture, *sizes)
    write = _printing.stl if suffix.lower() == ".stl" else _printing.three_mf
    return write(bed), _printing.summary(bed)
