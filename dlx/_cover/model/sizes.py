"""How large a problem may be."""

from dlx import limits
from dlx.errors import SpecError

MAX_UNITS = 2**31 - 1
UNLIMITED = MAX_UNITS + 1  # only a high of None is so large, so all highs from here up act alike
MAX_COST = 1e300  # so that any sum of costs is a float


def require_size(options: int, entries: int) -> None:
    """Refuse a problem that is past the limits, before its memory is taken."""
    if options > limits.MAX_OPTIONS:
        raise SpecError(f"the problem is past the limit of {limits.MAX_OPTIONS:,} options")
    if entries > limits.MAX_ENTRIES:
        raise SpecError(f"the options are past the limit of {limits.MAX_ENTRIES:,} items in all")
