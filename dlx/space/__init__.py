"""State-space search. It knows no puzzle."""

from dlx.space._compiled.space import Compiled
from dlx.space._depth_first import all_paths
from dlx.space._engines import ENGINES as ENGINES
from dlx.space._engines import choose_engine as choose_engine
from dlx.space._engines import count_at_once as count_at_once
from dlx.space._engines import paths as paths
from dlx.space._games import Game, best_move
from dlx.space._protocol import OutOfStates as OutOfStates
from dlx.space._protocol import StateSpace

__all__ = ["Compiled", "Game", "StateSpace", "all_paths", "best_move"]
