"""The rows of the joining screen: what each says about its group, and their order."""

from collections.abc import Sequence
from dataclasses import dataclass

from rps_tui.files import phone_games
from rps_tui.phones.joining import HandOverRequest
from rps_tui.phones.store import PhoneGroup


@dataclass(frozen=True)
class PhoneRow:
    """A group or, with a `request`, another phone that asks for its game."""

    group: PhoneGroup
    request: HandOverRequest | None = None

    @property
    def key(self) -> str:
        return self.request.phone if self.request else self.group.id


def has_answered(group: PhoneGroup) -> bool:
    """Whether a group has guessed or told. Its game is then over, even if it stopped early."""
    return group.session.guess is not None or group.session.has_told


def is_silent(group: PhoneGroup) -> bool:
    """Whether a group's phone has stopped calling before the group has answered."""
    return not (group.in_touch or has_answered(group)) and phone_games.phone_owns(group.session)


def status(group: PhoneGroup) -> tuple[str, str]:
    """Return a word or two on a group's phone, and their style. It never says what was answered."""
    session = group.session
    statuses = (
        (group.problem, "NOT SAVED", "bad"),
        (group.left_out, "left out", "faint"),
        (session.has_told, "told", "strong"),
        (session.guess, "guessed", "strong"),
        (not phone_games.phone_owns(session), "on laptop", ""),
        (is_silent(group), "silent", "faint" if session.finished else "bad"),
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
            not (group.problem or session.set_aside),
            group.left_out,
            session.has_told,
            has_answered(group),
            not is_silent(group),
            min(session.n, session.planned),
        )

    return sorted(rows, key=place)


def in_order_of(keys: Sequence[str], rows: Sequence[PhoneRow]) -> list[PhoneRow]:
    """Put the rows in the order of `keys`. A new request goes first, and a new group last."""
    places = {key: place for place, key in enumerate(keys)}
    return sorted(rows, key=lambda row: places.get(row.key, -1 if row.request else len(keys)))


def with_row_at(place: int, chosen: PhoneRow, rows: Sequence[PhoneRow]) -> list[PhoneRow]:
    """Move the chosen row to this place, and keep the order of the others.

    If the chosen row was a request that has gone, its group takes the place. Another request must
    not, or a key that was meant for the first would hand the game to a different phone.
    """
    by_key = {row.key: row for row in rows}
    kept = by_key.get(chosen.key) or by_key.get(chosen.group.id)
    others = [row for row in rows if row is not kept]
    return [*others[:place], kept, *others[place:]] if kept else others
