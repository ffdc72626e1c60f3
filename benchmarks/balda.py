"""Balda's move finder and strong level.

python -m benchmarks.balda [finder] [strength] [--games N] [--positions N]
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

Result = TypeVar("Result")
Finds = dict[tuple[int, str, int, str], Move]  # keyed by their order

MID_GAME = 10  # moves played, of the 20 that fill a 5x5 board


class PrefixSetSearch:
    """Two searches in plain Python, which stop where the letters so far begin no word."""

    def __init__(self, words: Iterable[str]):
        self.words = set(words)
        self.prefixes = {word[:end] for word in self.words for end in range(1, len(word) + 1)}
        self.alphabet = sorted(set("".join(self.words)))

    def letter_by_letter(self, board: Board, used: frozenset[str]) -> list[Move]:
        """The usual one: put each letter in each open cell, and search the board."""
        words, prefixes, neighbours = self.words, self.prefixes, board.neighbours
        found: Finds = {}

        def extend(prefix: str, path: tuple[int, ...], cells: Iterable[int]) -> None:
            if prefix in words and new in path and prefix not in used:
                found[-len(prefix), prefix, new, letter] = Move(prefix, bytes(path), new)
            for cell in cells:
                if cell not in path and (longer := prefix + letters[cell]) in prefixes:
                    extend(longer, (*path, cell), neighbours[cell])

        filled = [cell for cell, letter in enumerate(board.letters) if letter != FREE]
        for new in {near for cell in filled for near in neighbours[cell]}.difference(filled):
            for letter in self.alphabet:
                letters = board.with_letter(new, letter).letters
                extend("", (), [*filled, new])
        return [found[key] for key in sorted(found)]

    def one_walk(self, board: Board, used: frozenset[str]) -> list[Move]:
        """The kernel's own algorithm: search once, and try each letter on entering a free cell."""
        words, prefixes, alphabet = self.words, self.prefixes, self.alphabet
        letters, neighbours = board.letters, board.neighbours
        found: Finds = {}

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


def fastest(
    run: Callable[[], Result], repeats: int, clock: Callable[[], float] = time.process_time
) -> tuple[float, Result]:
    seconds = []
    for _ in range(repeats):
        started = clock()
        result = run()
        seconds.append(clock() - started)
    return min(seconds), result


def opening(seed: int) -> Position:
    common = Dictionary.built_in("common").words
    word = Random(seed).choice(sorted(word for word in common if len(word) == 5))
    return Position(Board.starting_with(word), frozenset([word]))


def mid_game(dictionary: Dictionary, seed: int) -> Position:
    position, random = opening(seed), Random(seed)
    for _ in range(MID_GAME):
        position = position.after(greedy(position, dictionary.finder, random))
    return position


def compare_finders(count: int) -> None:
    """Each returns a sorted list of `Move` objects. None is charged for indexing the words."""
    dictionary = Dictionary.built_in()
    plain = PrefixSetSearch(dictionary.words)
    finders: dict[str, Callable[[Board, frozenset[str]], list[Move]]] = {
        "dlx": partial(dictionary.finder.moves, limits=dlx.Limits()),
        "plain Python, letter by letter": plain.letter_by_letter,
        "plain Python, one walk": plain.one_walk,
    }
    seconds = dict.fromkeys(finders, 0.0)
    moves = 0
    for seed in range(count):
        board, used, _, _ = mid_game(dictionary, seed)
        results = set()
        for name, find in finders.items():
            taken, found = fastest(partial(find, board, used), 9)
            seconds[name] += taken
            results.add(tuple((move.word, move.cell, move.letter) for move in found))
        if len(results) > 1:
            raise SystemExit(f"the finders disagree on {board}")
        moves += len(found)
    print(
        f"all moves, CPU time, means of {count} mid-game positions with {moves / count:.0f} moves:"
    )
    for name, total in seconds.items():
        print(f"  {name:32}{total / count * 1000:8.3f} ms {total / seconds['dlx']:7.1f}x")


def play_strong_against_greedy(games: int) -> None:
    """Each starting word is played twice, with sides swapped."""
    dictionary = Dictionary.built_in("familiar")
    greedy(opening(0), dictionary.finder, Random())  # loads the kernel
    leads, slowest = [], 0.0
    for game in range(games):
        position, random = opening(game // 2), Random(game)
        player, other = (strong, greedy) if game % 2 else (greedy, strong)
        while not position.is_over:
            think = partial(player, position, dictionary.finder, random)
            seconds, move = fastest(think, 1, time.perf_counter)  # what a person waits
            position, slowest = position.after(move), max(slowest, seconds)
            player, other = other, player
        leads.append(position.lead if player is strong else -position.lead)
    print(
        f"strong against greedy: won {sum(lead > 0 for lead in leads)} of {games}, drew "
        f"{leads.count(0)}; mean lead {statistics.mean(leads):.1f}; slowest move {slowest:.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="both if left out")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--positions", type=int, default=30)
    options = parser.parse_args()
    parts: dict[str, Callable[[], None]] = {
        "finder": partial(compare_finders, options.positions),
        "strength": partial(play_strong_against_greedy, options.games),
    }
    if not parts.keys() >= set(options.parts):
        parser.error(f"choose from {', '.join(parts)}")
    for name in options.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
