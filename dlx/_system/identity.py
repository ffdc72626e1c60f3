"""What tells this dlx from any other. A version alone does not, as many commits share one."""

import hashlib
from pathlib import Path

from dlx._version import __version__


def source_digest(package: Path) -> str:
    """It is the same on every system, whatever ends a line or parts a path."""
    files = {path.relative_to(package).as_posix(): path for path in package.rglob("[!.]*.py")}
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        digest.update(f"{name}\0{path.read_text('utf-8')}\0".encode())
    return digest.hexdigest()[:16]


IDENTITY = f"{__version__} (source {source_digest(Path(__file__).parents[1])})"
