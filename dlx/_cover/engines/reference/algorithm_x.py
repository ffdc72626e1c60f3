"""Knuth's Algorithm X on dancing links, with colours, bounds and weights. Start reading here.

Choose the item with the fewest options, and try each of them in turn. Taking an option hides all
that conflict with it. A hidden node leaves its list but keeps its own links, so it can dance back.
"""

from collections.abc import Iterable, Iterator


class Node:
    """One item of one option, in that item's circular list. Its value is a weight or a colour."""

    def __init__(self, item: "Item", value: int = 0, option: int = -1):
        self.item, self.value, self.option = item, value, option
        self.up = self.down = self
        self.row: list[Node] = []  # all the nodes of its option

    def unlink(self) -> None:
        self.up.down, self.down.up = self.down, self.up
        self.item.size -= 1

    def relink(self) -> None:
        self.up.down = self.down.up = self
        self.item.size += 1


class Item:
    """A primary item must be given from `low` to `high` units. A secondary one has no bounds."""

    def __init__(self, low: int = 0, high: int | None = None):
        self.low, self.high = low, high
        self.used = self.size = 0
        self.head = Node(self)

    def nodes(self) -> Iterator[Node]:
        node = self.head.down
        while node is not self.head:
            yield node
            node = node.down

    def allows(self, node: Node, taken: Node) -> bool:
        """Whether a node of this item may still be chosen, now that `taken` has been."""
        if self.high is None:
            return node.value == taken.value != 0
        return self.used + node.value <= self.high


def add_option(number: int, entries: Iterable[tuple[Item, int]]) -> None:
    row = [Node(item, value, number) for item, value in entries]
    for node in row:
        node.row, node.up, node.down = row, node.item.head.up, node.item.head
        node.relink()


def search(primary: list[Item]) -> Iterator[list[int] | None]:
    """Visit the whole tree. At each node yield its solution, or None if it is not one."""
    chosen: list[int] = []
    levels: list[Iterator[bool]] = [iter([True])]  # in place of recursion, which has a limit
    while levels:
        if not next(levels[-1], False):
            levels.pop()
        elif unsettled := [item for item in primary if item.size or item.used < item.low]:
            yield None
            levels.append(branches(min(unsettled, key=lambda item: item.size), chosen))
        else:
            yield list(chosen)


def branches(item: Item, chosen: list[int]) -> Iterator[bool]:
    """Take each of the item's options in turn, and then none, if it has enough already."""
    tried: list[Node] = []
    for node in item.nodes():
        hide(node, tried)  # for the later branches too, so that no solution is found twice
        conflicts: list[Node] = []
        for own in node.row:
            own.item.used += own.value
            for other in own.item.nodes():
                if not own.item.allows(other, own):
                    hide(other, conflicts)
        chosen.append(node.option)
        yield True
        chosen.pop()
        for own in node.row:
            own.item.used -= own.value
        unhide(conflicts)
    if item.used >= item.low:
        yield True
    unhide(tried)


def hide(node: Node, hidden: list[Node]) -> None:
    """Take an option out of all its items' lists."""
    for own in node.row:
        own.unlink()
    hidden += node.row


def unhide(hidden: list[Node]) -> None:
    for node in reversed(hidden):
        node.relink()
