"""Property-based testing of solvers and plugins. It needs the `testing` extra."""

try:
    import hypothesis
    import pytest
except ImportError as error:
    raise ImportError(
        f"dlx.testing needs {error.name}; install dlx with its `testing` extra, "
        "or run `pip install hypothesis pytest`"
    ) from error

from dlx.testing._contract import PuzzleContract
from dlx.testing._oracle import naive_paths, naive_solutions, verify, verify_refutation
from dlx.testing._solvers import check_solver
from dlx.testing._strategies import covers, figures, graphs, symmetric_covers, wide_covers

__all__ = [
    "PuzzleContract",
    "check_solver",
    "covers",
    "figures",
    "graphs",
    "naive_paths",
    "naive_solutions",
    "symmetric_covers",
    "verify",
    "verify_refutation",
    "wide_covers",
]
