"""State-space search. It knows no puzzle."""

from dlx.space._protocol import StateSpace

__all__ = ["StateSpace"]
