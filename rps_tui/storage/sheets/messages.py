"""What the reader says: notes on what it assumed, and the parts that its refusals share."""

from collections import Counter

from rps_tui.errors import UserError

HOW_TO_WRITE = "write A (A wins), X (a draw), B (B wins) or ? (missed)"
LONGEST_SHOWN = 30


class NoRounds(UserError):
    """Nothing here looks like rounds, which is no fault in one tab of a workbook."""

    def __init__(self) -> None:
        super().__init__(
            f"no sequence of outcomes was found; for each round in order, {HOW_TO_WRITE}"
        )


class Notes:
    """Notes in the order made. Only the first of a kind is worded, so that the list stays short."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._count: Counter[str] = Counter()

    def add(self, text: str, kind: str = "") -> None:
        self._first.setdefault(kind or text, text)
        self._count[kind] += 1

    def empty_line(self, line: int) -> None:
        """Without round numbers, nothing tells an empty line from a missed round."""
        self.add(f"empty line {line} passed over; a missed round is ?", "empty line")

    def repeat(self, kind: str, times: int) -> None:
        self._count[kind] += times

    def extend(self, other: "Notes") -> None:
        for kind, text in other._first.items():
            self._first.setdefault(kind, text)
        self._count += other._count

    def all(self) -> tuple[str, ...]:
        return tuple(
            f"{text} (and {self._count[kind] - 1:,} more)" if self._count[kind] > 1 else text
            for kind, text in self._first.items()
        )


def shown(value: str) -> str:
    """A user's value, short and printable enough to stand in a message."""
    text = "".join(char if char.isprintable() else "\ufffd" for char in value[:LONGEST_SHOWN])
    return f"'{text}...'" if len(value) > LONGEST_SHOWN else f"'{text}'"


def place(number: int, line: int, group: str = "") -> str:
    return f"round {number}{f' of {shown(group)}' if group else ''} (line {line})"


def title_or_rounds(text: str, line: int) -> UserError:
    return UserError(
        f"line {line}, {shown(text)}, could be a title or rounds; put # before a title or a "
        "remark, and write rounds like the others"
    )


def names_the_loser(heading: str) -> UserError:
    return UserError(f"{shown(heading)} names the loser, but the winner is needed; {HOW_TO_WRITE}")


def not_an_outcome(value: str, where: str) -> UserError:
    return UserError(f"the value {shown(value)} in {where} is not an outcome; {HOW_TO_WRITE}")
