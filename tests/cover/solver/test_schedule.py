"""The scheduler and its forecasts, with fake engines whose progress follows a script."""

import math
import re
from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx._cover import engines
from dlx._cover.engines.interface import Can, Engine, Sample, Walk
from dlx._cover.solver.forecast import least_share, share_for
from dlx._cover.solver.race import Race
from dlx._cover.solver.schedule import Steps
from dlx._cover.solver.tasks.runner import Goal, Start
from driving import matrix_of
from problems import queens

SECOND = 10**9


def fake(label, total, progress=None, probed=None, can=Can.COUNT):
    """An engine that ends after `total` work. With `probed`, probes claim that it takes so much."""

    class FakeWalk(Walk):
        def __init__(self, part):
            self.part, self.done = part, False
            self.found = self.nodes = self.work = 0

        def advance(self, work, wanted=0):
            self.nodes = self.work = min(self.work + work, total)
            self.done = self.work == total
            return []

        @property
        def share_done(self):
            return 1.0 if self.done else (progress or (lambda work: work / total))(self.work)

        def probe(self, probes, seed):
            self.work += 1000 * probes
            return Sample(probed, 0.0)

    fields = {"name": label, "method": "fake", "can": can | (Can.PROBE if probed else Can(0))}
    return type(label, (Engine,), fields | {"walk": lambda _, part: FakeWalk(part)})


@pytest.fixture
def race(monkeypatch):
    """Adding an engine takes no more than this: a class, and a line that names it."""

    def run(*kinds, until=math.inf):
        by_name = {kind.name: kind for kind in (fake("links", 10**30), *kinds)}
        monkeypatch.setattr(engines, "MODULES", {kind.name: ("auto",) for kind in kinds})
        monkeypatch.setattr(engines, "load", by_name.get)
        race = Race(matrix_of(queens(8)), [Start()], Goal("auto", 1, dlx.Limits(), False))
        while not race.winner and race.work < until:
            race.advance(until - race.work)
        return race

    return run


def test_a_sure_winner_is_left_almost_alone(race):
    slow = [fake(f"slow{k}", 10**k * SECOND) for k in range(2, 5)]
    ended = race(
        *slow, fake("steady", 50 * SECOND, probed=50 * SECOND), fake("quick", SECOND, probed=SECOND)
    )
    assert ended.winner.kind.name == "quick"
    assert ended.work < 1.15 * SECOND


def test_a_probe_that_is_wrong_by_a_million_costs_little(race):
    liar = fake("liar", 10**6 * SECOND, probed=SECOND // 10)
    ended = race(liar, fake("honest", SECOND))
    assert ended.winner.kind.name == "honest"
    assert ended.work < 1.5 * SECOND


def test_a_leader_that_stalls_near_its_end_is_overtaken(race):
    stalling = fake("stalling", 10**30, lambda work: min(work / 10**7, 0.99))
    ended = race(stalling, fake("honest", SECOND))
    assert ended.winner.kind.name == "honest"
    assert ended.work < 2 * SECOND


def test_a_cache_that_looks_hopeless_at_first_is_followed(race):
    cache = fake("cache", SECOND, lambda work: 1e-40 ** (1 - work / SECOND))
    ended = race(fake("steady", 10**6 * SECOND, probed=10**6 * SECOND), cache)
    assert ended.winner.kind.name == "cache"
    assert ended.work < 1.5 * SECOND


def test_an_engine_with_no_forecast_gets_a_good_share_of_a_hopeless_search(race):
    blind = fake("blind", SECOND, lambda _: 0.0, can=Can.COUNT | Can.ONLY_FEW)
    ended = race(fake("slow", 10**6 * SECOND), blind)
    assert ended.winner.kind.name == "blind"
    assert ended.work < 3.1 * SECOND


def test_no_share_falls_to_nothing(race):
    kinds = fake("good", 100 * SECOND), fake("bad", 10**40), fake("worse", 10**50, probed=1e50)
    early, late = race(*kinds, until=2 * SECOND), race(*kinds, until=99 * SECOND)
    assert all(search.work > 0.001 * late.work for search in late.field.searches)
    assert [each.field.leader.kind.name for each in (early, late)] == ["good", "good"]


def test_the_stats_say_what_was_tried_and_why_the_winner_won(race):
    blind = fake("blind", 10**30, lambda _: 0.0, can=Can.COUNT | Can.ONLY_FEW)
    tasks = race(fake("slow", 9 * SECOND), fake("quick", SECOND), blind).facts()["tasks"]
    told = "\n".join(f"{task['name']}: {task['fate']}" for task in tasks)
    for fate in ("quick.*finished first", "slow.*needing", "blind.*no end", "links.*made way"):
        assert re.search(fate, told), told


@given(st.floats(1, 1e18), st.floats(1, 1e250) | st.just(math.inf))
def test_every_share_is_positive_and_bounded(work, left):
    assert 0.01 < least_share() <= share_for(work, left) <= 1


def test_tasks_get_work_in_proportion_to_their_shares():
    tasks = [Steps(repeat(10), 1), Steps(repeat(7), 3), Steps(repeat(1), entry_work=10**9)]
    schedule = dlx.Schedule(tasks, dlx.Limits())
    for _ in range(2000):
        schedule.round()
    assert (tasks[1].work / tasks[0].work, tasks[2].work) == (pytest.approx(3, 0.01), 0)


@pytest.mark.parametrize("threads", [1, 3])
def test_only_a_task_that_may_fail_survives_its_memory_error(threads):
    class Greedy(dlx.Task):
        def advance(self, work):
            raise MemoryError

    with pytest.raises(MemoryError):
        dlx.Schedule([Greedy()], dlx.Limits()).round(threads=threads)
    Greedy.may_fail = True
    ((task, result),) = dlx.Schedule([Greedy()], dlx.Limits()).round(threads=threads)
    assert (task.is_over, type(result)) == (True, MemoryError)
