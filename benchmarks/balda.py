"""Balda's move finder and strong level, and the growth of `missionaries`.

python -m benchmarks.balda [finder] [strength] [missionaries] [--games N] [--positions N]
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from typing import TypeVar

import dlx
from dlx_plugins.balda._board import FREE, Board, Move
from dlx_plugins.balda._dictionary import Dictionary
from dlx_plugins.balda._levels import Position, greedy, strong
from dlx_plugins.missionaries import River

Result = TypeVar("Result")

MID_GAME = 10  # moves played, of the 20 that fill a 5x5 board


class PrefixSetSearch:
    """Plain Python: one walk from each cell, which tries every letter on entering a free one."""

    def __init__(self, words: Iterable[str]):
        self.words = set(words)
        self.prefixes = {word[:end] for word in self.words for end in range(1, len(word) + 1)}
        self.alphabet = sorted(set("".join(self.words)))

    def moves(self, board: Board, used: frozenset[str]) -> list[Move]:
        words, prefixes, alphabet = self.words, self.prefixes, self.alphabet
        letters, neighbours = board.letters, board.neighbours
        found: dict[tuple[int, str, int, str], Move] = {}

        def extend(prefix: str, path: tuple[int, ...], cells: Iterable[int], new: int) -> None:
            if new >= 0 and prefix in words and prefix not in used:
                key = -len(prefix), prefix, new, prefix[path.index(new)]
                found.setdefault(key, Move(prefix, bytes(path), new))
            for cell in cells:
                if letters[cell] != FREE:
                    if cell not in path and (longer := prefix + letters[cell]) in prefixes:
                        extend(longer, (*path, cell), neighbours[cell], new)
                elif new < 0:
                    for letter in alphabet:
                        if (longer := prefix + letter) in prefixes:
                            extend(longer, (*path, cell), neighbours[cell], cell)

        starts = [c for c, near in enumerate(neighbours) if any(letters[n] != FREE for n in near)]
        extend("", (), starts, -1)
        return [found[key] for key in sorted(found)]


def fastest(run: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = run()
        seconds.append(time.perf_counter() - started)
    return min(seconds), result


def opening(dictionary: Dictionary, seed: int) -> Position:
    word = Random(seed).choice(sorted(word for word in dictionary.words if len(word) == 5))
    return Position(Board.starting_with(word), frozenset([word]))


def compare_finders(positions: int) -> None:
    """Both sides return a sorted list of `Move` objects. Neither is charged for its index."""
    dictionary = Dictionary.built_in()
    finder, plain = dictionary.finder, PrefixSetSearch(dictionary.words)
    rows = []
    for seed in range(positions):
        position, random = opening(dictionary, seed), Random(seed)
        for _ in range(MID_GAME):
            position = position.after(greedy(position, finder, random))
        board, used = position.board, position.used
        ours, moves = fastest(partial(finder.moves, board, used, dlx.Limits()), 7)
        theirs, expected = fastest(partial(plain.moves, board, used), 7)
        if moves != expected:
            raise SystemExit(f"the finders disagree on {board}")
        rows.append((len(moves), ours * 1000, theirs * 1000, theirs / ours))
    count, ours, theirs, ratio = map(statistics.median, zip(*rows, strict=True))
    print(
        f"finder, medians of {positions} positions: {count:.0f} moves in {ours:.3f} ms; plain Python "
        f"{theirs:.2f} ms; {ratio:.1f} times as fast (least {min(row[3] for row in rows):.1f})"
    )


def play_strong_against_greedy(games: int) -> None:
    """Each starting word is played twice, with sides swapped."""
    dictionary = Dictionary.built_in()
    greedy(opening(dictionary, 0), dictionary.finder, Random())  # loads the kernel
    leads, slowest = [], 0.0
    for game in range(games):
        position, random = opening(dictionary, game // 2), Random(game)
        player, other = (strong, greedy) if game % 2 else (greedy, strong)
        while not position.is_over:
            seconds, move = fastest(partial(player, position, dictionary.finder, random), 1)
            position, slowest = position.after(move), max(slowest, seconds)
            player, other = other, player
        leads.append(position.lead if player is strong else -position.lead)
    print(
        f"strong against greedy: won {sum(lead > 0 for lead in leads)} of {games}, drew "
        f"{leads.count(0)}; mean lead {statistics.mean(leads):.1f}; slowest move {slowest:.2f} s"
    )


def grow_missionaries() -> None:
    for people in 2_500, 5_000, 10_000:
        seconds, plan = fastest(partial(dlx.solve, River(people, people, boat=4)), 3)
        if plan is None or len(plan) != 2 * people - 3:
            raise SystemExit(f"a wrong plan for {people} of each")
        print(
            f"missionaries, {people:,} of each, boat of 4: {len(plan):,} crossings in "
            f"{seconds:.3f} s; {seconds / len(plan) * 1e6:.1f} us a crossing"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="all three if left out")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--positions", type=int, default=30)
    options = parser.parse_args()
    parts: dict[str, Callable[[], None]] = {
        "finder": partial(compare_finders, options.positions),
        "strength": partial(play_strong_against_greedy, options.games),
        "missionaries": grow_missionaries,
    }
    if not parts.keys() >= set(options.parts):
        parser.error(f"choose from {', '.join(parts)}")
    for name in options.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
