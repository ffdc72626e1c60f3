"""One model of a picture, and its renderings: terminal, SVG, PNG, HTML and meshes."""

from dlx.picture._content import Cell
from dlx.picture._formats import FORMATS, MAX_GALLERY, MESHES, Sizes, as_text, encode, mesh
from dlx.picture._model import Picture
from dlx.picture._text import one_line

__all__ = [
    "FORMATS",
    "MAX_GALLERY",
    "MESHES",
    "Cell",
    "Picture",
    "Sizes",
    "as_text",
    "encode",
    "mesh",
    "one_line",
]
