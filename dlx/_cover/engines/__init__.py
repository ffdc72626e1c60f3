"""The engines. Each has a module, which defines one subclass of `interface.Engine`.

They are imported one by one as they are needed, since most searches end on the first.
"""

import functools
import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dlx._cover.engines.interface import Engine
    from dlx._cover.model.parts import Ledger

MODULES = {  # for each engine, the values of `engine=` that enter it
    "sparse": ("sparse", "components", "auto"),
    "bits": ("bits", "auto"),
    "first_fit": ("bits", "auto"),
    "sweep.frontier": ("memo", "components", "auto"),
    "sweep.live": ("memo", "components", "auto"),
    "tables": ("tables", "auto"),
    "sat": ("sat", "auto"),
    "links": ("links", "auto"),
    "folding": (),
    "bounding": (),
    "reference": ("reference",),
}
CHOICES = tuple(dict.fromkeys(["auto", *(choice for each in MODULES.values() for choice in each)]))

SWEEPS = {"frontier": "sweep.frontier", "live options": "sweep.live"}
OPENER = "links"  # it has a short time alone, in which most searches end
SIFTING = ["bits", "first_fit", "links"]  # for a search whose solutions must pass a sieve
STAND_INS = ["bits", "first_fit"]  # for a problem that is too large for the engines asked for


@functools.cache
def load(module: str) -> "type[Engine]":
    from dlx._cover.engines.interface import Engine

    home = importlib.import_module(f"{__name__}.{module}")
    classes = (each for each in vars(home).values() if isinstance(each, type))
    [engine] = (it for it in classes if issubclass(it, Engine) and it.__module__ == home.__name__)
    return engine


def is_compiled() -> bool:
    """False under NUMBA_DISABLE_JIT."""
    from dlx import jit

    return jit.ENABLED


def field(choice: str, needs_early_solutions: bool) -> list[str]:
    """The engines that a value of `engine=` enters. A sweep knows no solution until its end."""
    choice = choice if is_compiled() else "reference"
    helpers = ["sparse", "first_fit"] if choice == "memo" and needs_early_solutions else []
    return [module for module, choices in MODULES.items() if choice in choices] + helpers


def can_sweep(choice: str) -> bool:
    return choice in ("auto", "memo") and is_compiled()


def sweeps() -> list[Any]:
    return [load(module) for module in SWEEPS.values()]


def sweep_for(ledger: "Ledger") -> "type[Engine]":
    """The engine that has left its layers."""
    return load(SWEEPS[next(part.layer.method for part in ledger.parts if part.layer)])
