"""Adding typed or pasted games to a class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from rps_tui import wording
from rps_tui.classroom.classroom import Classroom, NewGroup
from rps_tui.classroom.groups import Group
from rps_tui.classroom.likeness import Identity, likeness, opening_of
from rps_tui.classroom.records import Unread
from rps_tui.files import disk, phone_games
from rps_tui.game.session import Session, name_key
from rps_tui.sheets import opening
from rps_tui.sheets.opening import GameFile, ReadOptions


@dataclass(frozen=True)
class Added:
    """What `add_games` did."""

    message: str
    first: Group


def read_typed(classroom: Classroom, text: str, options: ReadOptions) -> GameFile:
    """The games in some text. Those without a name get the next free "Group 1", "Group 2"..."""
    found = opening.open_text(text, "the group", options)
    given = [origin.name if origin.named else "" for origin in found.origins]
    taken = {name_key(name) for name in (*given, *(group.name for group in classroom.state.groups))}
    free = (f"Group {number}" for number in count(1) if f"group {number}" not in taken)
    named = (
        replace(game, name=name or next(free))
        for game, name in zip(found.games, given, strict=True)
    )
    rows = (row if row.named else replace(row, name="") for row in found.bad_rows)
    return replace(found, games=tuple(named), bad_rows=tuple(rows))


def to_replace(classroom: Classroom, new: Sequence[Session]) -> list[Group]:
    """The groups that have a new game's name, but are another game. The user must be asked."""
    namesakes = ((_namesake(classroom, game), game) for game in new)
    return [old for old, game in namesakes if old and old.counted and not _same_game(old, game)]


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
            replaced = replace_them and old and not _same_game(old, game)
            to_save.append(NewGroup(game, old.id if old and replaced else None, correcting))
        elif old.session.phone and old.path:
            longer = phone_games.complete(old.path, game.outcomes).outcomes != old.session.outcomes
            (completed if longer else known).append(old)
        else:
            known.append(old)
    saved = classroom.add(*to_save) if to_save else []
    if correcting and not saved:
        classroom.dismiss(correcting, "corrected")
    classroom.scan()
    return Added(_message(classroom, saved, completed, known), (saved + completed + known)[0])


def _message(
    classroom: Classroom, saved: list[Group], completed: list[Group], known: list[Group]
) -> str:
    parts = []
    if saved:
        path = saved[0].path if len(saved) == 1 else None
        where = disk.display_path(path or classroom.folder.resolve())
        parts.append(f"Saved {_listed(saved)} in {'this folder' if where == '.' else where}.")
    if completed:
        parts.append(f"Completed the phone's game of {_listed(completed)}.")
    if known:
        parts.append(f"Already there: {_listed(known)}.")
    if uncounted := [group for group in saved + known if not group.counted]:
        parts.append(f"{uncounted[0].name} is not counted: {uncounted[0].why_not_counted}.")
    return " ".join(parts)


def _namesake(classroom: Classroom, game: Session) -> Group | None:
    """The group of this game's name. Of several, the same game, or else one that counts."""
    found = classroom.namesakes(game.name)
    return max(found, key=lambda old: (_same_game(old, game), old.counted), default=None)


def _same_game(old: Group, game: Session) -> bool:
    new = Identity(game.name, opening_of(game.outcomes))
    return likeness(old.id.identity._replace(name=game.name), new) is not None


def _goes_on_from(old: Group, game: Session) -> bool:
    """Whether a game repeats a group's rounds, or is a phone's game at another stage."""
    same = old.session.outcomes == game.outcomes
    return same or phone_games.continues(old.session, game.outcomes)


def _listed(groups: Sequence[Group]) -> str:
    return groups[0].name if len(groups) == 1 else wording.count(len(groups), "group")
