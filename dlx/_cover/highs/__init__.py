"""HiGHS, for linear programmes that run in slices and for integer ones in a process apart."""

import functools
import logging

from dlx._cover.highs.programme import Programme, Simplex

_log = logging.getLogger("dlx")


@functools.cache
def is_available() -> bool:
    """Some releases of OR-Tools bring a HiGHS of their own, beside which this one cannot load."""
    try:
        import highspy
    except ImportError as error:
        _log.warning("going on without linear programmes, as HiGHS cannot be loaded: %s", error)
        return False
    return True
