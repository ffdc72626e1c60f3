"""Taking a solid apart, by sliding its pieces. Turning moves are not tried."""

from dlx._geometry.apart.moves import AXES, BOX, Move, in_space, levels, replay, stages
from dlx._geometry.apart.taking import take_apart

__all__ = ["AXES", "BOX", "Move", "in_space", "levels", "replay", "stages", "take_apart"]
