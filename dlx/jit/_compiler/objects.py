"""Compiling a kernel to object files. numba works once, and then LLVM once for each target."""

import functools
import math
from collections.abc import Iterable
from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock

from dlx.jit import _functions
from dlx.jit._calling import ENTRY, NEEDS_NUMBA, NO_RESULT, Kinds
from dlx.jit._compiler.helpers import helper_for
from dlx.jit._compiler.lanes import VECTOR_BITS
from dlx.jit._compiler.structs import struct_type
from dlx.jit._functions import Routine
from dlx.jit._store import Target, optimised_as
from dlx.jit._structs import Layout

_ADDRESSES = "numba.dynamic.globals"  # they hold in this process alone


@global_compiler_lock  # type: ignore[untyped-decorator]
def compile_objects(
    kernel: Routine, kinds: Kinds, targets: Iterable[Target]
) -> dict[Target, bytes]:
    """In the form that `_calling.Code` takes."""
    _functions.announce()
    helper = helper_for(kernel)
    args = tuple(struct_type(k) if isinstance(k, Layout) else numba.typeof(k()) for k in kinds)
    helper.compile(args)
    compiled = helper.overloads[args]
    module = _alone(compiled.library._get_module_for_linking(), compiled.fndesc.llvm_func_name)
    result = _letter(types.unliteral(compiled.signature.return_type))
    has_vectors = any(each.name == VECTOR_BITS for each in module.global_variables)
    optimised = functools.cache(functools.partial(_optimised, module))

    def emit(target: Target) -> bytes:
        code = optimised(target if has_vectors else optimised_as(target))
        if not _stands_alone(code):
            return NEEDS_NUMBA
        _functions.check()
        return result + bytes(_machine(target).emit_object(code.clone()))

    return {target: result and emit(target) for target in targets}


def _letter(result: Any) -> bytes:
    result = result.dtype if isinstance(result, types.IntEnumMember) else result
    if isinstance(result, types.Integer | types.Float | types.Boolean):
        return str(np.dtype(result.name).char).encode()
    return NO_RESULT.encode() if result == types.none else NEEDS_NUMBA


def _alone(whole: Any, name: str) -> Any:
    """A copy that exports this one function, so that LLVM may drop or change all else."""
    module, kept = whole.clone(), (_ADDRESSES, VECTOR_BITS, "llvm.")
    for each in (*module.functions, *module.global_variables):
        if each.name == name:
            each.name, each.linkage = ENTRY, "external"
        elif not each.is_declaration and not each.name.startswith(kept):
            each.linkage = "internal"
    return module


def _optimised(original: Any, target: Target) -> Any:
    module, machine = original.clone(), _machine(target)
    module.link_in(binding.parse_assembly(f'@"{VECTOR_BITS}" = constant i64 {target.vector_bits}'))
    module.get_global_variable(VECTOR_BITS).linkage = "internal"
    for level in 0, 3:  # as numba does: the first only inlines
        _functions.check()
        tuning = binding.create_pipeline_tuning_options(level)
        tuning.loop_vectorization, tuning.slp_vectorization = level > 0, False
        passes = binding.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
    return module


def _machine(target: Target) -> Any:
    """With the models that numba uses, by which code may be loaded at any address."""
    kind = binding.Target.from_triple(binding.get_process_triple())
    reloc = {"x86": "static", "ppc": "pic"}.get(kind.name[:3], "default")
    return kind.create_target_machine(target.cpu, target.features, 3, reloc, "jitdefault", jit=True)


def _stands_alone(module: Any) -> bool:
    """Whether it needs nothing but the C library's mathematics."""
    members = *module.functions, *module.global_variables
    needed = [each.name for each in members if each.is_declaration]
    has_addresses = any(each.name.startswith(_ADDRESSES) for each in members)
    return not has_addresses and all(n.startswith("llvm.") or hasattr(math, n) for n in needed)
