"""Finds and copies the sample games, in a checkout or in an installed copy."""

from pathlib import Path

from rps_tui.files import disk

_PACKAGE = Path(__file__).parent.parent
# For reading only. A wheel carries the folder inside the package; a checkout has it beside.
FOLDER = (_PACKAGE if (_PACKAGE / "sample_data").is_dir() else _PACKAGE.parent) / "sample_data"


def copy_to(folder: Path, force: bool = False) -> None:
    """Copy the games into a folder. One that is there and differs is replaced only with `force`."""
    with disk.naming_errors(folder):
        disk.check_name(folder)
    copies = {}
    for source in sorted(FOLDER.rglob("*.json")):
        if source.name.startswith("rps-"):  # The app wrote it while someone tried the samples.
            continue
        path, data = folder / source.relative_to(FOLDER), disk.read(source)
        with disk.naming_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_file() and disk.read(path) == data:
                continue
        disk.check_new(path, force)
        copies[path] = data
    for path, data in copies.items():
        disk.write_new(path, [data], force)
