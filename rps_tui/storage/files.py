"""Bytes in and out, with the system's errors put into words."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.session import one_line


def display_path(path: Path) -> str:
    """A path for a message: from the current folder if it lies inside."""
    try:
        return one_line(str(path.absolute().relative_to(Path.cwd())))
    except (ValueError, OSError):
        return one_line(str(path))


def describe_error(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


@contextmanager
def naming_errors(path: Path | str) -> Iterator[None]:
    """Whatever goes wrong inside is reported under this file's name."""
    name = display_path(path) if isinstance(path, Path) else path
    try:
        yield
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    except OSError as error:
        raise UserError(f"{name}: {describe_error(error)}") from None


def read_stream(stream: BinaryIO) -> bytes:
    data = stream.read(limits.FILE_BYTES.most + 1)
    limits.FILE_BYTES.check(len(data))
    return data


def read(path: Path) -> bytes:
    limits.FILE_BYTES.check(path.stat().st_size)
    with path.open("rb") as stream:
        return read_stream(stream)


def check_new(path: Path, force: bool) -> None:
    """Refuse before the work is done what `write_new` would refuse after it."""
    with naming_errors(path):
        if path.exists() and not force:
            raise UserError("this file exists. Choose another name, or add --force to replace it.")
        if not path.parent.is_dir():
            raise UserError("its folder does not exist")


def write_new(path: Path, chunks: Iterable[bytes], force: bool = False) -> None:
    check_new(path, force)
    with naming_errors(path):
        write_whole(path, chunks)


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """Write a file so that at every instant it is the old one or the new one, never a part."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")
    draft = path.with_name(f".{path.name}.tmp")
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as stream:
            stream.writelines(chunks)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):  # There may be no file yet, or no permissions on a memory stick.
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def unused_paths(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """stem.suffix, stem-2.suffix, ...: those that are not taken."""
    for number in range(1, 10_000):
        path = folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}"
        if not (path.exists() or path.is_symlink()):
            yield path
