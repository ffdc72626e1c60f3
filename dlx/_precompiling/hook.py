"""The build hook for hatchling that puts compiled kernels into a wheel: dlx's, or a plugin's.

dlx's own build loads this file before dlx can be imported, so another process does the work.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.plugin import hookimpl

_PROGRAM = """
import sys
sys.path[:0] = {roots!a}
from dlx._precompiling.exercises import compile_into
compile_into({folder!a}, {sources!a})
"""


class KernelHook(BuildHookInterface):  # type: ignore[type-arg]
    PLUGIN_NAME = "dlx"

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        if self.target_name != "wheel" or version == "editable":
            return
        modules = {
            Path(file.distribution_path): Path(file.path)
            for file in self.build_config.builder.recurse_included_files()
            if file.path.endswith(".py")
        }
        wheel, packages = Path(self._scratch.name, "wheel"), {each.parent for each in modules}
        if not self._compile(modules, wheel):
            self.app.display_warning("The wheel has no kernels, so each compiles on its first use.")
            return
        for file in sorted(wheel.rglob("*.kernel")):
            place = file.relative_to(wheel)
            if place.parent.parent in packages:
                build_data["force_include"][str(file)] = place.as_posix()
                # Machine code is for one platform, and is named after one Python's bytecode.
                build_data.update(infer_tag=True, pure_python=False)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _compile(self, modules: dict[Path, Path], wheel: Path) -> bool:
        """`modules` has their files, by their places in the wheel."""
        sources = [*self.metadata.core.entry_points.get("dlx", {}).values()]
        sources += ["dlx"] * (Path("dlx/__init__.py") in modules)
        roots = {str(file.parents[len(place.parts) - 1]) for place, file in modules.items()}
        # numba's settings are for one run, and must not go into every user's kernels.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
        environment.pop("PYTHONOPTIMIZE", None)
        environment["NUMBA_CACHE_DIR"] = self._scratch.name
        program = _PROGRAM.format(roots=sorted(roots), folder=str(wheel), sources=tuple(sources))
        run = subprocess.run([sys.executable, "-P", "-c", program], env=environment)
        return run.returncode == 0


@hookimpl
def hatch_register_build_hook() -> type[KernelHook]:
    return KernelHook
