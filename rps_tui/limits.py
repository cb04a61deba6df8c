"""The sizes past which input is refused."""

from dataclasses import dataclass

from rps_tui.errors import UserError


@dataclass(frozen=True)
class Limit:
    """The most of something that is accepted, with the words that follow it in a refusal."""

    most: int
    what: str

    def check(self, amount: int, field: str | None = None) -> None:
        """Raise UserError, naming the limit, if the amount is past it."""
        if amount > self.most:
            raise UserError(f"the limit is {self.most:,} {self.what}", field)


FILE_BYTES = Limit(50_000_000, "bytes (50 MB) a file, unpacked for a workbook")
ROUNDS = Limit(100_000, "rounds a game")
GROUPS = Limit(1_000, "groups")
KMAX = Limit(10_000_000, "for kmax")
DRAWS = Limit(5_000_000, "draws in all")
CHAINS = Limit(1_000, "chains")
CHAIN_ROUNDS = Limit(25_000_000, "for chains times rounds")
SEVERAL_CHANGES_ROUNDS = Limit(5_000, "rounds for several changes")
POOLED_ROUNDS = Limit(500_000, "rounds in all for a pooled answer")
MOVE_COUNT = Limit(1_000_000, "for a count of moves")
