"""The rules, and the three levels."""

from random import Random

import pytest

import dlx
from dlx_plugins.balda import _levels
from dlx_plugins.balda._board import LATIN_KEYS, Board, IllegalMove, from_latin, last_from_latin
from dlx_plugins.balda._dictionary import Dictionary
from dlx_plugins.balda._levels import LEVELS, Position, easy, greedy, strong
from dlx_plugins.balda._match import COMPUTER, PERSON, Match
from dlx_plugins.balda._plain import read_move


def opening(word):
    return Position(Board.starting_with(word), frozenset([word]))


def test_the_starting_word_stands_in_the_middle_row():
    assert Board.starting_with("КОТ").letters == "...КОТ..."
    assert Board.starting_with("ВОДА").letters == "....ВОДА........"


def test_a_word_scores_a_point_a_letter(match):
    assert match.play(read_move(match, "C2 О ОВОД")) == "You: О at C2 makes ОВОД (C2-C3-D3-E3), +4."
    assert match.play(read_move(match, "E4 А ВОДА")).endswith("ВОДА (C3-D3-E3-E4), +4.")
    match.play(read_move(match, "D4 М ДОМ"))
    assert match.score() == "You 7, Computer 4"


def test_the_new_letter_may_stand_inside_the_word(match):
    match.play(read_move(match, "C2 О ОВОД"))
    assert match.board.describe(read_move(match, "D2 Р ОРОД")).endswith("(C2-D2-D3-E3)")


@pytest.mark.parametrize(
    "line",
    [
        "c2 о овод",
        "С2 О ОВОД",  # a Cyrillic С
        "c2 o ovod",
        "C2 ОВОД",
        "C2, О, о́вод",
        "C2 О C2-C3-D3-E3",
        "c2 o c2 c3 d3 e3",
        "C2 О C2 – C3 – D3 – E3",
    ],
)
def test_a_move_as_people_type_it(match, line):
    assert match.board.describe(read_move(match, line)) == "О at C2 makes ОВОД (C2-C3-D3-E3)"


def test_yo_is_ye(match):
    assert read_move(match, "E2 Ё ЁД").word == "ЕД"


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("C3 О ОВОД", "C3 is taken"),
        ("C1 О ОВОД", "C1 stands alone"),
        ("F2 О ОВОД", "'F2' is not a cell: they run from A1 to E5"),
        ("C2 7 ОВОД", "'7' is not a letter"),
        ("C2 ОВ ОВОД", "'ОВ' is not a letter"),
        ("B2 О ОВОД", "B2-C3 is a diagonal"),
        ("C2 О C2-C3-E3", "C3-E3 is a jump"),
        ("C2 О ОВОВ", "C[23] comes twice: a word never crosses itself"),
        ("C2 О C2-D2-D3", "D2 is empty"),
        ("C2 О ВОД", "must use the new letter at C2"),
        ("C2 О C2", "at least 2 letters"),
        ("E2 Я ЯБЛОКО", "cannot be read"),
        ("E2 ЯБЛОКО", "No letter at E2 makes"),
        ("D2 Д ВЫВОД", "ВЫВОД has been used"),
        ("ОВОД", "is not a move"),
    ],
)
def test_an_illegal_move_names_its_rule(match, line, rule):
    with pytest.raises(IllegalMove, match=rule):
        read_move(match, line)


def test_a_word_with_countless_paths_asks_for_its_cells(match):
    match = Match(Board(".AA." + "AAAA" * 3, 4, diagonals=True), match.dictionary)
    with pytest.raises(IllegalMove, match="type its cells"):
        read_move(match, "a1 c aaaaaaaaaaaa")


def test_no_word_is_used_twice(match):
    match.play(read_move(match, "C2 О ОВОД"))
    with pytest.raises(IllegalMove, match="ОВОД has been used"):
        read_move(match, "C4 О ОВОД")


def test_diagonals_are_an_option(match):
    match = Match(Board.starting_with("ВЫВОД", diagonals=True), match.dictionary)
    assert match.board.describe(read_move(match, "B2 О ОВОД")).endswith("(B2-C3-D3-E3)")


def test_only_two_passes_in_a_row_end_the_game(match):
    for move in None, read_move(match, "C2 О ОВОД"), None:
        match.play(move)
        assert not match.position.is_over
    match.play(None)
    assert match.result() == "Game over: two passes in a row. The computer wins: You 0, Computer 4."


def test_undo_takes_back_the_reply_too_and_a_replay_repeats_it(match):
    before, move = match.position, read_move(match, "C2 О ОВОД")
    assert match.undo() == "There is nothing to undo."
    match.play(move)
    reply = match.play_computer()
    assert match.undo() == "Took back ОВОД."
    assert (match.position, match.player, match.score()) == (before, PERSON, "You 0, Computer 0")
    match.hint()
    match.play(move)
    assert match.play_computer() == reply


def test_every_russian_letter_has_latin_keys():
    for letter, keys in LATIN_KEYS.items():
        assert from_latin(keys) == last_from_latin(keys) == letter
    assert len(LATIN_KEYS) == 32
    assert from_latin("shchuka") == "ЩУКА"


def test_greedy_takes_a_longest_word_and_easy_a_short_one():
    position, finder = opening("ВЫВОД"), Dictionary.built_in().finder
    longest = len(finder.moves(position.board, position.used, dlx.Limits())[0].word)
    assert longest > 4
    for seed in range(10):
        assert len(greedy(position, finder, Random(seed)).word) == longest
        assert len(easy(position, finder, Random(seed)).word) <= 4


def test_strong_declines_a_word_that_sets_up_a_longer_one():
    position = Position(Board("ОКОТ..", 6), frozenset())
    finder = Dictionary(frozenset(["КОТА", "ОКОТАХ", "ОТЦ"])).finder
    assert greedy(position, finder, Random(0)).word == "КОТА"
    assert strong(position, finder, Random(0)).word == "ОТЦ"


def test_strong_plays_a_longest_word_if_it_has_no_time(match, monkeypatch):
    monkeypatch.setattr(_levels, "_STRONG_SECONDS", 0)
    assert strong(match.position, match.dictionary.finder, Random(0)).word in {"ОВОД", "ВОДА"}


@pytest.mark.parametrize("level", LEVELS)
def test_the_computer_passes_without_a_move(level):
    match = Match(Board.starting_with("КОТ"), Dictionary(frozenset(["КОТ"])), level=level)
    assert match.play_computer() == "Computer: pass."


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_plays_a_whole_game_by_the_rules(level, monkeypatch):
    monkeypatch.setattr(_levels, "_STRONG_EFFORT", 1_000)
    match = Match(Board.starting_with("РОСА"), Dictionary.built_in(), level=level)
    assert match.player == COMPUTER
    while not match.position.is_over:
        match.play_computer()
    words = [turn.move.word for turn in match.turns if turn.move]
    assert len(words) == len(set(words) - {"РОСА"}) >= 10
    assert set(words) <= match.dictionary.words
    assert match.points(PERSON) + match.points(COMPUTER) == len("".join(words))
    assert match.board.letters.count(".") == 12 - len(words)
