"""Every kernel of the project."""

import importlib
from pathlib import Path

import dlx
import dlx_plugins
from dlx.jit._kernels import Kernel


def every_kernel():
    """By its full name."""
    found = {}
    for root in (Path(package.__file__).parent for package in (dlx, dlx_plugins)):
        for file in root.rglob("*.py"):
            if "\n@kernel" in file.read_text("utf-8"):
                module = ".".join(file.relative_to(root.parent).with_suffix("").parts)
                module = module.removesuffix(".__init__")
                members = vars(importlib.import_module(module)).values()
                kernels = (each for each in members if isinstance(each, Kernel))
                found |= {f"{each.__module__}.{each.__name__}": each for each in kernels}
    return found
