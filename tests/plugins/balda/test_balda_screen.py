"""The full-screen game, in a terminal of 80 by 24 unless a test says otherwise."""

import asyncio
from contextlib import suppress
from functools import partial

import pytest
from textual import events
from textual.css.query import NoMatches
from textual.errors import NoWidget

from dlx_plugins.balda import _learnt
from dlx_plugins.balda._board import Board
from dlx_plugins.balda._dictionary import Dictionary
from dlx_plugins.balda._match import COMPUTER, PERSON, Match
from dlx_plugins.balda._screen import BaldaApp


class User:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    # Events are sent as a terminal reports them. The pilot's own clicks and keys sleep, for long.

    async def click(self, *names):
        """A widget by its id, or a letter on the screen's keyboard."""
        await self.wait_for_turn()
        for name in names:
            target = f"key-{ord(name)}" if len(name) == 1 else name
            x, y = await self.wait_until(partial(self.place_of, target))
            for event in events.MouseDown, events.MouseUp:
                await self.app.on_event(event(None, x, y, 0, 0, 1, False, False, False))
            await self.pilot.pause(0)
        await self.wait_for_turn()

    async def press(self, keys):
        for key in keys.split():
            await self.app.on_event(events.Key(key, key if len(key) == 1 else None))
        for _ in "screen", "app":  # a key waits in one queue, then in the other
            await self.pilot.pause(0)
        await self.wait_for_turn()

    async def wait_until(self, condition):
        async with asyncio.timeout(120):
            while not (result := condition()):
                await self.pilot.pause(0.005)
        return result

    async def wait_for_turn(self):
        await self.wait_until(lambda: not self.app.match.computer_is_due)

    async def wait_for_message(self, text):
        await self.wait_until(lambda: text in self.reads("message"))

    def place_of(self, name):
        """The middle of a widget, if it is in sight."""
        with suppress(NoMatches, NoWidget):
            widget = self.app.screen.get_widget_by_id(name)
            x, y = map(int, widget.region.center)
            if self.app.get_widget_at(x, y)[0] is widget:
                return x, y
        return None

    def reads(self, name):
        return str(self.app.screen_stack[0].get_widget_by_id(name).content)

    def sees_marked(self, style):
        """The cells of a word, in the order of the numbers in them."""
        squares = self.app.query(f".square.{style}")
        return sorted((s.id for s in squares), key=lambda name: int(self.reads(name).split()[-1]))


def on_screen(match, script, size=(80, 24)):
    async def run():
        async with BaldaApp(match).run_test(size=size) as pilot:
            await script(User(pilot))

    asyncio.run(run())


def words_of(match, player):
    return [move and move.word for move in match.moves_of(player)]


def test_a_whole_game_by_mouse():
    match = Match(Board.starting_with("ВЫВОД"), Dictionary.built_in(), seed=0)
    name, played = match.board.name, []

    async def script(user):
        await user.wait_for_turn()
        while not match.position.is_over:
            assert user.sees_marked("theirs") == list(map(name, match.turns[-1].move.path))
            move = match.hint()
            await user.click(name(move.cell), move.letter, *map(name, move.path), "play")
            played.append(move.word)
            assert words_of(match, PERSON) == played
        for player in PERSON, COMPUTER:
            words = words_of(match, player)
            assert user.reads(f"words-{player}").split()[1::2] == words
            assert user.reads(f"score-{player}") == f"{player}: {len(''.join(words))}"
        assert "Game over: the board is full." in user.reads("message")

    on_screen(match, script)
    assert len(played) == len(match.moves_of(COMPUTER)) == 10


@pytest.mark.parametrize("letter", ["о", "o"], ids=["Russian layout", "Latin layout"])
def test_a_move_by_keyboard_alone(match, letter):
    keys = f"up {letter} space down space right space right space enter"
    on_screen(match, lambda user: user.press(keys))
    assert words_of(match, PERSON) == ["ОВОД"]
    assert words_of(match, COMPUTER) == ["ВОДА"]


def test_two_latin_keys_make_one_letter(match):
    async def script(user):
        for keys, letter in ("up s", "С"), ("h", "Ш"), ("y a", "Я"), ("'", "Ь"):
            await user.press(keys)
            assert letter in user.reads("C2")

    on_screen(match, script)


def test_an_illegal_move_names_its_rule_and_costs_no_turn(match):
    async def script(user):
        for clicks, rule in [
            (["C3"], "C3 is taken"),
            (["C1"], "C1 stands alone"),
            (["C2", "О", "C2", "D3"], "C2-D3 is a diagonal"),
            (["C3", "C2"], "C2 comes twice"),
            (["clear", "C2", "О", "C3", "D3", "play"], "must use the new letter"),
            (["clear", "D2", "Д", "A3", "B3", "C3", "D3", "D2", "play"], "ВЫВОД has been used"),
        ]:
            await user.click(*clicks)
            assert rule in user.reads("message")

    on_screen(match, script)
    assert (match.turns, match.player) == ([], PERSON)


def test_an_unknown_word_is_learnt_only_on_a_yes(match):
    async def script(user):
        await user.click("E2", "А", "E2", "E3", "play")
        await user.wait_until(lambda: user.app.focused and user.place_of("no"))
        await user.press("enter")
        await user.wait_for_message("АД is not in the dictionary")
        assert (match.turns, _learnt.read()) == ([], {})
        await user.click("play", "yes")
        await user.wait_for_message("АД is learnt")

    on_screen(match, script)
    assert words_of(match, PERSON) == ["АД"]
    assert _learnt.read() == {"АД": True}


def test_hint_undo_and_pass(match):
    async def script(user):
        await user.click("hint")
        assert len(user.sees_marked("mine")) == 4
        await user.click("play")
        assert user.reads("score-You") == "You: 4"
        await user.press("f3")
        assert (user.reads("score-You"), user.reads("words-Computer")) == ("You: 0", "")
        while not match.position.is_over:
            await user.click("pass")
        assert "two passes in a row. The computer wins" in user.reads("message")

    on_screen(match, script)


@pytest.mark.parametrize("word", ["ПОБЕДА", "ПРОГРАММА"])
def test_the_corners_of_the_tallest_boards_can_be_clicked(match, word):
    match = Match(Board.starting_with(word), match.dictionary, first=PERSON)

    async def script(user):
        for corner in "A1", match.board.name(len(word) ** 2 - 1):
            await user.click(corner)
            assert corner in user.reads("message")

    on_screen(match, script)


def test_the_board_grows_and_shrinks_with_the_terminal(match):
    async def script(user):
        square = user.app.get_widget_by_id("E5")
        for terminal, size in ((160, 50), (19, 9)), ((100, 60), (11, 5)), ((80, 24), (7, 3)):
            await user.pilot.resize_terminal(*terminal)
            await user.wait_until(lambda size=size: square.region.size == size)
            for corner in "A1", "E5":
                await user.click(corner)
                assert f"{corner} stands alone" in user.reads("message")

    on_screen(match, script)


def test_in_a_low_terminal_the_board_follows_the_cursor(match):
    async def script(user):
        await user.press("down down")
        await user.click("C5")
        assert "C5 stands alone" in user.reads("message")

    on_screen(match, script, size=(80, 12))


def test_another_alphabet_is_typed_as_it_is():
    match = Match(Board.starting_with("CAT"), Dictionary(frozenset(["CATS"])), first=PERSON)
    keys = "right up s down left left space right space right space up space enter"
    on_screen(match, lambda user: user.press(keys))
    assert words_of(match, PERSON) == ["CATS"]
