"""Predicting a count: run it for a moment, and probe its tree at random (Knuth's method)."""

import math
import random
import statistics
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from dlx._cover import engines
from dlx._cover.engines.interface import Can, Engine, Sample
from dlx._cover.model.parts import Part
from dlx._cover.reasoning.symmetry.table import MAX_ORDER
from dlx._cover.results import Estimate
from dlx._cover.solver.job import Job
from dlx._cover.solver.questions.count import Count
from dlx._cover.solver.race import Race
from dlx._cover.solver.tasks.search import Search
from dlx.errors import UsageError
from dlx.limits import Limits, clock

_HUGE = 1e300  # figures are cut off here, and in one kernel at 1e280
_LARGEST = 1e270  # no figure that was cut off ends up below it
_ROUNDING = 1e-13  # a smaller share may be only an error in the sum of the parts' shares
_BATCHES = 20
_PROBING_AT_ONCE, _WORK_PER_SECOND = 500_000, 5e8
_PROGRESS_ERROR, _DOUBT, _CLUSTERING = 1.5, 0.4, 2.0
_ERRORS = 2.5  # standard errors to either side
_PACE_ERROR = 1.4  # the pace of a short run differs from a long one's by about so much
_SETTLING = 0.12  # seconds in which a race is still finding its leader
_MISSED = 1.5  # probes miss rare large subtrees, so a range reaches further up by this power


class Guess(NamedTuple):
    likely: float
    low: float
    high: float

    @property
    def spread(self) -> float:
        return self.high / self.low if self.low else math.inf

    def widened(self, other: float) -> "Guess":
        """Half way, on a log scale, toward another opinion that lies outside its range."""
        low, high = math.sqrt(self.low) * math.sqrt(other), math.sqrt(self.high) * math.sqrt(other)
        return Guess(self.likely, min(self.low, low), max(self.high, high))

    def times(self, factor: float, error: float = 1.0) -> "Guess":
        ends = self.likely * factor, self.low * factor / error, self.high * factor * error
        return Guess(*(min(end, _HUGE) for end in ends))


