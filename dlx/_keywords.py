"""The keyword arguments that searches share: their types, and their help."""

import functools
import inspect
import os
import textwrap
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypedDict, TypeVar, cast, get_args

from dlx._cover.results import Progress
from dlx._dispatch import Symmetries

Function = TypeVar("Function", bound=Callable[..., Any])


class Limited(TypedDict, total=False):
    timeout: float | None
    memory: int | None


class Searching(Limited, total=False):
    engine: str
    threads: int | None
    progress: Callable[[Progress], object] | bool | None
    stats: dict[str, Any] | None


class Asking(Searching, total=False):
    take: Iterable[int]
    omit: Iterable[int]


class Solving(Asking, total=False):
    symmetries: Symmetries | None
    apart: bool
    seed: int | None


class Listing(Solving, total=False):
    distinct: bool | Literal["rotations"]


class Counting(Listing, total=False):
    checkpoint: str | os.PathLike[str] | None
    cluster: Any


_DEFAULTS = {"engine": "auto", "take": (), "omit": (), "apart": False, "distinct": False}
_HELP = {
    "problem": "An `ExactCover`, a `Puzzle` or, where paths make sense, a `StateSpace`.",
    "limit": "Stop at so many solutions.",
    "timeout": "Seconds from this call. It holds in a plugin's methods too, and on any thread.",
    "memory": "Bytes for all caches together. By default half of what there is, up to 4 GiB.",
    "engine": '"auto" races the engines. The name of one, such as "links", asks for that one.',
    "threads": "By default a long search uses every core. One gives the same order every time.",
    "progress": "True shows a bar. A function is called with a `Progress` five times a second.",
    "stats": "A dict, which is filled with the sizes, the time and how each engine fared.",
    "take": "The indices of options that a solution must hold. It includes them.",
    "omit": "The indices of options that it must not hold.",
    "symmetries": 'Renamings of items, as dicts, or "auto" for all that the matrix has. They say '
    "what is distinct, and a puzzle has its own. An empty list turns all use of symmetry off.",
    "apart": "Keep only the packings that can be slid apart. They gain `level` and `moves`.",
    "seed": "A whole number. The same one gives the same result.",
    "distinct": 'Treat symmetric solutions as one. For a packing, "rotations" keeps mirror images.',
    "checkpoint": "A file in which the count is saved, and from which it resumes.",
    "cluster": 'A Dask client, the address of a scheduler, or "local".',
}
_ERRORS = "Raises `Stopped` when the time is up, and `UsageError` for what cannot be asked."


def with_keywords(function: Function) -> Function:
    """Spell out `**how` in the signature and the help, and refuse any other keyword."""
    signature = inspect.signature(function)
    *own, how = signature.parameters.values()
    keywords = get_args(how.annotation)[0].__annotations__
    own += [
        inspect.Parameter(name, how.KEYWORD_ONLY, default=_DEFAULTS.get(name), annotation=kind)
        for name, kind in keywords.items()
    ]
    known = frozenset(names := [parameter.name for parameter in own])

    @functools.wraps(function)
    def checked(*arguments: Any, **given: Any) -> Any:
        for name in given.keys() - known:
            raise TypeError(f"{function.__name__}() got an unexpected keyword argument {name!r}")
        return function(*arguments, **given)

    text, prompt, example = inspect.cleandoc(function.__doc__ or "").partition("\n\n>>>")
    table = "\n".join(f"{name}: {_HELP[name]}" for name in names if name in _HELP)
    checked.__doc__ = f"{text}\n\n{_ERRORS}\n\nParameters:\n{textwrap.indent(table, '  ')}"
    checked.__doc__ += prompt + example
    vars(checked)["__signature__"] = signature.replace(parameters=own)
    return cast(Function, checked)
