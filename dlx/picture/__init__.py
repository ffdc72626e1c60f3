"""One model of a picture, and its renderings: terminal, SVG, PNG, PDF, HTML and meshes."""

from dlx.picture._content import Cell, one_line
from dlx.picture._formats import *  # noqa: F403
from dlx.picture._model import Picture
