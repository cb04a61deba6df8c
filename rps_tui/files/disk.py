"""Reads and writes files, and puts the system's errors into words."""

import errno
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.session import one_line

T = TypeVar("T")

WINDOWS = os.name == "nt"
_DEVICE_NAME = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?")
# How long to wait for another program to close a file. A key press waits for its save.
_BRIEF_SECONDS, _LONGEST_SECONDS = 0.02, 0.3


def strip_controls(text: str) -> str:
    """Remove what `one_line` removes, but keep the spaces and line breaks of a path or message."""
    return re.sub(r"[^ \n]+", lambda word: one_line(word[0]), text)


def display_path(path: Path) -> str:
    """A path for a message: from the current folder if it lies inside."""
    with suppress(ValueError, OSError):
        path = path.absolute().relative_to(Path.cwd())
    return strip_controls(str(path).replace("\n", " "))


def describe_error(error: OSError) -> str:
    """The system's reason, without its number or the file's name."""
    if isinstance(error, FileNotFoundError):
        return "no such file or folder"  # Windows has several wordings, in the user's language.
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]


@contextmanager
def naming_errors(path: Path | str) -> Iterator[None]:
    """Turn a user's or the system's error inside into a UserError that starts with this name."""
    name = display_path(path) if isinstance(path, Path) else path
    try:
        yield
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    except BrokenPipeError:
        raise  # The reader has seen enough, which is no mistake.
    except OSError as error:
        raise UserError(f"{name}: {describe_error(error)}") from None


def read_stream(stream: BinaryIO) -> bytes:
    """Read to the end, unless that is past the limit for a file."""
    data = stream.read(limits.FILE_BYTES.most + 1)
    limits.FILE_BYTES.check(len(data))
    return data


def read(path: Path) -> bytes:
    """Read a file within the size limit, waiting briefly if it is being replaced."""

    def attempt() -> bytes:
        limits.FILE_BYTES.check(path.stat().st_size)
        with path.open("rb") as stream:
            return read_stream(stream)

    check_name(path)
    return _retry_while_busy(attempt, _BRIEF_SECONDS)


def check_name(path: Path) -> None:
    """On Windows, raise OSError for a name that no file or folder can have there."""
    if not WINDOWS:
        return
    if device := _DEVICE_NAME.fullmatch(path.name):
        raise OSError(
            errno.EINVAL, f"on Windows, {device[1].upper()} is a device. Choose another name."
        )
    if sign := re.search(r'[<>:"|?*]', path.name):
        raise OSError(errno.EINVAL, f"on Windows, no file's name can have {sign[0]} in it")


def check_new(path: Path, force: bool) -> None:
    """Check that `write_new` will accept this path, so that no work is done in vain."""
    with naming_errors(path):
        if _is_stream(path):
            return
        check_name(path)
        if path.is_dir():
            raise UserError("this is a folder. Give a file's name.")
        if os.path.lexists(path) and not force:
            raise _exists()
        if not path.parent.is_dir():
            raise UserError("its folder does not exist")


def write_new(path: Path, chunks: Iterable[bytes], force: bool = False) -> None:
    """Write a file that the user named, over an existing one only with `force`."""
    check_new(path, force)
    with naming_errors(path):
        try:
            write_whole(path, chunks, replace=force)
        except FileExistsError:  # It appeared while we were writing.
            raise _exists() from None


def write_whole(
    path: Path,
    chunks: Iterable[bytes],
    before_replace: Callable[[], None] = lambda: None,
    *,
    replace: bool = True,
    private: bool = False,
) -> None:
    """Write a file so that a failure leaves the old one or the new one, never a part.

    The bytes go to a hidden draft beside the file, which then takes its name. A symbolic link is
    followed, and a pipe or device is simply written to. Raises OSError: FileExistsError if there
    is a file and `replace` is false. `before_replace` is called at the last moment, and may raise
    to leave the old file. A `private` file can be read by its owner alone.
    """
    if _is_stream(path):
        with path.open("ab") as stream:
            stream.writelines(chunks)
        return
    check_name(path)
    path = Path(os.path.realpath(path))
    if replace and path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")
    # Random, for two writers at once; and short, since the file's own name may be at the limit.
    draft = path.with_name(f".{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as stream:
            if not private:
                with suppress(OSError):  # There may be no file yet, or no modes on a memory stick.
                    shutil.copymode(path, draft)
            stream.writelines(chunks)
            _flush_to_disk(stream)
        if replace:
            _replace(draft, path, before_replace)
        else:
            _rename_if_free(draft, path)
    finally:
        with suppress(OSError):  # A draft that stays behind must not fail a finished save.
            _retry_while_busy(draft.unlink, _BRIEF_SECONDS)


def unused_paths(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """Yield stem.suffix, stem-2.suffix, ...: those that are not taken."""
    for number in range(1, 10_000):
        path = folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}"
        if not os.path.lexists(path):
            yield path


def _exists() -> UserError:
    return UserError("this file exists. Choose another name, or add --force to replace it.")


def _is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device. /dev/stdout is one even when it leads to a file."""
    if WINDOWS:
        return str(path).lower() == "nul"
    if path.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")):
        return path.exists() and not path.is_dir()
    return path.is_fifo() or path.is_char_device()


def _flush_to_disk(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())


def _rename_if_free(draft: Path, path: Path) -> None:
    """Give the draft this name, or raise FileExistsError if another writer has taken it."""
    if not WINDOWS:  # Only on Windows does a rename refuse a name that is taken.
        with suppress(OSError):  # The name is taken, or the disk has no hard links.
            path.hardlink_to(draft)
            return
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    _retry_while_busy(lambda: draft.rename(path), _LONGEST_SECONDS)


def _replace(draft: Path, path: Path, before: Callable[[], None]) -> None:
    """Put the draft in the file's place, which Windows refuses while either of them is open."""

    def attempt() -> None:
        before()
        try:
            _retry_while_busy(lambda: draft.replace(path), _BRIEF_SECONDS)
        except PermissionError:
            if not (WINDOWS and path.is_file()) or draft.stat().st_size > limits.FILE_BYTES.most:
                raise
            before()
            _overwrite(path, draft.read_bytes())

    try:
        _retry_while_busy(attempt, _LONGEST_SECONDS)
    except PermissionError:
        if WINDOWS and path.is_file():
            raise PermissionError(errno.EACCES, "another program has the file locked") from None
        raise


def _overwrite(path: Path, data: bytes) -> None:
    """Change a file in place, for when a reader keeps it open.

    Blank lines, which all our formats ignore, first bring old and new to one length. A full disk
    thus fails before the old text is touched, and a single write turns it into the new.
    """
    with path.open("r+b") as stream:
        old_size = stream.seek(0, os.SEEK_END)
        stream.write(b"\n" * max(len(data) - old_size, 0))
        stream.seek(0)
        stream.write(data.ljust(old_size, b"\n"))
        _flush_to_disk(stream)
        with suppress(OSError):  # Refused while a reader has the file mapped into memory.
            stream.truncate(len(data))


def _retry_while_busy(action: Callable[[], T], seconds: float) -> T:
    """Do this, trying again for so long while Windows says that a file is in use."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return action()
        except PermissionError:
            if not WINDOWS or time.monotonic() >= deadline:
                raise
        time.sleep(0.002)
