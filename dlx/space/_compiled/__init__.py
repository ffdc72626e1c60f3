"""State spaces of machine words, searched in kernels. Only a search imports numba."""

from dlx.space._compiled.space import Compiled

__all__ = ["Compiled"]
