"""Who may join a class and whose game is whose, remembered outside the class's folder.

That folder is often shared, so the code and the phones' secrets go in the user's own state
directory: one file a class, named for the folder's path.
"""

import hashlib
import json
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rps_tui.errors import UserError
from rps_tui.files import disk, user_state
from rps_tui.game.session import PLANNED

VERSION = 1
CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None that looks like another on a projector.
CODE_LENGTH = 10


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def digest(text: str) -> str:
    """Return a one-way stand-in for `text`."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Access:
    """What the server remembers about a class. A game's id is its session's `phone`."""

    class_id: str = field(default_factory=lambda: secrets.token_hex(8))  # No secret.
    code: str = field(default_factory=new_code)
    old_codes: Sequence[str] = ()  # They still load the page, for a phone that reloads.
    joining_open: bool = True
    port: int | None = None
    address: str | None = None  # The one that the instructor chose to show.
    planned: int = PLANNED
    game_files: Mapping[str, str] = field(default_factory=dict)  # By game id, oldest first.
    phones: Mapping[str, str] = field(default_factory=dict)  # Secret's digest to game id.
    replaced_phones: Sequence[str] = ()  # Digests of those whose game was handed over.
    handovers: Mapping[str, str] = field(default_factory=dict)  # One-time code to game id.


def access_path(folder: Path) -> Path:
    """Return the file that holds the Access of the class in `folder`."""
    name = digest(os.path.normcase(folder.resolve()))[:32]
    return user_state.folder() / "phones" / f"{name}.json"


def make_private_directory(path: Path) -> None:
    """Create the directory that `path` is in, for this user alone."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.parent.chmod(0o700)


def load(path: Path) -> Access:
    """Read a class's Access, or make a new one if it has none."""
    if not path.exists():
        return Access()
    with disk.naming_errors(path):
        try:
            record = json.loads(disk.read(path))
            if record.pop("version") == VERSION:
                return Access(**record)
        except (ValueError, TypeError, KeyError, AttributeError):
            pass
        raise UserError(
            "this record of the class's phones is damaged, or from a newer rps-tui. "
            "Delete it to start with a new code; the games are not in it."
        )


def save(path: Path, access: Access) -> None:
    record = {"version": VERSION, **asdict(access)}
    disk.write_whole(path, [json.dumps(record, indent=2).encode()], private=True)
