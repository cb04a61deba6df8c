"""The folder of exported figures, which remembers the files that we wrote into it."""

import hashlib
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from rps_tui.files import disk

# It has a line for each file that we wrote: a checksum of the file's name and contents. A figure
# that the user has edited, renamed or copied matches no line, so we never delete it.
_LIST = ".rps-export"
_SUFFIXES = (".svg", ".png")


def write_figures(folder: Path, files: Iterable[tuple[str, bytes]], force: bool) -> None:
    """Write each name's bytes as a file, and add it to the list."""
    for name, data in files:
        disk.write_new(folder / name, [data], force)
        with disk.naming_errors(folder / _LIST), (folder / _LIST).open("ab") as stream:
            stream.write(_checksum(name, data) + b"\n")


def remove_figures(folder: Path) -> None:
    """Delete the files that earlier exports wrote and that nobody has changed since."""
    with disk.naming_errors(folder / _LIST):
        if not (folder / _LIST).exists():
            return
        listed = set((folder / _LIST).read_bytes().split())
    for path in figures_in(folder):
        with disk.naming_errors(path):
            if not path.is_symlink() and _checksum(path.name, path.read_bytes()) in listed:
                path.unlink()
    with disk.naming_errors(folder / _LIST):
        (folder / _LIST).unlink()


def figures_in(folder: Path) -> list[Path]:
    """The SVG and PNG files in the folder, whoever wrote them."""
    with disk.naming_errors(folder):
        return sorted(p for p in folder.iterdir() if p.suffix in _SUFFIXES and p.is_file())


def _checksum(name: str, data: bytes) -> bytes:
    # A Mac's older disks store "ë" as "e" and an accent, so both spellings must give one checksum.
    spelled = unicodedata.normalize("NFC", name).encode("utf-8", "replace")
    return hashlib.sha256(spelled + b"\0" + data).hexdigest().encode()
