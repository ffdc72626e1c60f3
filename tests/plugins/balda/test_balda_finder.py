"""The compiled move finder against brute force."""

from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx_plugins.balda._board import Board, IllegalMove
from dlx_plugins.balda._dictionary import Dictionary
from dlx_plugins.balda._finder import MoveFinder
from dlx_plugins.balda._levels import Position, greedy

# A node's mask has 63 bits, and the letters beyond them take another way through the kernel.
MANY = [chr(0x4E00 + code) for code in range(80)]


def brute_force(board, words, used):
    """Each letter in each free cell, then each path. It shares no code with the plugin."""
    cells = {divmod(cell, board.width): letter for cell, letter in enumerate(board.letters)}
    filled = {place for place, letter in cells.items() if letter != "."}
    alphabet, longest = set("".join(words)), max(map(len, words))

    def touch(one, other):
        down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
        return (max(down, across) if board.diagonals else down + across) == 1

    found = set()
    for new in cells.keys() - filled:
        paths = [(place,) for place in [*filled, new]]
        while paths and len(paths[0]) < longest:
            paths = [
                (*path, place)
                for path, place in product(paths, [*filled, new])
                if place not in path and touch(path[-1], place)
            ]
            for path, letter in product((path for path in paths if new in path), alphabet):
                word = "".join(letter if place == new else cells[place] for place in path)
                if word in words and word not in used:
                    found.add((word, new[0] * board.width + new[1], letter))
    return sorted(found, key=lambda move: (-len(move[0]), move))


def assert_finds_what_brute_force_does(board, words, used):
    finder = MoveFinder(words)
    moves = finder.moves(board, used, dlx.Limits())
    assert [(m.word, m.cell, m.letter) for m in moves] == brute_force(board, words, used)
    for move in moves:
        assert board.move_along(used, move.cell, move.letter, move.path) == move
    assert finder.moves(board, used, dlx.Limits(), most=3) == moves[:3]
    return moves


@st.composite
def positions(draw):
    alphabet = draw(st.sampled_from(["АБ", "ABC", "ßΩЯ", MANY[61:64], MANY[-3:]]))
    height, width = draw(st.integers(1, 3)), draw(st.integers(2, 4))
    cell = st.sampled_from([*alphabet, *alphabet, ".", ".", ".", "Z"])
    letters = "".join(draw(st.lists(cell, min_size=height * width, max_size=height * width)))
    words = draw(st.sets(st.text(alphabet, min_size=2, max_size=5), min_size=8, max_size=30))
    used = draw(st.sets(st.sampled_from([*sorted(words), "UNLISTED"]), max_size=3))
    if alphabet[0] in MANY:
        words |= {letter * 2 for letter in MANY}
    return Board(letters, width, draw(st.booleans())), words, used


@given(positions())
def test_the_finder_equals_brute_force(position):
    assert_finds_what_brute_force_does(*position)


@settings(max_examples=40)
@given(positions())
def test_a_typed_word_is_accepted_just_where_brute_force_finds_it(position):
    board, words, used = position
    words = set(sorted(words)[-8:])
    accepted = set()
    for word, cell in product(words, range(len(board.letters))):
        for letter in set(word):
            try:
                move = board.move_spelling(used, cell, letter, word)
            except IllegalMove:
                continue
            accepted.add((move.word, move.cell, move.letter))
    assert accepted == set(brute_force(board, words, used))


def test_more_moves_than_one_call_of_the_kernel_holds():
    random = Random(1)
    letters = "".join("." if cell % 4 == 0 else random.choice("ABCDEFG") for cell in range(25))
    words = {"".join(word) for size in (2, 3, 4) for word in product("ABCDEFG", repeat=size)}
    assert len(assert_finds_what_brute_force_does(Board(letters, 5, True), words, {"AB"})) > 4096


def test_a_real_position_with_the_real_dictionary():
    dictionary, random = Dictionary.built_in(), Random(0)
    position = Position(Board.starting_with("БАЛДА"), frozenset(["БАЛДА"]))
    for _ in range(7):
        position = position.after(greedy(position, dictionary.finder, random))
    moves = assert_finds_what_brute_force_does(position.board, dictionary.words, position.used)
    assert len(moves) > 50


def test_a_word_that_fills_the_largest_board():
    letters = "".join(chr(0x4E00 + cell) for cell in range(81))
    word = "".join(letters[row * 9 : row * 9 + 9][:: (-1) ** row] for row in range(9))
    (move,) = MoveFinder([word]).moves(Board(letters[:-1] + ".", 9), (), dlx.Limits())
    assert (move.word, move.cell, len(move.path)) == (word, 80, 81)


def test_no_words_make_no_moves():
    assert MoveFinder([]).moves(Board.starting_with("КОТ"), (), dlx.Limits()) == []


def test_a_hopeless_search_can_be_stopped():
    with pytest.raises(dlx.Stopped):
        MoveFinder(["A" * 60]).moves(Board("A" * 80 + ".", 9, True), (), dlx.Limits(0.05))
