"""State spaces of machine words, searched in kernels. Only a search imports numpy."""

from dlx.space._compiled.space import Compiled

__all__ = ["Compiled"]
