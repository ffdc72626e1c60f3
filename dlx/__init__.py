"""A fast exact-cover engine, with puzzles as plugins."""

# Nothing is imported until it is used, since the command must get to its Ctrl-C handler at once.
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
    return sorted({*globals(), *_HOMES})
