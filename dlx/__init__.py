"""A fast exact-cover engine, with puzzles as plugins."""

# Nothing is imported until it is used, not even `typing`: the command must get to its Ctrl-C
# handler at once. So a public name stands here twice, for type checkers and in `_NAMES`.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from dlx._clauses import Clauses as Clauses
    from dlx._cover.model.problem import Color as Color
    from dlx._cover.model.problem import ExactCover as ExactCover
    from dlx._cover.results import *  # noqa: F403
    from dlx._cover.solver.schedule import Schedule as Schedule
    from dlx._cover.solver.schedule import Task as Task
    from dlx._plugins.hooks import hookimpl as hookimpl
    from dlx._system.storage import replace_file as replace_file
    from dlx._version import __version__ as __version__
    from dlx._xml import read_xml as read_xml
    from dlx.api import *  # noqa: F403
    from dlx.errors import *  # noqa: F403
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

_NAMES = {
    "dlx._clauses": "Clauses",
    "dlx._cover.model.problem": "Color ExactCover",
    "dlx._cover.results": "Automorphisms Conflict Estimate Optimum Progress Rating Refutation "
    "SolutionClass",
    "dlx._cover.solver.schedule": "Schedule Task",
    "dlx._plugins.hooks": "hookimpl",
    "dlx._system.storage": "replace_file",
    "dlx._version": "__version__",
    "dlx._xml": "read_xml",
    "dlx.api": "automorphisms by_cost cheapest classes conflict count count_by_cost estimate "
    "export frequencies givens load rate refute sample solutions solve",
    "dlx.errors": "ClusterError ModelError PluginError SpecError Stopped UsageError",
    "dlx.limits": "Limits",
    "dlx.picture": "Cell Picture",
    "dlx.puzzle": "Format Puzzle",
    "dlx.space": "StateSpace",
    "dlx.spec": "Figure File Line Spec",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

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
