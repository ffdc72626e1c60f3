"""A struct that kernels share with Python, passed as one pointer.

A tuple of thirty numba arrays would serve too, but it is copied into every call, tests each index
for a negative, and makes kernels several times slower to compile.
"""

import ctypes
import functools
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, cast, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from dlx.jit._functions import KnownToNumba

Constant = Annotated[int, "no kernel changes it"]


class Struct(KnownToNumba):
    """Numbers and flat arrays that Python and kernels share. A subclass annotates its fields.

    Each is an `int`, a `float`, a `Constant` (an int that no kernel changes), an `NDArray[...]` or
    a struct. Numbers start at 0. In a kernel an array has only `len` and indices from 0 up. Kernels
    are compiled anew for each value of the `folded` constants, and for each number of `mask_bits`,
    which is the width of the struct's masks.

    >>> class Tally(dlx.jit.Struct):
    ...     count: int
    >>> Tally().count
    0
    """

    def __init__(self, mask_bits: int = 0, **folded: int):
        layout = layout_of(type(self), mask_bits, tuple(folded.items()))
        fields = layout.fields
        table = np.zeros(2 * len(fields), np.int64)  # a number, or an address and a length
        vars(self).update(
            _fields=fields,
            _integers=table.data,
            _reals=table.view(np.float64).data,
            _as_parameter_=address_of(table),  # what ctypes passes for it
            _layout=layout,
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(name)
        slot, hint, _ = self._fields[name]
        return (self._reals if hint is float else self._integers)[slot]

    def __setattr__(self, name: str, value: Any) -> None:
        slot, hint, dtype = self._fields[name]
        if dtype is not None:
            if value.dtype.type is not dtype or value.ndim != 1 or not value.flags.c_contiguous:
                raise TypeError(f"{name} must be a flat, contiguous array of {dtype.__name__}")
            self.__dict__[name] = value
            self._integers[slot], self._integers[slot + 1] = address_of(value), len(value)
        elif isinstance(value, Struct):
            vars(self)[name] = value
            self._integers[slot] = value._as_parameter_
        else:
            (self._reals if hint is float else self._integers)[slot] = value


def address_of(array: NDArray[Any]) -> int:
    try:  # several times quicker than asking numpy, which matters to a small problem
        return ctypes.addressof(ctypes.c_char.from_buffer(cast(Any, array)))
    except (TypeError, ValueError):  # it is empty, or read-only
        return array.ctypes.data


def takes_a_struct(function: Callable[..., Any]) -> bool:
    return any(map(_is_struct, function.__annotations__.values()))


class Field(NamedTuple):
    slot: int
    hint: Any
    dtype: Any  # of an array; masks are `np.void`


class Layout:
    """All that a kernel's code depends on in a struct."""

    def __init__(self, kind: type, mask_bits: int, folded: tuple[tuple[str, int], ...]):
        self.name, self.mask_bits, self.folded = kind.__name__, mask_bits, dict(folded)
        hints = get_type_hints(kind, include_extras=True).items()
        self.fields = {
            name: Field(2 * k, hint, _dtype(hint)) for k, (name, hint) in enumerate(hints)
        }

    @functools.cached_property
    def description(self) -> str:
        fields = [(name, _describe(field)) for name, field in self.fields.items()]
        return f"{self.name}{fields, self.mask_bits, self.folded}"


layout_of: Callable[..., Layout] = functools.cache(Layout)


def _dtype(hint: Any) -> Any:
    if hint == Constant or not get_args(hint):
        return None
    last = get_args(hint)[-1]
    return (get_args(last) or [last])[0]


def _describe(field: Field) -> str:
    if field.dtype is not None:
        return f"{np.dtype(field.dtype).name}[]"
    if _is_struct(field.hint):
        return layout_of(field.hint, 0, ()).description
    return "constant" if field.hint == Constant else str(field.hint.__name__)


def _is_struct(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Struct)
