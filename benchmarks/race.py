"""dlx against its peers and its own forced engines: CPU seconds, one thread, warm, no symmetry.

The peers for `count` are the programs in a folder. Each reads DLX text on standard input and prints
"Altogether N solutions", as Knuth's do. The peers for `solve` are miniexact and CaDiCaL.
The exit status is 1 if any results differ or any row misses its limit.
"""

import argparse
import hashlib
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

import entrants
import peers
from families import Problem
from families.catalogue import Instance
from measuring import Timing, machine, require_agreement
from scoreboard import Limit, Scoreboard
from stopwatch import Cache, Contender, CrashError, fastest, median, race, time_function

PEER_LIMITS = {"count": Limit("peer", 1, 0.1), "solve": Limit("peer", 3, 0.1)}
ENGINE_LIMIT = Limit("engine", 3, 0.05)


class Counting:
    def __init__(self, instance: Instance, arguments: argparse.Namespace):
        self._text = instance.text
        self._programs = peers.programs_in(arguments.peers) if arguments.peers else []
        self.key = f"count {_digest(instance.text)}"

    def dlx(self, engine: str) -> Contender:
        return partial(time_function, partial(entrants.count_with_dlx, self._text, engine))

    def peers(self) -> dict[str, Contender]:
        return {
            program.name: partial(peers.count_with_program, program, self._text)
            for program in self._programs
        }


class Solving:
    def __init__(self, instance: Instance, arguments: argparse.Namespace):
        problem = Problem.from_text(instance.text)
        self._orders = [problem.disguised(seed) for seed in range(arguments.shuffles)] or [problem]
        self.key = f"solve {_digest(instance.text)} {arguments.shuffles}"

    def dlx(self, engine: str) -> Contender:
        return self._over_orders(partial(entrants.solve_with_dlx, engine=engine))

    def peers(self) -> dict[str, Contender]:
        solvers = {"miniexact": peers.solve_with_miniexact, "CaDiCaL": peers.solve_with_cadical}
        return {
            name: partial(_unless_it_crashes, name, self._over_orders(solve))
            for name, solve in solvers.items()
        }

    def _over_orders(self, solve: Callable[[Problem], bool | None]) -> Contender:
        runs = [partial(time_function, partial(solve, problem)) for problem in self._orders]
        return partial(median, runs)


QUESTIONS = {"count": Counting, "solve": Solving}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _unless_it_crashes(name: str, peer: Contender, cap: float) -> Timing | None:
    try:
        return peer(cap)
    except CrashError as error:
        print(f"{name} is left out of the next row: {error}", file=sys.stderr)
        return None


def run(question: str, chosen: list[Instance], board: Scoreboard, arguments) -> None:
    cache, wins = Cache(arguments.cache), Counter()

    def raced(contenders: dict[str, Contender]) -> dict[str, Timing]:
        favourites_first = sorted(contenders.items(), key=lambda each: -wins[each[0]])
        timings = race(dict(favourites_first), arguments.cap, arguments.patience)
        wins.update([fastest(timings)] if timings else [])
        return timings

    for instance in chosen:
        asked = QUESTIONS[question](instance, arguments)
        auto = asked.dlx("auto")(arguments.cap)
        forced = raced({engine: asked.dlx(engine) for engine in board.engines})
        theirs = raced(
            {
                name: partial(cache.timing, f"{asked.key} {name}", peer)
                for name, peer in asked.peers().items()
            }
        )
        ours = require_agreement(instance.name, (each.result for each in (auto, *forced.values())))
        _require_peers_to_agree(instance.name, ours, theirs)
        board.add(instance.name, ours, auto, theirs, forced)


def _require_peers_to_agree(name: str, ours: int | None, theirs: dict[str, Timing]) -> None:
    results = {"dlx": ours} | {peer: timing.result for peer, timing in theirs.items()}
    given = {solver: result for solver, result in results.items() if result is not None}
    if len({result % peers.PROGRAMS_MODULUS for result in given.values()}) > 1:
        raise SystemExit(f"{name}: the results differ: {given}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", nargs="?", choices=QUESTIONS, help="both, if left out")
    entrants.add_problem_arguments(parser)
    add = parser.add_argument
    add("--peers", type=entrants.existing_folder, metavar="FOLDER", help="programs that count")
    add("--engines", action="store_true", help="also time each forced engine")
    add("--shuffles", type=int, default=0, metavar="N", help="solve: the median over N orders")
    add("--patience", type=float, default=2.0, help="a rival's cap, as a multiple of the best time")
    add("--cache", type=Path, metavar="FILE", help="keeps the peers' timings between runs")
    add("--write", type=Path, metavar="FOLDER", help="only write the problems there, as DLX files")
    arguments = parser.parse_args()
    if arguments.cap <= 0 or arguments.patience < 1:
        parser.error("--cap must be above 0, and --patience at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    chosen = entrants.chosen_instances(arguments)
    if arguments.write:
        entrants.write(chosen, arguments.write)
        return 0
    print(machine())
    engines = entrants.FORCED_ENGINES if arguments.engines else []
    entrants.warm_up(["auto", *engines])
    misses = 0
    for question in [arguments.question] if arguments.question else QUESTIONS:
        posed = [each for each in chosen if each.is_countable or question == "solve"]
        for is_held_back, group in groupby(posed, lambda each: each.is_held_back):
            print(f"\n## {question}{', held back' * is_held_back}")
            board = Scoreboard(PEER_LIMITS[question], ENGINE_LIMIT, engines)
            run(question, list(group), board, arguments)
            misses += board.summarize()
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
