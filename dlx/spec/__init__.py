"""The one reader of spec files: encodings, settings, grids and figures."""

from dlx.spec._lines import Line
from dlx.spec._spec import Spec

__all__ = ["Line", "Spec"]
