"""How many cores this process may really use."""

import math
import os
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
    for folder in _groups(root):
        version_1 = _words(folder / "cpu.cfs_quota_us") + _words(folder / "cpu.cfs_period_us")
        match _words(folder / "cpu.max") or version_1:
            case [quota, period] if quota.isdecimal() and period.isdecimal() and int(period):
                found.append(max(math.ceil(int(quota) / int(period)), 1))
    return found


def _groups(root: Path) -> Iterator[Path]:
    """Inside a container the path may be the host's, and then only the top folder exists."""
    for line in _words(root / "proc/self/cgroup"):
        _, controllers, path = [*line.split(":", 2), "", ""][:3]
        if not controllers or "cpu" in controllers.split(","):
            own = PurePosixPath(path.lstrip("/"))
            for mount in {controllers, "cpu" if controllers else ""}:
                yield from (root / "sys/fs/cgroup" / mount / each for each in (own, *own.parents))


def _words(path: Path) -> list[str]:
    try:
        return path.read_text(errors="replace").split()
    except OSError:
        return []
