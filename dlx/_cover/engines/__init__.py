"""The engines. Each is a folder whose `ENGINE` is a subclass of `interface.Engine`.

They are imported one by one as they are needed, since most searches end on the first.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dlx._cover.engines.interface import Engine

FOLDERS = {  # for each engine, the values of `engine=` that enter it
    "sparse": ("sparse", "auto"),
    "bits": ("bits", "auto"),
    "first_fit": ("bits", "auto"),
    "sweep.frontier": ("memo", "auto"),
    "sweep.live": ("memo", "auto"),
    "components": ("components", "auto"),
    "tables": ("tables", "auto"),
    "sat": ("sat", "auto"),
    "links": ("links", "auto"),
    "folding": (),
    "bounding": (),
    "reference": ("reference",),
}
CHOICES = tuple(dict.fromkeys(["auto", *(choice for each in FOLDERS.values() for choice in each)]))

FOR_SYMMETRY = "folding"
_QUICKEST_TO_BEGIN = "links"  # and to compile
_FOR_ANY_SIZE = "bits"
_WITHOUT_JIT = "reference"


def load(folder: str) -> "type[Engine]":
    engine: type[Engine] = importlib.import_module(f"{__name__}.{folder}").ENGINE
    return engine


def is_compiled() -> bool:
    """False under NUMBA_DISABLE_JIT."""
    from dlx import jit

    return jit.ENABLED


def folders_for(choice: str) -> list[str]:
    """The engines that a value of `engine=` enters."""
    choice = choice if is_compiled() else _WITHOUT_JIT
    return [folder for folder, choices in FOLDERS.items() if choice in choices]


def opener(choice: str) -> str:
    """The engine that has a short time alone, in which most searches end."""
    return _QUICKEST_TO_BEGIN if choice == "auto" and is_compiled() else folders_for(choice)[0]


def stand_ins() -> list[str]:
    """The engines for a problem that is too large for those asked for."""
    return folders_for(_FOR_ANY_SIZE)
