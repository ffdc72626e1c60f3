"""The state of a whole count, in terms of the problem alone.

A count of all solutions has one account. A count of distinct ones has an account for each class of
symmetries, of the solutions that they fix (Burnside's lemma).
"""

from typing import NamedTuple

from dlx._cover.model.parts import Ledger

Factors = tuple[int, ...]
"""The name of a symmetry."""


class Account(NamedTuple):
    ledger: Ledger
    work: int = 0
    """What has gone into the ledger."""
    is_whole: bool = True
    """The ledger's total is all that has been counted of it, so it could be begun again."""


class Accounts(NamedTuple):
    settled: int
    """The total of the accounts that are closed."""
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
