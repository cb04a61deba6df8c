"""Adding typed or pasted games to a class."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count

from rps_tui import wording
from rps_tui.classroom.classroom import Classroom, NewGroup
from rps_tui.classroom.groups import Group, GroupId
from rps_tui.classroom.reading.likeness import Identity, Likeness, likeness, opening_of
from rps_tui.classroom.reading.listing import without_replaced
from rps_tui.classroom.reading.records import Record, Unread
from rps_tui.files import disk, phone_games
from rps_tui.game import pasted_lines
from rps_tui.game.session import Session, Truth, name_key
from rps_tui.sheets import opening, phone_lines
from rps_tui.sheets.opening import GameFile, ReadOptions


@dataclass(frozen=True)
class Added:
    """What `add_games` did."""

    message: str
    first: Group


@dataclass
class _Results:
    """The groups that one paste has saved, has updated, or found to be there already."""

    saved: list[Group] = field(default_factory=list)
    updated: list[Group] = field(default_factory=list)
    known: list[Group] = field(default_factory=list)

    def add(self, group: Group, before: Record | None, now: Record) -> None:
        """List a group by what the paste did to its record."""
        if before is None:
            self.saved.append(group)
        elif before.game != now.game:
            self.updated.append(group)
        else:
            self.known.append(group)


def read_typed(classroom: Classroom, text: str, options: ReadOptions) -> GameFile:
    """Return the games in some text. One without a name gets the next free one, like "Group 1"."""
    found = opening.open_text(text, "the group", options)
    given = [origin.name if origin.named else "" for origin in found.origins]
    taken = {name_key(name) for name in (*given, *(group.name for group in classroom.state.groups))}
    free = (f"Group {number}" for number in count(1) if f"group {number}" not in taken)
    named = (
        replace(game, name=name or next(free))
        for game, name in zip(found.games, given, strict=True)
    )
    bad = without_replaced(found.bad_rows, classroom.files)
    rows = (row if row.named else replace(row, name="") for row in bad)
    return replace(found, games=tuple(named), bad_rows=tuple(rows))


def to_replace(classroom: Classroom, found: GameFile) -> list[Group]:
    """Return the groups that have a new game's name but are another game, to ask the user about.

    A phone's line replaces nothing, because its id says which game it is.
    """
    namesakes = ((_namesake(classroom, game), game) for game in found.games if not game.game_id)
    return [old for old, game in namesakes if old and old.counted and not _same_game(old, game)]


def add_games(
    classroom: Classroom, found: GameFile, replace_them: bool, correcting: Unread | None = None
) -> Added:
    """Save what was typed or pasted, and say what became of it."""
    classroom.scan()
    if any(origin.lines for origin in found.origins):
        results = _add_lines(classroom, found)
    else:
        results = _add_sessions(classroom, found.games, replace_them, correcting)
    classroom.scan()
    if correcting and any(unread.id == correcting.id for unread in classroom.unread):
        classroom.dismiss(correcting, "corrected")
    groups = [classroom.group(each.id) for each in results.saved + results.updated + results.known]
    return Added(_message(classroom, results, groups), groups[0])


def save_lines_from_files(classroom: Classroom, group: Group) -> Group:
    """Save in a phone's session what its lines in other files add, and return the group.

    The board shows those rounds already. Call this before the session is changed or handed over.
    """
    record = classroom.record(group.id)
    if record.lines and record.is_served and group.path:
        add = partial(pasted_lines.with_line_from_file, line=phone_lines.merge(record.lines))
        with disk.naming_errors(group.path):
            phone_games.update(group.path, add)
        classroom.scan()
    return classroom.group(group.id)


def _add_lines(classroom: Classroom, found: GameFile) -> _Results:
    """Give each served phone's lines to its session, and save the other new lines in a file."""
    before, results = classroom.phones_records(), _Results()
    served = {game_id: old.file.path for game_id, old in before.items() if old.is_served}
    saved = {line for old in before.values() for line in old.lines}
    lines = dict.fromkeys(chain.from_iterable(origin.lines for origin in found.origins))
    if new := [line for line in lines if line.id not in served and line not in saved]:
        classroom.add_lines(new)
    games = {origin.lines[0].id: phone_lines.merge(origin.lines) for origin in found.origins}
    for game_id, game in games.items():
        if path := served.get(game_id):
            phone_games.add_line(path, game)
    classroom.scan()
    after = classroom.phones_records()
    for (game_id, game), as_typed in zip(games.items(), found.games, strict=True):
        old, now = before.get(game_id), after[game_id]
        group_id = GroupId(now.lasting_place, now.identity)
        if as_typed.name != game.name:  # The dialog's Name field was filled in.
            classroom.rename(group_id, as_typed.name)
        results.add(classroom.group(group_id), old, now)
    return results


