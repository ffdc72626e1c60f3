"""The kinds of CPU that kernels are compiled for."""

import functools
import os
from typing import NamedTuple

import numpy as np


class Target(NamedTuple):
    name: str
    cpu: str
    features: str = ""
    vector_bits: int = 128


_GENERIC = Target("generic", "generic")
_ICE_LAKE = "+avx512vpopcntdq,+avx512bitalg,+avx512vbmi,+avx512vbmi2,+gfni"

# From the best down, with numpy's names for what each needs: since numpy 2.4, and before it.
_X86 = {
    Target("avx512-popcount", "x86-64-v4", _ICE_LAKE, 512): [{"AVX512_ICL"}],
    Target("avx512", "x86-64-v4", "", 512): [{"X86_V4"}, {"AVX512_SKX"}],
    Target("avx2", "x86-64-v3", "", 256): [{"X86_V3"}, {"AVX2", "FMA3", "F16C"}],
    Target("sse4", "x86-64-v2"): [{"X86_V2"}, {"SSE42", "POPCNT"}],
}


@functools.cache
def host() -> Target:
    """The best that this CPU runs, unless NUMBA_CPU_NAME gives one of LLVM's names."""
    if name := os.environ.get("NUMBA_CPU_NAME"):
        return Target(name, name, "", 0)
    found = np.show_config("dicts").get("SIMD Extensions", {})
    return best_for({*found.get("baseline", ()), *found.get("found", ())})


def best_for(features: set[str]) -> Target:
    suitable = (target for target, needs in _X86.items() if any(map(features.issuperset, needs)))
    return next(suitable, _GENERIC)


def optimised_as(target: Target) -> Target:
    """Optimising takes most of LLVM's time, so two targets share it, and each gets its own code."""
    widest, avx512, avx2, sse4 = _X86
    return {avx512: widest, sse4: avx2}.get(target, target)


def every_target() -> tuple[Target, ...]:
    import sysconfig

    return tuple(_X86) if sysconfig.get_platform().endswith(("x86_64", "amd64")) else (_GENERIC,)
