"""The access file, which says who may join a class and which phone logs each game.

A class's folder is often shared, so its access file is kept in the user's own state directory.
We find that file by its games' ids, so the folder can be moved.
"""

import hashlib
import os
import secrets
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from rps_tui.errors import UserError
from rps_tui.files import disk, user_state
from rps_tui.game.session import PLANNED

CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None that looks like another on a projector.
CODE_LENGTH = 10


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def digest(text: str) -> str:
    """Return a hash of `text`, from which the text cannot be recovered."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Ownership(Struct, frozen=True):
    """A game's file, and the phone that may change the game unless the laptop has taken it."""

    file: str
    secret_digest: str = field(name="phone")  # Of the phone's secret.
    turn: int = 0


class Access(Struct, frozen=True, forbid_unknown_fields=True):
    """What the server remembers about a class."""

    version: Literal[3] = 3
    class_id: str = field(default_factory=lambda: secrets.token_hex(8))  # No secret.
    code: str = field(default_factory=new_code)
    old_codes: tuple[str, ...] = ()  # They still load the page, for a phone that reloads.
    joining_open: bool = True
    port: int | None = None
    address: str | None = None  # The one that the instructor chose to show.
    planned: int = PLANNED
    games: dict[str, Ownership] = {}  # By game id, oldest first.
    phones: dict[str, str] = {}  # A secret's digest to its game's id, for past owners too.
    # By game id, the --url through which its phone last came. None, or no entry, means directly.
    public_urls: dict[str, str | None] = {}

    def code_kind(self, code: str) -> Literal["current", "old"] | None:
        """Say whether a code is this class's current one or an old one. None if it is neither."""
        given = code.lower().encode(errors="replace")
        if secrets.compare_digest(given, self.code.encode()):
            return "current"
        is_old = any(secrets.compare_digest(given, old.encode()) for old in self.old_codes)
        return "old" if is_old else None


def find(folder: Path, games: Collection[str]) -> tuple[Path, Access]:
    """Return the path and contents of the access file for `folder`, which holds these games.

    We take the latest file that lists any of the games. If there is none, we take a file that
    was made for this folder and has no games yet. If there is none of those, we make a new one.
    """
    directory = user_state.folder() / "phones"
    with disk.naming_errors(directory):
        directory.mkdir(0o700, parents=True, exist_ok=True)
        directory.chmod(0o700)
        paths = sorted(directory.glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)
    for path in paths:
        with suppress(UserError):  # Another class's damaged file must not stop this one.
            if not (access := load(path)).games.keys().isdisjoint(games):
                return path, access
    place = digest(os.path.normcase(folder.resolve()))[:32]
    for path in paths:
        if path.name.startswith(place) and not (access := load(path)).games:
            return path, access
    access = Access()
    return directory / f"{place}-{access.class_id}.json", access


def load(path: Path) -> Access:
    """Read an access file of any version so far."""
    with disk.naming_errors(path):
        data = disk.read(path)
        try:
            fields = msgspec.json.decode(data)
            if fields["version"] == 1:
                fields = _version_2_from_1(fields)
            if fields["version"] == 2:  # It had no public addresses.
                fields["version"] = 3
            return msgspec.convert(fields, Access)
        except (msgspec.DecodeError, ValueError, TypeError, KeyError, AttributeError):
            raise UserError(
                "this record of the class's phones is damaged, or from a newer rps-tui. "
                "Delete it to start with a new code; the games are not in it."
            ) from None


def save(path: Path, access: Access) -> None:
    disk.write_whole(path, [msgspec.json.format(msgspec.json.encode(access))], private=True)


def _version_2_from_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Convert an access file of version 1, which had one-time codes and no turns."""
    owners = {game_id: phone for phone, game_id in fields["phones"].items()}
    files = fields.pop("game_files")
    games = {
        game_id: {"file": file, "phone": owners.get(game_id, "")} for game_id, file in files.items()
    }
    old_codes = [*fields["old_codes"], *fields.pop("handovers")]
    del fields["replaced_phones"]
    return fields | {"version": 2, "games": games, "old_codes": old_codes}
