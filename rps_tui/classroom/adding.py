"""Adding typed or pasted games to a class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from rps_tui import wording
from rps_tui.classroom.class_entries import Unread, without_naming_notes
from rps_tui.classroom.classroom import Classroom, NewGroup
from rps_tui.classroom.groups import Group
from rps_tui.files import disk, phone_games
from rps_tui.game.session import Session
from rps_tui.sheets import opening
from rps_tui.sheets.opening import GameFile, ReadOptions

_UNNAMED = "unnamed group"
_LONGEST_BURST = 4  # Keys. A slow connection may deliver so many commands at once.


@dataclass(frozen=True)
class Added:
    """What `add_games` did."""

    message: str
    first: Group


def read_typed(classroom: Classroom, text: str, options: ReadOptions) -> GameFile:
    """The games in some text. Those without a name get the next free "Group 1", "Group 2"..."""
    found = without_naming_notes(opening.open_text(text, _UNNAMED, options))
    given = [o.name or game.name for game, o in zip(found.games, found.origins, strict=True)]
    taken = {
        name.casefold() for name in (*given, *(group.name for group in classroom.state.groups))
    }
    free = (f"Group {number}" for number in count(1) if f"group {number}" not in taken)
    named = (
        replace(game, name=next(free) if name.startswith(_UNNAMED) else name)
        for game, name in zip(found.games, given, strict=True)
    )
    rows = (replace(row, name=row.name.partition(_UNNAMED)[0]) for row in found.bad_rows)
    return replace(found, games=tuple(named), bad_rows=tuple(rows))


def looks_pasted(text: str, commands_are_rounds: bool) -> bool:
    """Whether characters that reached the board all at once are a paste, and not its commands.

    `commands_are_rounds` says that a, b and - are commands which people press in quick runs.
    """
    if commands_are_rounds and re.fullmatch(r"[ab-]+", text):
        return False
    if re.fullmatch(r"[axb?\s-]+", text, re.IGNORECASE):
        return len(text.strip()) > 2
    held_down = len(set(text)) == 1
    return (len(text) > _LONGEST_BURST or ":" in text[1:]) and not held_down


def to_replace(classroom: Classroom, new: Sequence[Session]) -> list[Group]:
    """The groups that have a new game's name, and other rounds. The user must be asked."""
    namesakes = ((_namesake(classroom, game), game) for game in new)
    return [old for old, game in namesakes if old and not _goes_on_from(old, game)]


def add_games(
    classroom: Classroom,
    new: Sequence[Session],
    replace_them: bool,
    correcting: Unread | None = None,
) -> Added:
    """Save each game as a session, or in the phone's session that it completes."""
    to_save: list[NewGroup] = []
    completed: list[Group] = []
    known: list[Group] = []
    for game in new:
        old = _namesake(classroom, game)
        if old is None or not _goes_on_from(old, game):
            to_save.append(NewGroup(game, old.id if old and replace_them else None, correcting))
        elif old.session.phone and old.path:
            longer = phone_games.complete(old.path, game.outcomes).outcomes != old.session.outcomes
            (completed if longer else known).append(old)
        else:
            known.append(old)
    saved = classroom.add(*to_save) if to_save else []
    if correcting and not saved:
        classroom.dismiss(correcting, "corrected")
    classroom.scan()

    parts = []
    if saved:
        path = saved[0].path if len(saved) == 1 else None
        where = disk.display_path(path or classroom.folder.resolve())
        parts.append(f"Saved {_listed(saved)} in {'this folder' if where == '.' else where}.")
    if completed:
        parts.append(f"Completed the phone's game of {_listed(completed)}.")
    if known:
        parts.append(f"Already there: {_listed(known)}.")
    if uncounted := [group for group in saved if not group.counted]:
        parts.append(f"{uncounted[0].name} is not counted: {uncounted[0].why_not_counted}.")
    return Added(" ".join(parts), (saved + completed + known)[0])


def _namesake(classroom: Classroom, game: Session) -> Group | None:
    """The group of this game's name. Of several, one that it goes on from, or else the last."""
    found = classroom.namesakes(game.name)
    return next((old for old in found if _goes_on_from(old, game)), found[-1] if found else None)


def _goes_on_from(old: Group, game: Session) -> bool:
    """Whether a game repeats a counted group's rounds, or is a phone's game at another stage."""
    same = old.counted and old.session.outcomes == game.outcomes
    return same or phone_games.continues(old.session, game.outcomes)


def _listed(groups: Sequence[Group]) -> str:
    return groups[0].name if len(groups) == 1 else wording.count(len(groups), "group")
