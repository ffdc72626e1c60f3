"""`dlx new`."""

import keyword
import re
import shutil
from pathlib import Path
from string import Template

import click

from dlx._version import __version__
from dlx.cli._console import show
from dlx.cli._session import session, session_options
from dlx.errors import SpecError, UsageError, shown

_KINDS = "An exact-cover puzzle (the default), or a state-space search."
_TEMPLATES = Path(__file__).with_name("templates")


@click.command()
@click.argument("name")
@click.option("--kind", type=click.Choice(["cover", "space"]), default="cover", help=_KINDS)
@session_options
def new(name: str, kind: str) -> None:
    """Create the folder NAME, with an installable plugin that already solves a small puzzle."""
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 40:
        mend = "use a-z, digits and hyphens, as in `latin-square`"
        raise UsageError(f"{shown(name)} cannot name a plugin; {mend}")
    registry = session().registry
    if (owner := registry.packages.get(name)) and not registry.is_replaceable(name):
        raise UsageError(f"the name {name!r} is taken by {owner}; choose another")
    if name in ("puzzles", "plugins"):
        raise UsageError(f"the package name dlx-{name} is taken by dlx itself; choose another")
    folder, files = Path(name), _files(name, kind)
    try:
        folder.mkdir()
    except FileExistsError:
        raise SpecError("it already exists", mend="choose another name", file=name) from None
    except OSError as error:
        raise SpecError(f"cannot create it: {str(error.strerror).lower()}", file=name) from None
    try:
        for path, text in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise SpecError(f"cannot write it: {str(error.strerror).lower()}", file=name) from None
    steps = f"cd {name}", "pip install -e '.[test]'", f"dlx solve specs/{name}.txt", "pytest"
    show("\n  ".join([f"Created {name}/. Next:\n", *steps]))


def _files(name: str, kind: str) -> dict[str, str]:
    module, title = "dlx_" + name.replace("-", "_"), re.sub("[-_]", "", name.title())
    # It must not shadow what the templates import, nor be a name that pytest collects.
    if keyword.iskeyword(title) or title in ("Self", "Any", "Iterator", "Given"):
        title += "Puzzle"
    words = {"name": name, "module": module, "Class": title, "version": __version__}
    sources = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{module}.py": f"{kind}/plugin.py",
        f"specs/{name}.txt": f"{kind}/spec.txt",
        f"tests/test_{module}.py": f"{kind}/test.py",
    }
    return {
        path: Template((_TEMPLATES / f"{source}.in").read_text("utf-8")).substitute(words)
        for path, source in sources.items()
    }
