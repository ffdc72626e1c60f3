"""Pictures as the bytes of a file. Each format is imported only when it is asked for."""

from collections.abc import Sequence

from dlx.picture._model import Picture
from dlx.picture._text import one_line

FORMATS = (".svg", ".png", ".html")
MAX_GALLERY = 100


def encode(pictures: Sequence[Picture], suffix: str) -> bytes:
    """One picture in full, or the first `MAX_GALLERY` of several as a gallery."""
    suffix = suffix.lower()
    if suffix not in FORMATS:
        raise ValueError(f"cannot write {suffix!r} pictures; use {', '.join(FORMATS)}")
    if not pictures:
        raise ValueError("there is no picture to write")
    shown, title = pictures[:MAX_GALLERY], one_line(pictures[0].title)
    if suffix == ".html":
        from dlx.picture._html import html

        return html(shown, len(pictures), title).encode()

    from dlx.picture._sheet import page

    scene = page(shown, len(pictures))
    if suffix == ".png":
        from dlx.picture._png import png

        return png(scene)

    from dlx.picture._svg import svg

    return svg(scene, title).encode()
