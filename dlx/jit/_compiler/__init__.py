"""The half of `dlx.jit` that imports numba, and the only code that uses numba's private parts."""

import itertools
import secrets
from typing import Any

from numba.core import bytecode, registry, types

from dlx.jit._compiler import lanes, masks, words
from dlx.jit._compiler.cache import KernelDispatcher, address_of, is_current
from dlx.jit._compiler.helpers import helper_for
from dlx.jit._compiler.objects import compile_objects
from dlx.jit._compiler.structs import struct_type
from dlx.jit._functions import Intrinsic, Routine
from dlx.jit._structs import Struct

# numba tells functions of one name apart by a serial number. Stored kernels come from many
# processes, and if each counted from 1, one kernel would be linked to another's helpers.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))

# A function of the user's may be half compiled, and waiting for these definitions.
registry.cpu_target.target_context.refresh()
registry.cpu_target.typing_context.refresh()


def type_of(value: Struct | Routine | Intrinsic) -> Any:
    if isinstance(value, Struct):
        return struct_type(value._layout)
    if isinstance(value, Routine):
        return types.Dispatcher(helper_for(value))
    return registry.cpu_target.typing_context.resolve_value_type(value.py_func)
