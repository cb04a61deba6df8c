"""Lists what a class's files hold: a record for each game, and what could not be read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rps_tui.classroom.reading.likeness import Identity, opening_of
from rps_tui.classroom.reading.records import Place, Record, Unread, relative_path
from rps_tui.game import pasted_lines
from rps_tui.game.session import one_line
from rps_tui.sheets import phone_lines
from rps_tui.sheets.opening import BadRow, GameFile


def records_of(files: Sequence[GameFile], folder: Path) -> list[Record]:
    """Return the records of all the files, in order, each with an identity of its own."""
    found = _with_lines_merged([record for file in files for record in _records_in(file, folder)])
    numbers, seen = {}, Counter[Identity]()
    for record in sorted(found, key=lambda r: (r.game.outcomes, r.order, r.place)):
        seen[record.identity] += 1
        numbers[record] = seen[record.identity]
    return [
        replace(record, identity=record.identity._replace(number=numbers[record]))
        if numbers[record] > 1
        else record
        for record in found
    ]


def unread_of(files: Sequence[GameFile], folder: Path) -> Iterator[Unread]:
    """Yield the bad files and rows. A row is known by its text, until someone edits that."""
    for file in files:
        if file.error:
            yield Unread(Place(relative_path(file.path, folder)), file)
        seen = Counter[str]()
        for row in without_replaced(file.bad_rows, files):
            text = f"{row.name}: {row.text[:1000]}"
            seen[text] += 1
            yield Unread(Place(relative_path(file.path, folder), text, seen[text]), file, row)


def without_replaced(rows: Sequence[BadRow], files: Sequence[GameFile]) -> Sequence[BadRow]:
    """Return the bad rows, except a phone's line for which a file has a good one that is as new."""
    if not any(row.line_id for row in rows):
        return rows
    lines = (line for file in files for origin in file.origins for line in origin.lines)
    newest = dict(sorted((line.id, line.version) for line in lines))
    return [row for row in rows if newest.get(row.line_id, -1) < row.version]


def _records_in(file: GameFile, folder: Path) -> Iterator[Record]:
    where, seen = relative_path(file.path, folder), Counter[str]()
    shown = one_line(where) if file.path else "stdin"
    several = len(file.games) + len(file.bad_rows) > 1
    for game, origin in zip(file.games, file.origins, strict=True):
        name = one_line(origin.name) if origin.named else ""
        row = "" if file.session_bytes else name
        seen[row] += 1
        yield Record(
            Place(where, row, seen[row]),
            Identity(name, opening_of(game.outcomes), game.game_id or ""),
            game,
            file,
            f"{shown}, entry {origin.order + 1}" if several else shown,
            name or game.name,
            origin.order,
            file.notes,
            origin.lines,
        )


def _with_lines_merged(records: list[Record]) -> list[Record]:
    """Return the records with only one for all the lines of each phone's game.

    If a session has the same id, the one record is that session. Otherwise it stands where its
    first line does, so that a later line does not move it on the board.
    """
    by_id = defaultdict(list)
    for record in records:
        if record.lines:
            by_id[record.identity.game_id].append(record)
    latest_last = sorted(records, key=lambda record: record.game.revision)
    sessions = {r.identity.game_id: r for r in latest_last if r.file.session_bytes}
    merged = {}
    for game_id, parts in by_id.items():
        first = min(parts, key=lambda part: min(line.version for line in part.lines))
        session = sessions.get(game_id)
        merged[session or first] = _merged(parts, session)
    kept = [
        merged.get(record, record) for record in records if record in merged or not record.lines
    ]
    with_rows = {record.place.file for record in kept}
    return [_with_notes(r, by_id[r.identity.game_id], with_rows) if r.lines else r for r in kept]


def _merged(parts: list[Record], session: Record | None) -> Record:
    """Return one record for a game's lines, which `parts` hold file by file, and its session."""
    lines = tuple(line for part in parts for line in part.lines)
    game = phone_lines.merge(lines)
    if session:
        game = pasted_lines.with_line_from_file(session.game, game)
    base = session or max(parts, key=lambda part: (part.game.revision, len(part.file.games)))
    identity = base.identity._replace(name=game.name, opening=opening_of(game.outcomes))
    return replace(base, identity=identity, game=game, name=game.name, lines=lines)


def _with_notes(record: Record, parts: list[Record], with_rows: set[str]) -> Record:
    """Add the notes of any file that has no row of its own left to show them under."""
    more = (
        f"in {one_line(part.place.file)}: {note}"
        for part in parts
        if part.place.file not in with_rows
        for note in part.notes
        if note not in record.notes
    )
    return replace(record, notes=(*record.notes, *more))
