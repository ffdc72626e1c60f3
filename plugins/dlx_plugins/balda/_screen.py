"""The full-screen game, for the mouse or the keyboard alone."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widgets import Button, Static

import dlx
from dlx_plugins.balda._board import (
    COLUMNS,
    FREE,
    LATIN_KEYS,
    Board,
    IllegalMove,
    Move,
    canonical,
    last_from_latin,
)
from dlx_plugins.balda._match import COMPUTER, PERSON, Match, question, refusal

_BESIDE_SQUARES = 44  # columns, for the rows' labels, the words and the messages
_LEAST_SQUARE = Size(4, 2)  # a letter in the cursor's brackets, above its place in the word

_COMMANDS = [
    ("enter", "Enter", "play"),
    ("escape", "Esc", "clear"),
    ("f2", "F2", "pass"),
    ("f3", "F3", "undo"),
    ("f4", "F4", "hint"),
    ("ctrl+q", "Ctrl-Q", "quit"),
]
_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_MOST_KEYS = 96


class Clickable(Static):
    """Plain text that runs an action of the app when clicked."""

    ALLOW_SELECT = False

    def __init__(self, text: str, action: str, *, id: str | None = None, classes: str = ""):
        super().__init__(text, markup=False, id=id, classes=classes)
        self._action = action

    async def on_click(self) -> None:
        await self.app.run_action(self._action)


class Question(ModalScreen[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,Y,д,Д", "dismiss(True)"),
        Binding("n,N,н,Н,escape", "dismiss(False)"),
        Binding("left,right", "app.focus_next"),
    ]
    # A second Enter, meant for the move, must not teach a slip for good.
    AUTO_FOCUS = "#no"

    def __init__(self, text: str):
        super().__init__()
        self._text = text

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(self._text, markup=False)
            with Horizontal():
                yield Button("Yes (y)", id="yes")
                yield Button("No (n)", id="no")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


class Squares(Vertical):
    """The board's cells, with the names of their columns and rows."""

    def __init__(self, board: Board):
        super().__init__()
        self._board = board

    def compose(self) -> ComposeResult:
        board = self._board
        with Horizontal():
            yield Static(classes="label")
            yield from (Static(name, classes="label wide") for name in COLUMNS[: board.width])
        for row in range(board.height):
            with Horizontal():
                yield Static(str(row + 1), classes="label high")
                for column in range(board.width):
                    cell = row * board.width + column
                    classes = "square wide high" + " odd" * ((row + column) % 2)
                    yield Clickable("", f"pick({cell})", id=board.name(cell), classes=classes)

    def on_resize(self) -> None:
        for square in self.query(".cursor"):
            square.scroll_visible(animate=False)

    def fit(self, room: Size) -> None:
        """Make the cells as large as they can be and still look square."""
        widest = (room.width - _BESIDE_SQUARES) // self._board.width
        highest = (room.height - 1) // self._board.height
        # A character is about twice as high as it is wide.
        height = max(_LEAST_SQUARE.height, min(highest, widest // 2))
        width = max(_LEAST_SQUARE.width, min(widest, 2 * height + 1))
        for widget in self.query(".wide"):
            widget.styles.width = width
        for widget in self.query(".high"):
            widget.styles.height = height
        for widget in self.query(".square"):
            widget.styles.padding = ((height - 1) // 2, 0, 0, 0)  # the letter's line is the middle


class Table(Horizontal):
    """It holds the squares, which follow its size."""

    def on_resize(self, event: events.Resize) -> None:
        self.query_one(Squares).fit(event.size)


def play(match: Match) -> None:
    match.hint()  # loads the move finder, so that the screen does not freeze for that
    app = BaldaApp(match)
    if error := app.run():
        raise error
    if app.return_code:
        raise RuntimeError("the game's screen failed")


@dataclass
class _Draft:
    """The move that the person is putting together."""

    cell: int | None = None
    keys: str = ""
    letter: str = ""
    path: list[int] = field(default_factory=list)


class BaldaApp(App[BaseException]):
    """It returns the exception that ended the game, if one did, to be raised off the screen."""

    CSS_PATH = "_screen.tcss"
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(self, match: Match):
        super().__init__()
        self.match = match
        self._draft = _Draft()
        self._cursor = len(match.board.letters) // 2
        self._news = f"Level {match.level}, seed {match.seed}."

    def compose(self) -> ComposeResult:
        with Table():
            yield Squares(self.match.board)
            with Vertical(id="side"):
                with Horizontal(id="score"):
                    yield from (Static(id=f"score-{player}") for player in (PERSON, COMPUTER))
                with VerticalScroll(id="lists", can_focus=False), Horizontal():
                    for player in PERSON, COMPUTER:
                        yield Static(id=f"words-{player}", classes="words", markup=False)
                yield Static(id="message", markup=False)
        with Grid(id="keys"):
            for letter in self.match.alphabet[:_MOST_KEYS]:
                text = f"{letter} {LATIN_KEYS.get(letter, '') if self.match.is_russian else ''}"
                code = ord(letter)
                yield Clickable(text, f"letter({code})", id=f"key-{code}", classes="key")
        with Horizontal(id="commands"):
            for _, key, action in _COMMANDS:
                yield Clickable(f"{action.title()} ({key})", action, id=action)

    def on_mount(self) -> None:
        self._turn_taken(self._news)

    async def on_key(self, event: events.Key) -> None:
        if isinstance(self.screen, Question):
            return
        commands = {key: action for key, _, action in _COMMANDS}
        if event.key in commands:
            await self.run_action(commands[event.key])
        elif event.key in _ARROWS:
            self._move_cursor(*_ARROWS[event.key])
        elif event.key == "space":
            self.action_pick(self._cursor)
        elif event.key == "backspace":
            self._erase()
        elif event.character and (event.character.isalpha() or event.character == "'"):
            self._type(event.character)

    def action_pick(self, cell: int) -> None:
        """A free cell begins a move; any other adds to the word, or takes its last letter off."""
        if not self._is_persons_turn:
            return
        self._cursor, draft = cell, self._draft
        try:
            if draft.letter and (cell == draft.cell or self.match.board.letters[cell] != FREE):
                path = draft.path[:-1] if draft.path[-1:] == [cell] else [*draft.path, cell]
                self._drafted_board.require_path(path)
                draft.path, draft.keys = path, ""
            else:
                self.match.board.require_open(cell)
                self._draft = _Draft(cell)
            self._show()
        except IllegalMove as rule:
            self._show(rule)

    def action_letter(self, code: int) -> None:
        self._draft.keys = ""
        self._type(chr(code))

    def action_play(self) -> None:
        draft, position = self._draft, self.match.position
        if draft.cell is None or not draft.letter:
            self.action_pick(self._cursor)
            return
        try:
            move = position.board.move_along(position.used, draft.cell, draft.letter, draft.path)
            if self.match.is_new(move.word):
                self.push_screen(Question(question(move.word)), lambda yes: self._vouch(move, yes))
            else:
                self._turn_taken(self.match.play(move))
        except IllegalMove as rule:
            self._show(rule)

    def action_clear(self) -> None:
        self._draft = _Draft()
        self._show()

    def action_pass(self) -> None:
        if self._is_persons_turn:
            self._turn_taken(self.match.play(None))

    def action_undo(self) -> None:
        self._turn_taken(self.match.undo())

    def action_hint(self) -> None:
        if not self._is_persons_turn:
            return
        move = None
        with suppress(dlx.Stopped):
            move = self.match.hint()
        if move:
            self._draft = _Draft(move.cell, letter=move.letter, path=list(move.path))
            self._cursor = move.cell
        self._news = f"Hint: {self.match.board.describe(move) if move else 'I see no move; pass'}."
        self._show()

    def action_interrupt(self) -> None:
        self.exit(KeyboardInterrupt())

    @property
    def _is_persons_turn(self) -> bool:
        return self.match.player == PERSON and not self.match.position.is_over

    @property
    def _drafted_board(self) -> Board:
        cell, letter = self._draft.cell, self._draft.letter or FREE
        return self.match.board if cell is None else self.match.board.with_letter(cell, letter)

    def _move_cursor(self, down: int, right: int) -> None:
        board = self.match.board
        row, column = divmod(self._cursor, board.width)
        if 0 <= row + down < board.height and 0 <= column + right < board.width:
            self._cursor += down * board.width + right
            self._draft.keys = ""
            self._text(board.name(self._cursor)).scroll_visible(animate=False)
        self._show()

    def _type(self, key: str) -> None:
        if not self._is_persons_turn:
            return
        is_free = self.match.board.letters[self._cursor] == FREE
        if self._draft.cell is None or (is_free and self._cursor != self._draft.cell):
            self.action_pick(self._cursor)
            if self._draft.cell != self._cursor:
                return
        keys = self._draft.keys + key
        letter = last_from_latin(keys) if self.match.is_russian else canonical(key)
        if letter.isalpha():
            self._draft.keys, self._draft.letter = keys, letter
        self._show()

    def _erase(self) -> None:
        if self._draft.path:
            self._draft.path.pop()
        else:
            self._draft = _Draft(self._draft.cell)
        self._show()

    def _vouch(self, move: Move, is_word: bool | None) -> None:
        if is_word:
            self._turn_taken(f"{self.match.learn(move.word)} {self.match.play(move)}")
        else:
            self._show(IllegalMove(refusal(move.word)))

    def _turn_taken(self, news: str) -> None:
        self._news, self._draft = news, _Draft()
        self._show()
        self.screen_stack[0].get_widget_by_id("lists").scroll_end(animate=False)
        if self.match.computer_is_due:
            self.call_after_refresh(self._let_computer_play)

    def _let_computer_play(self) -> None:
        if self.match.computer_is_due:  # unless an undo came first
            try:
                self._turn_taken(f"{self._news}\n{self.match.play_computer()}")
            except dlx.Stopped as stop:
                self.exit(stop)

    def _show(self, broken: IllegalMove | None = None) -> None:
        for player in PERSON, COMPUTER:
            moves = self.match.moves_of(player)
            words = [f"{len(move.word):>2} {move.word}" if move else " 0 (pass)" for move in moves]
            _write(self._text(f"score-{player}"), f"{player}: {self.match.points(player)}")
            _write(self._text(f"words-{player}"), "\n".join(words))
        message = self._text("message").set_class(broken is not None, "wrong")
        _write(message, str(broken) if broken else f"{self._news}\n{self._prompt()}")
        self._show_squares()

    def _show_squares(self) -> None:
        """The person's word while there is one, else the computer's last, numbered in order."""
        last = next(reversed(self.match.moves_of(COMPUTER)), None)
        theirs = list(last.path) if last and not self._draft.letter else []
        path = theirs or self._draft.path
        for cell, letter in enumerate(self._drafted_board.letters):
            shown = "·" if letter == FREE else letter
            square = self._text(self.match.board.name(cell))
            square.set_class(cell == self._cursor, "cursor")
            square.set_class(cell in theirs, "theirs")
            square.set_class(cell in self._draft.path, "mine")
            square.set_class(cell == (last.cell if last and theirs else self._draft.cell), "newest")
            face = f"[{shown}]" if cell == self._cursor else shown
            order = str(path.index(cell) + 1) if cell in path else " "
            text = Content.assemble(face, "\n", (order, "not bold not underline dim"))
            _write(square, text, layout=False)

    def _prompt(self) -> str:
        draft = self._draft
        if self.match.position.is_over:
            return self.match.result()
        if self.match.computer_is_due:
            return "Thinking..."
        if draft.cell is None:
            return "Choose a free cell (click, or arrows) and type a letter."
        if not draft.letter:
            return f"Type a letter for {self.match.board.name(draft.cell)}, or click one below."
        if not draft.path:
            return "Pick the word's cells in order (click, or arrows and Space)."
        word = "".join(self._drafted_board.letters[cell] for cell in draft.path)
        return f"{word}: pick more cells, or Play."

    def _text(self, name: str) -> Static:
        return self.screen_stack[0].get_widget_by_id(name, Static)


def _write(widget: Static, text: str | Content, *, layout: bool = True) -> None:
    """Redrawing what has not changed would make every click lag."""
    if widget.content != text:
        widget.update(text, layout=layout)
