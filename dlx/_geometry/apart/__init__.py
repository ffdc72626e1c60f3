"""Taking a solid apart, by sliding its pieces. Turning moves are not tried."""

from dlx._geometry.apart.moves import Move, level, stages
from dlx._geometry.apart.replay import replay
from dlx._geometry.apart.taking import take_apart

__all__ = ["Move", "level", "replay", "stages", "take_apart"]
