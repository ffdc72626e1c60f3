"""Which plugins are found, and what a run imports."""

import importlib.metadata
import subprocess
import sys

import pytest

import dlx
from dlx._plugins.registry import entry_points, resolve

HEAVY = {"numba", "llvmlite", "scipy", "highspy", "pysat", "PIL", "rich", "importlib.metadata"}
IMPORTED = """
import atexit, sys
atexit.register(lambda: print("\\n", *sys.modules))
from dlx.__main__ import run
run()
"""
DECLARED = """
[console_scripts]
other = os:getcwd

[dlx]
# retired = nowhere
broken = no_such_module
attribute=os.path : join [extra]

[dlx.more]
stray = os
"""


def imported(*arguments):
    command = [sys.executable, "-c", IMPORTED, *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True, input="")
    return set(run.stdout.splitlines()[-1].split())


def plugins_in(modules):
    return {name.split(".")[1] for name in modules if name.startswith("dlx_plugins.")}


@pytest.mark.parametrize("argument", ["--help", "--version", "plugins"])
def test_asking_about_dlx_imports_nothing_heavy(argument):
    modules = imported(argument)
    assert modules & {"numpy", *HEAVY} == set()
    assert bool(plugins_in(modules)) == (argument != "--version")


def test_a_search_needs_only_numpy(cli, specs):
    cli("solve", specs / "aircraft_carrier.txt", "--json")  # in a checkout, this compiles
    direct = sys.platform == "linux" and "x86_64" in sys.implementation._multiarch
    heavy = {"numpy.random", *HEAVY} - (set() if direct else {"llvmlite"})
    assert imported("solve", specs / "aircraft_carrier.txt", "--json") & heavy == set()


@pytest.mark.parametrize("name", ["aircraft_carrier", "cube", "dog", "tetrahexes"])
def test_a_tiny_one_needs_not_even_that_and_shows_the_same(cli, specs, name):
    solve = "solve", specs / f"{name}.txt", "--limit", "2"
    assert "numpy" not in imported(*solve)
    assert cli(*solve).out == cli(*solve, "--stats").out


def test_a_puzzle_or_command_that_is_named_loads_one_plugin(tmp_path):
    (tmp_path / "spec.txt").write_text("puzzle: Missionaries")
    assert plugins_in(imported("count", tmp_path / "spec.txt")) == {"missionaries"}
    assert plugins_in(imported("balda", "--help")) == {"balda"}


@pytest.fixture
def stranger(tmp_path, monkeypatch):
    """An installed package with a broken plugin, and an older copy of it that is hidden."""
    for folder, name, text in (
        ("later", "A.Stranger-1.egg-info", "[dlx]\nhidden = os"),
        ("first", "a_stranger-2.0.dist-info", DECLARED),
    ):
        (metadata := tmp_path / folder / name).mkdir(parents=True)
        (metadata / "entry_points.txt").write_text(text)
        (metadata / "METADATA").write_text("Name: a-stranger")
        monkeypatch.syspath_prepend(tmp_path / folder)


def test_entry_points_are_those_that_importlib_finds(stranger):
    theirs = importlib.metadata.entry_points(group="dlx")
    ours = entry_points()
    assert sorted(ours) == sorted((each.dist.name, each.name, each.value) for each in theirs)
    assert [each.name for each in ours[-2:]] == ["attribute", "broken"]
    assert resolve(ours[-2].reference) is theirs["attribute"].load()


def test_a_broken_installed_plugin_costs_one_warning(stranger, cli, specs):
    code, out, err = cli("count", specs / "aircraft_carrier.txt")
    assert (code, out, err.count("'broken'")) == (0, "2\n", 1)
    assert "FAILED" in cli("plugins").out
    assert "no_such_module" in cli("count", "-", stdin="puzzle: broken").err


def test_it_costs_nothing_where_another_puzzle_is_named(stranger, cli, tmp_path, caplog):
    (tmp_path / "spec.txt").write_text("puzzle: missionaries")
    assert cli("count", tmp_path / "spec.txt") == (0, "4\n", "")
    assert (dlx.load(tmp_path / "spec.txt").name, caplog.messages) == ("missionaries", [])


def test_a_misspelt_command_is_told_the_right_one(cli):
    code, _, err = cli("sovle")
    assert (code, "solve" in err) == (2, True)


@pytest.mark.parametrize("is_installed", [True, False])
def test_a_timeout_while_a_plugin_loads_is_not_its_fault(
    is_installed, cli, specs, tmp_path, monkeypatch
):
    def stop(_):
        raise dlx.Stopped

    (tmp_path / "late.py").write_text("import dlx\nraise dlx.Stopped")
    if is_installed:
        monkeypatch.setattr("dlx._plugins.registry.offer_of", stop)
    code, _, err = cli("count", specs / "cube.txt", "--plugin", tmp_path / "late.py")
    assert (code, err) == (3, "dlx: stopped, out of time while reading the spec\n")
