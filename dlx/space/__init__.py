"""State-space search. It knows no puzzle."""

from dlx.space._depth_first import all_paths
from dlx.space._games import Game, best_move
from dlx.space._protocol import StateSpace

__all__ = ["Game", "StateSpace", "all_paths", "best_move"]
