"""The phones' games in a class's folder: joining, saving taps, and the instructor's controls."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from rps_tui.errors import UserError
from rps_tui.files import disk, phone_games, sessions
from rps_tui.game.session import Session, Undone, one_line
from rps_tui.limits import Limit
from rps_tui.phones import access, protocol
from rps_tui.phones.protocol import Message

GROUPS = Limit(200, "groups on phones")
REMOVED_FOLDER = "removed"
IN_TOUCH_SECONDS = 8  # A page that is awake calls every 2.

_SEARCH_EVERY_SECONDS = 2
_LARGEST_SESSION_BYTES = 1_000_000


class Refusal(Exception):
    """A request that is turned down: its HTTP status, and a sentence for the observer."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class PhoneGroup:
    """A group as the joining screen shows it, with no outcome."""

    id: str
    name: str
    rounds: int
    planned: int
    silent_seconds: float | None  # None if its phone has not called since the server started.
    problem: str | None  # Why its taps are not being saved.
    rounds_set_aside: int  # Overtaken by a correction, and not put back.

    @property
    def in_touch(self) -> bool:
        return self.silent_seconds is not None and self.silent_seconds < IN_TOUCH_SECONDS


class PhoneStore:
    """One class's phones and their sessions. Any thread may call it, and one process at a time.

    `on_change` is called, on the caller's thread, after a session has changed on disk.
    """

    def __init__(self, folder: Path, on_change: Callable[[], None] = lambda: None) -> None:
        self.folder = folder.absolute()
        self.joining_problem: str | None = None  # Why the last phone's joining was not saved.
        self.shown_names: Mapping[str, str] = {}  # By game id, where the class has renamed one.
        self._on_change = on_change
        self._access_path = access.access_path(folder)
        self._changing_access = threading.RLock()
        self._sessions: dict[str, Session] = {}  # As last read, by game id.
        self._heard: dict[str, float] = {}
        self._problems: dict[str, str] = {}
        self._overtaken: dict[str, list[Undone]] = {}
        self._next_search = 0.0
        self._ownership = FileLock(self._access_path.with_suffix(".lock"), thread_local=False)
        with disk.naming_errors(self._access_path.parent):
            access.make_private_directory(self._access_path)
        self.access = access.load(self._access_path)
        try:
            self._ownership.acquire(blocking=False)
        except Timeout:
            raise UserError("another rps-tui already has this class's phones. Quit it.") from None
        self.refresh()

    def close(self) -> None:
        for game in self.access.game_files:
            with suppress(OSError):  # Tidiness only: a lock file that stays behind blocks nobody.
                phone_games.lock_path(self._path(game)).unlink()
        self._ownership.release()

    # What phones ask for.

    def game_of(self, secret: str) -> str | None:
        """Return the id of the game that a secret opens, or None for a stranger's."""
        phone = access.digest(secret)
        if phone in self.access.replaced_phones:
            raise Refusal(409, "Another phone has taken over this group.")
        return self.access.phones.get(phone)

    def code_kind(self, code: str) -> str | None:
        """Say whether a code is the "class" one, a "handover", an "old" one, or (None) wrong."""
        now, given = self.access, code.lower().encode(errors="replace")
        known = {"class": [now.code], "handover": now.handovers, "old": now.old_codes}
        for kind, codes in known.items():
            if any(secrets.compare_digest(given, each.encode()) for each in codes):
                return kind
        return None

    def handover_name(self, code: str) -> str | None:
        """Return the name of the group that a one-time code takes over."""
        session = self._sessions.get(self.access.handovers.get(code.lower(), ""))
        return session.name if session else None

    def check_joining_is_open(self, code: str) -> None:
        if self.code_kind(code) == "class" and not self.access.joining_open:
            raise Refusal(423, "Joining is closed. You will join when the instructor opens it.")

    def join(self, message: Message) -> str:
        """Give a new phone a game, its own or one handed over, and return the game's id."""
        with self._changing_access:
            if game := self.game_of(message.secret):
                return game
            kind = self.code_kind(message.code)
            if kind not in ("class", "handover"):
                raise Refusal(403, "This code is no longer in use. Scan the one on the screen.")
            self.check_joining_is_open(message.code)
            try:
                game = self._start_game(message) if kind == "class" else self._take_over(message)
            except OSError as error:
                self.joining_problem = disk.describe_error(error)
                raise Refusal(503, "The laptop cannot save just now.") from None
            self.joining_problem = None
            return game

    def save_taps(self, game: str, log: protocol.Log) -> Session:
        """Return a game's session once its phone's taps are in it, on disk."""
        self._heard[game] = time.monotonic()
        try:
            session = self._read(game)
            if session is None:
                raise Refusal(410, "This group has been removed from the class.")
            if log.total > session.taps:
                session = self._write_taps(game, log)
        except (OSError, UserError) as error:
            self._note_problem(game, error)
            raise Refusal(503, "The laptop cannot save just now.") from None
        self._problems.pop(game, None)
        return session

    def set_aside(self, game: str, session: Session) -> str:
        """Return the rounds that corrections have overtaken, and that nobody has put back."""
        runs = self._overtaken.get(game, ())
        now = session.outcomes
        return "".join(run.outcomes for run in runs if not now.startswith(run.outcomes, run.after))

    # What the instructor asks for. A failure to save is a UserError.

    @property
    def any_phone_has_called(self) -> bool:
        return bool(self._heard)

    def groups(self) -> list[PhoneGroup]:
        """List the groups in the order of joining, without touching the disk."""
        now, found = time.monotonic(), []
        for game in self.access.game_files:
            if session := self._sessions.get(game):
                silent = now - self._heard[game] if game in self._heard else None
                problem, aside = self._problems.get(game), len(self.set_aside(game, session))
                progress = session.n, session.planned
                found.append(PhoneGroup(game, session.name, *progress, silent, problem, aside))
        return found

    def refresh(self) -> None:
        """Read again the games of silent phones, which a paste or an editor may have changed."""
        now = time.monotonic()
        for game in self.access.game_files:
            if game not in self._heard or now - self._heard[game] > IN_TOUCH_SECONDS / 2:
                try:
                    self._read(game)
                except (OSError, UserError) as error:
                    self._note_problem(game, error)

    def remember(self, **changes: Any) -> None:
        """Save new values for fields of `access`."""
        with disk.naming_errors(self._access_path):
            self._save_access(**changes)

    def change_code(self) -> None:
        """Replace the class's code, and cancel any hand-over. Phones that have joined stay."""
        with self._changing_access:
            now = self.access
            old = [*now.old_codes, now.code, *now.handovers]
            self.remember(code=access.new_code(), old_codes=old, handovers={})

    def offer_handover(self, game: str) -> str:
        """Return a code with which one phone can take a game over. It cancels any other."""
        code = access.new_code()
        with self._changing_access:
            self.cancel_handover()
            self.remember(handovers={code: game})
        return code

    def cancel_handover(self) -> None:
        with self._changing_access:
            if now := self.access.handovers:
                self.remember(handovers={}, old_codes=[*self.access.old_codes, *now])

    def set_planned(self, planned: int) -> None:
        """Set the planned length of every phone's game, and of those still to join."""
        self.remember(planned=protocol.check_planned(planned))
        for game in list(self._sessions):
            self._change_session(game, planned=planned)

    def rename(self, game: str, name: str) -> None:
        """Change the name in a game's file, so that a rude one is kept nowhere."""
        if not (name := one_line(name)):
            raise UserError("type a name", "name")
        protocol.NAME.check(len(name), "name")
        self._change_session(game, name=self._unique(name, game))

    def remove(self, game: str) -> Path:
        """Move a game out of the class, which shuts its phone out, and return where it went."""
        path = self._path(game)
        with disk.naming_errors(path):
            (self.folder / REMOVED_FOLDER).mkdir(exist_ok=True)
            target = next(disk.unused_paths(self.folder / REMOVED_FOLDER, path.stem, ".json"))
            with phone_games.locked(path):
                path.rename(target)
        self._sessions.pop(game, None)
        self._on_change()
        return target

    def _write_taps(self, game: str, log: protocol.Log) -> Session:
        overtaken: list[Undone] = []

        def add_taps(before: Session) -> Session:
            after = protocol.apply_log(before, log)
            only_undone_grew = after.outcomes == before.outcomes and after.undone != before.undone
            overtaken[:] = after.undone[-1:] if only_undone_grew else ()
            return after

        session = self._sessions[game] = phone_games.update(self._path(game), add_taps)
        self._overtaken.setdefault(game, []).extend(overtaken)
        self._on_change()
        return session

    def _change_session(self, game: str, **changes: Any) -> None:
        with disk.naming_errors(path := self._path(game)):
            self._sessions[game] = phone_games.update(path, lambda now: replace(now, **changes))
        self._on_change()

    def _start_game(self, message: Message) -> str:
        phone = access.digest(message.secret)
        game = access.digest(phone)[:16]
        name = one_line(message.name)
        try:
            protocol.NAME.check(len(name))
            GROUPS.check(len(self._sessions) + 1)
        except UserError as error:
            raise Refusal(400, f"Sorry, {error}.") from None
        if not name:
            raise Refusal(400, "Type a name for your group.")
        # The session comes first, so that a game on record has always had a file. If we stop in
        # between, the phone's next try finds that file by its id.
        number = len(self.access.game_files) + 1
        unused = disk.unused_paths(self.folder, f"phone-{number:02}", ".json")
        path = self._unrecorded_files().get(game) or next(unused)
        if not path.exists():
            session = Session(self._unique(name, game), planned=self.access.planned, phone=game)
            disk.write_whole(path, [sessions.dumps(session)])
        self._save_access(
            game_files={**self.access.game_files, game: path.name},
            phones={**self.access.phones, phone: game},
        )
        with suppress(UserError):  # Saving the phone's taps comes next, and reports it.
            self._read(game)
        self._on_change()
        return game

    def _take_over(self, message: Message) -> str:
        now, code = self.access, message.code.lower()
        game = now.handovers[code]
        others = {phone: its for phone, its in now.phones.items() if its != game}
        self._save_access(
            phones=others | {access.digest(message.secret): game},
            replaced_phones=[*now.replaced_phones, *(now.phones.keys() - others.keys())],
            handovers={},
            old_codes=[*now.old_codes, code],
        )
        return game

    def _unique(self, name: str, game: str) -> str:
        """Return `name`, with a number after it if another game has it."""
        names = [(other, session.name) for other, session in list(self._sessions.items())]
        taken = {n.casefold() for other, n in (*names, *self.shown_names.items()) if other != game}
        candidates = (f"{name} ({number})" if number > 1 else name for number in count(1))
        return next(each for each in candidates if each.casefold() not in taken)

    def _save_access(self, **changes: Any) -> None:
        with self._changing_access:
            changed = replace(self.access, **changes)
            access.save(self._access_path, changed)
            self.access = changed

    def _path(self, game: str) -> Path:
        return self.folder / self.access.game_files[game]

    def _read(self, game: str) -> Session | None:
        """Read a game's session, following a file that was renamed. None if it has gone."""
        session = self._read_recorded_file(game)
        if session is None and time.monotonic() >= self._next_search:
            self._next_search = time.monotonic() + _SEARCH_EVERY_SECONDS
            self._follow_renamed_files()
            session = self._read_recorded_file(game)
        if session is None:
            self._sessions.pop(game, None)
        else:
            self._sessions[game] = session
        return session

    def _read_recorded_file(self, game: str) -> Session | None:
        try:
            session = sessions.loads(disk.read(self._path(game)))
        except FileNotFoundError:
            return None
        return session if session.phone == game else None

    def _follow_renamed_files(self) -> None:
        moved = {
            game: path.name
            for game, path in self._unrecorded_files().items()
            if game in self.access.game_files and not self._path(game).exists()
        }
        if moved:
            with self._changing_access:
                self._save_access(game_files={**self.access.game_files, **moved})

    def _unrecorded_files(self) -> dict[str, Path]:
        """Return, by game id, the phones' sessions in the folder under names not on record."""
        found, recorded = {}, set(self.access.game_files.values())
        for path in sorted(self.folder.glob("[!.]*.json")):
            with suppress(OSError, UserError):
                if path.name not in recorded and path.stat().st_size < _LARGEST_SESSION_BYTES:
                    found[sessions.loads(disk.read(path)).phone or ""] = path
        return found

    def _note_problem(self, game: str, error: OSError | UserError) -> None:
        why = disk.describe_error(error) if isinstance(error, OSError) else str(error)
        self._problems[game] = f"{self._path(game).name}: {why}"
