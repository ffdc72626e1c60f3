"""The entry points of the group `dlx`.

`importlib.metadata` lists the same, but it would add a fifth to the time of a small search.
"""

import functools
import importlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

DISTRIBUTION = "dlx-puzzles"


class EntryPoint(NamedTuple):
    package: str
    name: str
    reference: str


def entry_points() -> list[EntryPoint]:
    """dlx's own go first, so that no stranger can take their names."""
    found = [point for package, path in _packages().items() for point in _declared(package, path)]
    return sorted(found, key=lambda point: (point.package != DISTRIBUTION, point))


def resolve(reference: str) -> object:
    """A module's name, perhaps followed by `:attribute`."""
    module, _, attributes = reference.partition("[")[0].replace(" ", "").partition(":")
    steps = filter(None, attributes.split("."))
    return functools.reduce(getattr, steps, importlib.import_module(module))


def _packages() -> dict[str, str]:
    """The folder of each one's metadata. The first on the path hides any other."""
    packages: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for name in os.listdir(folder or "."):
                if name.endswith((".dist-info", ".egg-info")):
                    package = name.rpartition(".")[0].partition("-")[0].lower()
                    packages.setdefault(re.sub("[_.]+", "-", package), os.path.join(folder, name))
    return packages


def _declared(package: str, metadata: str) -> Iterator[EntryPoint]:
    path, group = os.path.join(metadata, "entry_points.txt"), ""
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        for line in map(str.strip, file):
            name, equals, reference = line.partition("=")
            if line.startswith("["):
                group = line
            elif group == "[dlx]" and equals and not line.startswith("#"):
                yield EntryPoint(package, name.strip(), reference.strip())
