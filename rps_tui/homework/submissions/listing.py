"""Lists and reads the files that a class handed in, from a folder or a zip.

A zip is read in memory, a file at a time. Nothing is unpacked to disk, so no name in it can
choose a path.
"""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import one_line

FILES = limits.Limit(20_000, "files in the submissions")
FILES_IN_OWN_ZIP = limits.Limit(500, "files in a student's own zip")
UNPACKED_BYTES = limits.Limit(5_000_000_000, "bytes (5 GB) for a zip, unpacked")

_UTF8_NAME, _ENCRYPTED = 0x800, 0x1  # Flags of a zip's entry.
# What systems and editors keep beside a user's files, and a zip's entry for a folder.
_HIDDEN = re.compile(r"(?:^|/)(?:\.+[^./]|~\$|__MACOSX)|/$")


@dataclass(frozen=True)
class Submitted:
    """One file. `read` gives its bytes, or raises a UserError."""

    path: str  # Within the submissions, with forward slashes. For matching and showing only.
    modified: tuple[int, ...]  # Year, month, day, hour, minute, second.
    read: Callable[[], bytes]


def list_submissions(source: Path, skip: Path) -> list[Submitted]:
    """Every visible file in a folder or zip, and in the zips inside it, except under `skip`."""
    with disk.naming_errors(source):
        if source.is_dir():
            found = list(islice(_in_folder(source, skip.resolve()), FILES.most + 1))
        else:
            found = _in_zip(lambda: source, "", FILES)
        FILES.check(len(found))
        opened = list(islice((inner for file in found for inner in _opened(file)), FILES.most + 1))
        FILES.check(len(opened))
    return sorted(opened, key=lambda file: file.path)


def _is_visible(path: str) -> bool:
    return not _HIDDEN.search(path)


def _in_folder(folder: Path, skip: Path) -> Iterator[Submitted]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        # A link that came out of a student's archive could lead to any file of the instructor's.
        if not _is_visible(name) or path.is_symlink() or not path.is_file():
            continue
        if skip == folder.resolve() or not path.resolve().is_relative_to(skip):
            modified = datetime.fromtimestamp(max(path.stat().st_mtime, 86_400)).timetuple()[:6]
            yield Submitted(one_line(name), modified, partial(_read_file, path))


def _read_file(path: Path) -> bytes:
    try:
        return disk.read(path)
    except OSError as error:
        raise UserError(disk.describe_error(error)) from None


def _opened(file: Submitted) -> list[Submitted]:
    """The files inside a student's own zip, or just the file itself if it is not a zip.

    A damaged zip is listed as one file, whose `read` raises the cause.
    """
    if not file.path.lower().endswith(".zip"):
        return [file]
    try:
        return _in_zip(lambda: io.BytesIO(file.read()), f"{file.path}/", FILES_IN_OWN_ZIP)
    except UserError as error:
        return [Submitted(file.path, file.modified, partial(_refuse, str(error)))]


def _refuse(message: str) -> bytes:
    raise UserError(message)


Archive = Callable[[], Path | io.BytesIO]


def _in_zip(archive: Archive, prefix: str, most: limits.Limit) -> list[Submitted]:
    with _unzipping(archive) as opened:
        entries = [info for info in opened.infolist() if _is_visible(_name(info))]
    most.check(len(entries))
    # A file past its own limit is never unpacked, and costs only its own mark.
    sizes = (info.file_size for info in entries if info.file_size <= limits.FILE_BYTES.most)
    UNPACKED_BYTES.check(sum(sizes))
    return [
        Submitted(prefix + _name(info), info.date_time, partial(_read_entry, archive, info))
        for info in entries
    ]


def _name(info: ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # A Mac writes UTF-8 without saying so.
            name = name.encode("cp437").decode("utf-8")
    return one_line(name.replace("\\", "/"))


def _read_entry(archive: Archive, info: ZipInfo) -> bytes:
    limits.FILE_BYTES.check(info.file_size)
    # Python unpacks the other methods without a bound on memory.
    if info.flag_bits & _ENCRYPTED or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UserError("it has a password or an unusual compression. Zip it again without them.")
    with _unzipping(archive) as opened, opened.open(info) as stream:
        return stream.read(info.file_size + 1)


@contextmanager
def _unzipping(archive: Archive) -> Iterator[ZipFile]:
    """Open a zip, and turn whatever is wrong with it into a UserError."""
    source = archive()
    try:
        with ZipFile(source) as opened:
            yield opened
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise UserError("this is not a zip, or it is damaged") from None
    except OSError as error:
        raise UserError(disk.describe_error(error)) from None
