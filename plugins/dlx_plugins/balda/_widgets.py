"""The widgets of the full-screen board."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from dlx_plugins.balda._board import COLUMNS, Board

_BESIDE_SQUARES = 44  # columns, for the rows' labels, the words and the messages
_LEAST_SQUARE = Size(4, 2)  # a letter in the cursor's brackets, above its place in the word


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
