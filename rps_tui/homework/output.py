"""Writes the files, tables and zips of both setting and marking."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from rps_tui.files import disk, exports
from rps_tui.homework.homework_file import Homework, SetGame


def write(path: Path, data: bytes) -> None:
    """Write a file whole, making its folder if need be."""
    with disk.naming_errors(path):
        for part in path.parents:
            disk.check_name(part)
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.write_whole(path, [data])


def table(rows: Sequence[Mapping[str, object]]) -> bytes:
    """A CSV file that is safe in a spreadsheet, headed by the keys of the first row."""
    return b"".join(exports.table_csv(list(rows[0]), (row.values() for row in rows)))


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """A zip of these files. It is undated, so that the same files give the same bytes."""
    stream = io.BytesIO()
    with ZipFile(stream, "w") as archive:
        for name, data in contents.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    return stream.getvalue()


def identity(homework: Homework, game: SetGame) -> dict[str, str]:
    """The first cells of a student's row in a table: the roster's own id, then the name."""
    cells = {homework.id_heading or "id": game.student.roster_id}
    if any(each.student.name not in ("", each.student.roster_id) for each in homework.games):
        cells.setdefault("name", game.student.name)
    return cells