def estimate(job: Job, distinct: bool, seconds: float) -> Estimate:
    """Half of the time runs the count itself; the rest goes to probes."""
    started, count = clock(), Count(job, distinct)
    if (divisor := count.divisor) > MAX_ORDER:
        raise UsageError(
            f"classes under more than {MAX_ORDER:,} symmetries cannot be estimated, since the "
            "solutions that are themselves symmetric may outnumber the rest; estimate all solutions"
        )
    race = count.begin(())  # the solutions that other symmetries fix are few
    pace = _run(race, started + seconds / 2)
    if race.winner:
        count.record((), race)
        count.run(limit=None, progress=None, cluster=None)
        found, spent = count.found, clock() - started
        return Estimate(found, (found, found), spent, (spent, spent), exact=True)

    spent = clock() - started
    haste = 1 + _SETTLING / max(spent, _SETTLING / 2)
    leader = race.field.leader
    assert leader is not None
    time_left = _work_left(race, leader, seconds / 4).times(pace, _PACE_ERROR * haste)
    likely, soonest, latest = (spent + time for time in time_left)
    solutions = _solutions(race, seconds / 4).times(1 / divisor, haste)
    if max(solutions.high, race.goal.known // divisor) > _LARGEST:
        raise UsageError("there may be more than 1e270 solutions, too many to estimate")
    if likely > _LARGEST:
        engine = leader.kind.name
        raise UsageError(f"the time cannot be estimated: the engine {engine} shows no progress")
    if not solutions.likely:
        return Estimate(None, None, likely, (soonest, latest), exact=False)
    expected, low, high = (max(value, float(race.goal.known // divisor)) for value in solutions)
    return Estimate(expected, (low, high), likely, (soonest, latest), exact=False)


def _run(race: Race, until: float) -> float:
    """Returns the seconds for a unit of the leader's work, lately."""
    marks = [(clock(), dict[Search, float]())]
    while not race.winner and (clock() < until or race.field.leader is None):
        race.advance()
        marks.append((clock(), {search: search.work for search in race.field.searches}))
    half = (marks[0][0] + marks[-1][0]) / 2
    since, earlier = [mark for mark in marks if mark[0] <= half][-1]
    gains = {search: work - earlier.get(search, 0) for search, work in marks[-1][1].items()}
    own = gains.get(race.field.leader, 1) if race.field.leader else 1
    # A leader that has only just taken over will soon have most of the turns.
    return (marks[-1][0] - since) / max(own, sum(gains.values()) / race.goal.threads / 2, 1)


def _work_left(race: Race, leader: Search, seconds: float) -> Guess:
    guess = _from_progress(leader.work_left, leader)
    if Can.PROBE in leader.kind.can and leader.engine:
        samples = _probe(leader.engine, leader.ledger().parts, seconds, race.goal.limits)
        node_work = leader.searched / max(leader.nodes, 1)
        probed = _summary([sample.nodes for sample in samples]).times(node_work)
        guess = probed.widened(guess.likely) if probed.spread < guess.spread else guess
    learners = [it for it in race.field.searches if Can.PROBE not in it.kind.can and it.share_done]
    hopes = [_from_progress(each.work_left, each).low for each in learners]
    return guess._replace(low=min([guess.low, *hopes]))


def _from_progress(value: float, search: Search) -> Guess:
    """The less is done, the less an extrapolation says."""
    done = 1 - search.share_left
    error = _PROGRESS_ERROR * (done if done > _ROUNDING else 1 / _HUGE) ** -_DOUBT
    return Guess(*[min(value, _HUGE)] * 3).times(1.0, error)


def _solutions(race: Race, seconds: float) -> Guess:
    """From whichever tree gives the surest figure, or else from the search's progress."""
    kinds = [engines.load(module) for module in engines.field("auto", False)]
    kinds, limits = [kind for kind in kinds if Can.PROBE in kind.can], race.goal.limits
    guesses = []
    for kind in kinds:
        if engine := kind.prepare(race.field.matrix, seconds * _WORK_PER_SECOND / 10, limits)[0]:
            samples = _probe(engine, [Part()], seconds / len(kinds), limits)
            guesses.append(_summary([sample.solutions for sample in samples]))
    finder = max(race.field.searches, key=lambda search: search.total)
    if finder.total and (done := finder.share_done):
        found = float(min(finder.total, int(_HUGE)))
        seen = _from_progress(found / done, finder).times(1.0, _CLUSTERING)
        # Where solutions cluster, probes that have missed the clusters agree well with each other.
        guesses = [each.widened(seen.likely) for each in guesses if each.likely >= found] + [seen]
    return min(guesses, key=lambda guess: guess.spread, default=Guess(0, 0, 0))


def _probe(engine: Engine, parts: Sequence[Part], seconds: float, limits: Limits) -> list[Sample]:
    """Independent estimates of the parts' summed size. Each visit picks a part by its share."""
    rng, samples, deadline = random.Random(0), list[Sample](), clock() + seconds
    least = 1e-3 * sum(part.share for part in parts) / max(len(parts), 1) + 1 / _HUGE
    weights = [part.share + least for part in parts]
    cumulative, probes = list(accumulate(weights)), 1
    while parts and (clock() < deadline or len(samples) < 2):
        limits.check()
        (index,) = rng.choices(range(len(parts)), cum_weights=cumulative)
        if not engine.matrix.holds(parts[index]):
            samples.append(Sample(0.0, 0.0))
            continue
        walk, scale = engine.walk(parts[index]), cumulative[-1] / weights[index]
        sample = walk.probe(probes, seed=len(samples))
        samples.append(Sample(*(min(size * scale, _HUGE) for size in sample)))
        probes = max(min(_PROBING_AT_ONCE * probes // max(walk.work, 1), 4 * probes), 1)
    return samples[len(samples) // _BATCHES :]  # the first few were made of too few probes


def _summary(values: Sequence[float]) -> Guess:
    """The mean, and a range on a log scale, as the tail is long."""
    mean = min(math.fsum(value / len(values) for value in values), _HUGE)
    if not mean:
        return Guess(0, 0, 0)
    error = _ERRORS * statistics.stdev(value / mean for value in values) / math.sqrt(len(values))
    return Guess(mean, mean / math.exp(error), min(mean * math.exp(_MISSED * error), _HUGE))
