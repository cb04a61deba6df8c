"""The rows of the joining screen: what each says about its group, and their order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rps_tui.classroom.groups import Group
from rps_tui.phones.joining import HandOverRequest
from rps_tui.phones.store import PhoneGroup


@dataclass(frozen=True)
class PhoneRow:
    """A group or, with a `request`, another phone that asks for its game."""

    group: PhoneGroup
    revealed: bool = False
    request: HandOverRequest | None = None

    @property
    def key(self) -> str:
        return self.request.secret_digest if self.request else self.group.id

    @property
    def has_finished(self) -> bool:
        """Whether play is over. A group that stopped early shows that by guessing or telling."""
        session = self.group.session
        return session.finished or session.guess is not None or session.has_told

    @property
    def has_answered(self) -> bool:
        """Whether the group has told or, before the reveal, has guessed."""
        session = self.group.session
        return session.has_told or (session.guess is not None and not self.revealed)

    @property
    def is_silent(self) -> bool:
        """Whether its phone has stopped calling, although it still has something to send."""
        return self.group.session.phone_owns and not (self.group.in_touch or self.has_answered)


def row_of(group: PhoneGroup, on_board: Group | None) -> PhoneRow:
    """Return a group's row, with any rounds that only the board has, from a line in a form."""
    if on_board is None:
        return PhoneRow(group)
    known = on_board.session
    if known.revision == group.session.revision or known.late_turns:
        session = replace(group.session, outcomes=known.outcomes, received=known.received)
        group = replace(group, session=session)
    return PhoneRow(group, on_board.revealed)


def status(row: PhoneRow) -> tuple[str, str]:
    """Return a word or two on a group's phone, and their style. It never says what was answered."""
    group, session = row.group, row.group.session
    statuses = (
        (group.problem, "NOT SAVED", "bad"),
        (group.left_out, "left out", "faint"),
        (session.has_told, "told", "strong"),
        (row.is_silent, "silent", "faint" if session.finished else "bad"),
        (session.guess, "guessed", "strong"),
        (not session.phone_owns, "on laptop", ""),
        (group.copy, "a copy", ""),
        (session.finished, "finished", ""),
    )
    return next(((words, style) for holds, words, style in statuses if holds), ("in touch", ""))


def stragglers_first(rows: Sequence[PhoneRow]) -> list[PhoneRow]:
    """Sort the rows: those that wait for the instructor, then the silent, then those behind."""

    def place(row: PhoneRow) -> tuple[int, ...]:
        group, session = row.group, row.group.session
        return (
            row.request is None,
            not (group.problem or session.late_turns),
            group.left_out,
            session.has_told,
            row.has_answered,
            not row.is_silent,
            min(session.n, session.planned),
        )

    return sorted(rows, key=place)


def in_order_of(keys: Sequence[str], rows: Sequence[PhoneRow]) -> list[PhoneRow]:
    """Keep the order of `keys`. A new request follows the older ones, and a new group is last."""
    places = {key: place for place, key in enumerate(keys)}
    last_request = max((places.get(row.key, -1) for row in rows if row.request), default=-1)
    return sorted(
        rows, key=lambda row: places.get(row.key, last_request if row.request else len(keys))
    )


def with_row_at(place: int, chosen: PhoneRow, rows: Sequence[PhoneRow]) -> list[PhoneRow]:
    """Move the chosen row to this place, and keep the order of the others.

    If the chosen row was a request that has gone, its group takes the place. Another request must
    not, or a key that was meant for the first would hand the game to a different phone.
    """
    by_key = {row.key: row for row in rows}
    kept = by_key.get(chosen.key) or by_key.get(chosen.group.id)
    others = [row for row in rows if row is not kept]
    return [*others[:place], kept, *others[place:]] if kept else others
