"""One budget for all caches."""

import subprocess
import sys
from pathlib import Path

import pytest

import dlx
from dlx._cover.engines import CHOICES
from dlx.limits import Memory
from problems import dominoes, queens


class Owner:
    pass


def test_claims_share_the_budget_and_end_with_their_owners():
    memory, first, second = Memory(1000), Owner(), Owner()
    assert memory.claim(first, 10**9) + memory.claim(second, 10**9) <= 1000
    assert memory.claim(second, 10**9) > 0
    del first
    assert memory.claim(second, 500) == 500


@pytest.mark.parametrize("engine", [each for each in CHOICES if each != "reference"])
def test_no_budget_is_too_small_for_a_count(engine):
    assert dlx.count(queens(10), memory=1, engine=engine) == 724


@pytest.mark.parametrize("memory", [0, -1, "2G", float("inf")])
def test_what_is_no_size_is_refused(memory):
    with pytest.raises(dlx.UsageError, match="number of bytes"):
        dlx.count(dominoes(2, 2), memory=memory)


@pytest.mark.parametrize(
    ("size", "expected"),
    [("2G", 2 << 30), ("1.5 gb", 3 << 29), ("100MiB", 100 << 20), ("4096", 4096), ("0", None)],
)
def test_sizes_as_people_type_them(cli, specs, monkeypatch, size, expected):
    given, make = [None], Memory.__init__
    monkeypatch.setattr(Memory, "__init__", lambda *a: given.append(a[1]) or make(*a))
    assert cli("count", specs / "colors.dlx", "--memory", size).code == (0 if expected else 2)
    assert given[-1] == expected


GROWTH = """
import contextlib, re, dlx, problems
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10
board = problems.dominoes(40, 40)
with contextlib.suppress(dlx.Stopped):
    dlx.count(board, timeout=2, memory=1 << 20)
before = peak()
with contextlib.suppress(dlx.Stopped):
    dlx.count(board, timeout=4, memory=100 << 20)
print(peak() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_count_keeps_to_its_budget():
    command, tests = [sys.executable, "-c", GROWTH], Path(__file__).parents[2]
    assert int(subprocess.run(command, cwd=tests, stdout=subprocess.PIPE).stdout) < 160e6
