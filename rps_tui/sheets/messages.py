"""The notes, questions and errors that several steps of the reader share."""

from collections.abc import Sequence

from rps_tui.errors import UserError
from rps_tui.sheets import words
from rps_tui.sheets.results import Choice
from rps_tui.wording import shown

HOW_TO_WRITE = "write A (A wins), X (a draw), B (B wins) or ? (missed)"


class Notes:
    """Collects what the reader assumed or skipped.

    Of several notes with the same wording, the first is shown with a count of the others.
    """

    def __init__(self) -> None:
        self._values: dict[str, dict[tuple[object, ...], None]] = {}

    def add(self, wording: str, *values: object) -> None:
        """Add a note. `wording` has {} for each value, and must hold no text from the user."""
        self._values.setdefault(wording, {})[values] = None

    def add_whole(self, note: str) -> None:
        """Add a note that is always shown in full, however many like it there are."""
        self.add(note.replace("{", "{{").replace("}", "}}"))

    def extend(self, other: "Notes") -> None:
        for wording, values in other._values.items():
            self._values.setdefault(wording, {}).update(values)

    def texts(self) -> tuple[str, ...]:
        return tuple(
            wording.format(*first) + (f" (and {len(more):,} like it)" if more else "")
            for wording, (first, *more) in self._values.items()
        )


class Doubt(Exception):
    """A question for the user: why the sheet is unclear, and the answers that could settle it."""

    def __init__(self, why: str, answers: Sequence[Choice]) -> None:
        self.why, self.answers = why, answers


class NoRounds(UserError):
    """Nothing in a sheet looks like rounds. One such tab among several is only skipped."""

    def __init__(self, cells: Sequence[str] = (), line: int = 0) -> None:
        unknown = [cell for cell in cells if words.kind(cell) == "text" and not words.topic(cell)]
        detail = f" ({shown(unknown[-1])} in line {line} is not a known word)" if unknown else ""
        super().__init__(
            f"no sequence of outcomes was found{detail}; for each round in order, {HOW_TO_WRITE}"
        )


def title_or_rounds(text: str, line: int) -> UserError:
    """Return the error for a line that could be either a title or rounds, such as `Abba`."""
    return UserError(
        f"line {line}, {shown(text)}, could be a title or rounds; put # before a title or a "
        "remark, : after a group's name, and write rounds like the others"
    )


def refuse_loser(heading: str) -> None:
    """Refuse a heading such as `Loser`, under which every result would be read backwards."""
    if words.mentions(heading, "loser"):
        raise UserError(
            f"{shown(heading)} names the loser, but the winner is needed; {HOW_TO_WRITE}"
        )
