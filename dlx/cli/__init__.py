"""The command line. It knows no puzzle by name; these three serve the commands that plugins add."""

from typing import TYPE_CHECKING

from dlx.cli._console import note, show
from dlx.cli._main import run

__all__ = ["note", "show", "solving"]

if TYPE_CHECKING:
    from dlx.cli._solve import solving
else:

    def __getattr__(name: str) -> object:
        """`solving` brings in all of `dlx solve`, which other commands do without."""
        if name != "solving":
            raise AttributeError(f"module 'dlx.cli' has no attribute {name!r}")
        from dlx.cli._solve import solving

        return solving