def _add_sessions(
    classroom: Classroom, new: Sequence[Session], replace_them: bool, correcting: Unread | None
) -> _Results:
    """Save each game as a session, unless it is there already or goes on from a phone's game."""
    to_save, results = [], _Results()
    for game in new:
        old = _namesake(classroom, game)
        if old and old.path and _can_complete(classroom, old, game):
            before = classroom.record(old.id).game
            changed = phone_games.add_line(old.path, game) != before
            (results.updated if changed else results.known).append(old)
        elif old and _is_repeat(old, game):
            results.known.append(old)
        else:
            replaced = replace_them and old and not _same_game(old, game)
            to_save.append(NewGroup(game, old.id if old and replaced else None, correcting))
    results.saved += classroom.add(*to_save) if to_save else []
    return results


def _message(classroom: Classroom, results: _Results, groups: list[Group]) -> str:
    parts = []
    if saved := results.saved:
        path = saved[0].path if len({group.path for group in saved}) == 1 else None
        where = disk.display_path(path or classroom.folder.resolve())
        parts.append(f"Saved {_listed(saved)} in {'this folder' if where == '.' else where}.")
    if results.updated:
        parts.append(f"Updated {_listed(results.updated)}.")
    if results.known:
        parts.append(f"Already there: {_listed(results.known)}.")
    if late := [group for group in groups if group.session.late_turns]:
        parts.append(f"{late[0].name} has late changes: choose it and press m.")
    if uncounted := [group for group in groups if not group.counted]:
        parts.append(f"{uncounted[0].name} is not counted: {uncounted[0].why_not_counted}.")
    if len(uncounted) > 1:
        parts.append(f"In all, {len(uncounted)} of these groups are not counted.")
    return " ".join(parts)


def _namesake(classroom: Classroom, game: Session) -> Group | None:
    """Return the group with this game's name: of several, the same game, or one that counts."""
    found = classroom.namesakes(game.name)
    return max(found, key=lambda old: (_same_game(old, game), old.counted), default=None)


def _same_game(old: Group, game: Session) -> bool:
    return _likeness(old, game) is not None


def _likeness(old: Group, game: Session) -> Likeness | None:
    new = Identity(game.name, opening_of(game.outcomes))
    return likeness(old.id.identity._replace(name=game.name), new)


def _can_complete(classroom: Classroom, old: Group, game: Session) -> bool:
    """Say whether a game without an id is a served phone's game, at any round and with any slips.

    A phone that is left out takes no rounds: it may be a spare, and they would be left out too.
    """
    if old.left_out or not classroom.record(old.id).is_served:
        return False
    shorter, longer = sorted((old.session.outcomes, game.outcomes), key=len)
    if longer.startswith(shorter):
        return True
    alike = _likeness(old, game)
    return alike is not None and alike.same_way_round


def _is_repeat(old: Group, game: Session) -> bool:
    """Say whether a game has a group's rounds, and no answer that the group lacks."""
    pairs = zip(_answers(game), _answers(old.session), strict=True)
    is_spare = old.left_out and old.session.game_id
    same = old.session.outcomes == game.outcomes
    return same and not is_spare and all(known or not given for given, known in pairs)


def _answers(game: Session) -> tuple[object, ...]:
    truth = game.truth or Truth()
    return game.prediction, game.guess, truth.cards, truth.change


def _listed(groups: Sequence[Group]) -> str:
    return groups[0].name if len(groups) == 1 else wording.count(len(groups), "group")
