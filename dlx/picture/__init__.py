"""One model of a picture, and its renderings: terminal, SVG, PNG and HTML."""

from dlx.picture._model import Cell, Picture

__all__ = ["Cell", "Picture"]
