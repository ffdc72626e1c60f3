"""How many cores, and how much memory, this process may really use."""

import math
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *quotas(Path("/"))])


@cache
def quotas(root: Path) -> list[int]:
    """In cores, rounded up: those of this process's control group, and of the groups above it."""
    found = []
    for folder in _groups(root, "cpu"):
        version_1 = _words(folder / "cpu.cfs_quota_us") + _words(folder / "cpu.cfs_period_us")
        match _words(folder / "cpu.max") or version_1:
            case [quota, period] if quota.isdecimal() and period.isdecimal() and int(period):
                found.append(max(math.ceil(int(quota) / int(period)), 1))
    return found


def usable_memory() -> float:
    """In bytes; infinite on Windows, which does not say."""
    if sys.platform == "win32":
        return math.inf
    import resource

    page, root = os.sysconf("SC_PAGE_SIZE"), Path("/")
    sizes = [page * os.sysconf("SC_PHYS_PAGES"), *memory_limits(root)]
    for kind, field in (resource.RLIMIT_AS, 0), (resource.RLIMIT_DATA, 5):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            # These count addresses, of which libraries and threads take many.
            taken = _words(root / "proc/self/statm")[field : field + 1]
            sizes.append(max(limit - page * sum(map(int, taken)), 0))
    return min(sizes)


@cache
def memory_limits(root: Path) -> list[int]:
    """Those of this process's control group, and of the groups above it."""
    names = "memory.max", "memory.limit_in_bytes"
    files = (folder / name for folder in _groups(root, "memory") for name in names)
    return [int(word) for file in files for word in _words(file) if word.isdecimal()]


def _groups(root: Path, controller: str) -> Iterator[Path]:
    """Inside a container the path may be the host's, and then only the top folder exists."""
    for line in _words(root / "proc/self/cgroup"):
        _, controllers, path = [*line.split(":", 2), "", ""][:3]
        if not controllers or controller in controllers.split(","):
            own = PurePosixPath(path.lstrip("/"))
            for mount in {controllers, controller if controllers else ""}:
                yield from (root / "sys/fs/cgroup" / mount / each for each in (own, *own.parents))


def _words(path: Path) -> list[str]:
    try:
        return path.read_text(errors="replace").split()
    except OSError:
        return []
