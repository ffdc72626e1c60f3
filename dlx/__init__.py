"""A fast exact-cover engine, with puzzles as plugins."""

# Nothing is imported until it is used, not even `typing`: the command must get to its Ctrl-C
# handler at once. So a public name has two lines here, one for type checkers and one in `_HOMES`.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from dlx._clauses import Clauses as Clauses
    from dlx._cover.model.problem import ExactCover as ExactCover
    from dlx._cover.results import Estimate as Estimate
    from dlx._cover.results import Optimum as Optimum
    from dlx._cover.results import Progress as Progress
    from dlx._cover.results import Refutation as Refutation
    from dlx._cover.solver.schedule import Schedule as Schedule
    from dlx._cover.solver.task import Task as Task
    from dlx._plugins.hooks import hookimpl as hookimpl
    from dlx._system.storage import replace_file as replace_file
    from dlx._version import __version__ as __version__
    from dlx._xml import read_xml as read_xml
    from dlx.api import by_cost as by_cost
    from dlx.api import cheapest as cheapest
    from dlx.api import count as count
    from dlx.api import count_by_cost as count_by_cost
    from dlx.api import estimate as estimate
    from dlx.api import frequencies as frequencies
    from dlx.api import load as load
    from dlx.api import refute as refute
    from dlx.api import sample as sample
    from dlx.api import solutions as solutions
    from dlx.api import solve as solve
    from dlx.errors import ClusterError as ClusterError
    from dlx.errors import ModelError as ModelError
    from dlx.errors import PluginError as PluginError
    from dlx.errors import SpecError as SpecError
    from dlx.errors import Stopped as Stopped
    from dlx.errors import UsageError as UsageError
    from dlx.limits import Limits as Limits
    from dlx.picture import Cell as Cell
    from dlx.picture import Picture as Picture
    from dlx.puzzle import Format as Format
    from dlx.puzzle import Puzzle as Puzzle
    from dlx.space import StateSpace as StateSpace
    from dlx.spec import Figure as Figure
    from dlx.spec import File as File
    from dlx.spec import Line as Line
    from dlx.spec import Spec as Spec

_HOMES = {
    "Cell": "dlx.picture",
    "Clauses": "dlx._clauses",
    "ClusterError": "dlx.errors",
    "Estimate": "dlx._cover.results",
    "ExactCover": "dlx._cover.model.problem",
    "Figure": "dlx.spec",
    "File": "dlx.spec",
    "Format": "dlx.puzzle",
    "Limits": "dlx.limits",
    "Line": "dlx.spec",
    "ModelError": "dlx.errors",
    "Optimum": "dlx._cover.results",
    "Picture": "dlx.picture",
    "PluginError": "dlx.errors",
    "Progress": "dlx._cover.results",
    "Puzzle": "dlx.puzzle",
    "Refutation": "dlx._cover.results",
    "Schedule": "dlx._cover.solver.schedule",
    "Spec": "dlx.spec",
    "SpecError": "dlx.errors",
    "StateSpace": "dlx.space",
    "Stopped": "dlx.errors",
    "Task": "dlx._cover.solver.task",
    "UsageError": "dlx.errors",
    "__version__": "dlx._version",
    "by_cost": "dlx.api",
    "cheapest": "dlx.api",
    "count": "dlx.api",
    "count_by_cost": "dlx.api",
    "estimate": "dlx.api",
    "frequencies": "dlx.api",
    "hookimpl": "dlx._plugins.hooks",
    "load": "dlx.api",
    "read_xml": "dlx._xml",
    "refute": "dlx.api",
    "replace_file": "dlx._system.storage",
    "sample": "dlx.api",
    "solutions": "dlx.api",
    "solve": "dlx.api",
}

if not TYPE_CHECKING:  # or a checker would take any misspelt name for one of these
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        from importlib import import_module
        from importlib.util import find_spec

        if name in _HOMES:
            globals()[name] = getattr(import_module(_HOMES[name]), name)
            return globals()[name]
        if name.isidentifier() and not name.startswith("_") and find_spec(f"dlx.{name}"):
            return import_module(f"dlx.{name}")  # as in `dlx.space.all_paths`
        raise AttributeError(f"module 'dlx' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES} - {"TYPE_CHECKING"})
