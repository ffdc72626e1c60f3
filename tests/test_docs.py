"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def pages_with(mark):
    found = [page for page in PAGES if mark in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def folder_with_specs(specs, tmp_path, monkeypatch):
    (tmp_path / "specs").symlink_to(specs)
    monkeypatch.chdir(tmp_path)


@pages_with(">>> ")
def test_python_examples(page):
    flags = doctest.ELLIPSIS
    result = doctest.testfile(str(page), module_relative=False, optionflags=flags, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@pages_with("```console")
def test_commands_print_what_is_shown(page, cli):
    for language, name, text in BLOCK.findall(page.read_text("utf-8")):
        if name:
            Path(name).write_text(text, "utf-8")
        for example in re.split(r"(?m)^\$ ", text)[1:] if language == "console" else ():
            line, _, shown = example.partition("\n")
            program, *arguments = shlex.split(line)
            if program == "dlx":
                code, printed, _ = cli(*arguments)
            else:
                module = arguments if program == "python" else ["-m", program, *arguments]
                command = [sys.executable, *module]
                run = subprocess.run(command, capture_output=True, text=True)
                code, printed = run.returncode, run.stdout
            assert code == shown.startswith("No solution"), (line, printed)
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@pages_with("](")
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
