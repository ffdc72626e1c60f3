"""The pieces into which a search divides, which threads, checkpoints and clusters pass around.

A count of all solutions has one account. A count of distinct ones has an account for each class of
symmetries, of the solutions that they fix (Burnside's lemma).
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[Any]

Solution = list[int]

Factors = tuple[int, ...]  # the name of a symmetry


class Layer(NamedTuple):
    """The states that wait at one stage of a sweep, with all that gives them their meaning."""

    method: str
    options: "Ints"  # those that presolve left, by the whole problem's numbers
    items: "Ints"
    order: "Ints"
    stage: int
    rows: "Ints"  # each is a state's key, and then its count


class Part(NamedTuple):
    """The solutions that agree with some decisions: `k` takes option k, and `~k` omits it.

    Decisions speak of the problem's own option numbers, so any engine can search a part that
    another has left. They are `trail[:depth]` and then `own`. All the parts that one walk leaves
    share its trail, which keeps their size linear in its depth.
    """

    trail: tuple[int, ...] = ()
    depth: int = 0
    own: tuple[int, ...] = ()
    weight: int = 1
    """How many times its solutions count: more than once where it stands for symmetric twins."""
    share: float = 1.0  # a guess at its share of the whole search
    layer: Layer | None = None
    """If given, only the solutions that pass through these states. Only a sweep can search it."""

    @property
    def decisions(self) -> tuple[int, ...]:
        return self.trail[: self.depth] + self.own

    @property
    def take(self) -> list[int]:
        return [decision for decision in self.decisions if decision >= 0]

    @property
    def omit(self) -> list[int]:
        return [~decision for decision in self.decisions if decision < 0]

    @property
    def is_whole(self) -> bool:
        return not self.depth and not self.own and self.layer is None

    def narrowed(self, take: Iterable[int], omit: Iterable[int], share: float) -> "Part":
        own = (*self.own, *take, *(~option for option in omit))
        return self._replace(own=own, share=self.share * share)


class Ledger(NamedTuple):
    """The state of a count. The whole is `total`, plus each part's solutions times its weight."""

    total: int
    parts: Sequence[Part]

    @property
    def is_whole(self) -> bool:
        return [part.is_whole for part in self.parts] == [True]

    @property
    def has_layers(self) -> bool:
        return any(part.layer for part in self.parts)

    @classmethod
    def joined(cls, ledgers: Iterable["Ledger"]) -> "Ledger":
        listed = list(ledgers)
        parts = [part for ledger in listed for part in ledger.parts]
        return cls(sum(ledger.total for ledger in listed), parts)


class Account(NamedTuple):
    ledger: Ledger
    work: int = 0  # what has gone into the ledger
    is_whole: bool = True
    """The ledger's total is all that has been counted of it, so it could be begun again."""


class Accounts(NamedTuple):
    settled: int  # the total of the accounts that are closed
    open: dict[Factors, Account]

    @property
    def total(self) -> int:
        return self.settled + sum(account.ledger.total for account in self.open.values())

    def with_account(self, factors: Factors, account: Account) -> "Accounts":
        """An account with no parts left is closed."""
        if account.ledger.parts:
            return Accounts(self.settled, self.open | {factors: account})
        others = {key: each for key, each in self.open.items() if key != factors}
        return Accounts(self.settled + account.ledger.total, others)
