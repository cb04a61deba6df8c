"""The phones' games in a class's folder: where each is, who owns it, and saving what it sends."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from rps_tui.classroom.answers.results import ClassResult
from rps_tui.classroom.groups import Group
from rps_tui.errors import UserError
from rps_tui.files import disk, phone_games, sessions
from rps_tui.game import turns
from rps_tui.game.session import Received, Session, Turn, name_key
from rps_tui.phones import access, options, protocol
from rps_tui.phones.access import Ownership
from rps_tui.phones.picture import group_picture
from rps_tui.phones.protocol import Message, Refusal, Reply

IN_TOUCH_SECONDS = 8  # A page that is awake calls every 2.
ABANDONED = "abandoned"  # The subfolder for games that a phone started by mistake.

_SEARCH_EVERY_SECONDS = 2
_LARGEST_SESSION_BYTES = 2_000_000


@dataclass(frozen=True)
class ClassView:
    """What the board knows, and the server does not: decisions, and the pooled answer."""

    groups: Mapping[str, Group] = field(default_factory=dict)  # By game id.
    pooled: ClassResult | None = None
    moves_named: bool = False
    copies: Mapping[str, str] = field(default_factory=dict)  # A game's id to its copy's name.


@dataclass(frozen=True)
class PhoneGroup:
    """A phone's game, and how it stands."""

    id: str
    name: str
    session: Session
    in_touch: bool
    left_out: bool
    copy: str | None  # The name of another record of the same game.
    problem: str | None  # Why its rounds are not being saved.


class PhoneStore:
    """One class's phones and their sessions. Any thread may call it, and one process at a time.

    `on_change` is called, on the caller's thread, after a session has changed on disk.
    """

    def __init__(self, folder: Path, on_change: Callable[[], None], view: ClassView) -> None:
        self.folder = folder.absolute()
        self.view = view
        self._on_change = on_change
        self._changing_access = threading.RLock()
        self._game_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._sessions: dict[str, Session] = {}  # As last read, by game id.
        self._heard: dict[str, float] = {}
        self._latest: dict[str, Message] = {}  # The owner's newest that was saved.
        self._problems: dict[str, str] = {}
        self._next_search = 0.0
        self._access_path, self.access = access.find(folder, self._find_files())
        self._only_server = FileLock(self._access_path.with_suffix(".lock"), thread_local=False)
        try:
            self._only_server.acquire(blocking=False)
        except Timeout:
            raise UserError("another rps-tui already has this class's phones. Quit it.") from None
        self.refresh()

    def close(self) -> None:
        for game_id in self.access.games:
            with suppress(OSError):  # Tidiness only: a lock file that stays behind blocks nobody.
                phone_games.lock_path(self._path(game_id)).unlink()
        self._only_server.release()

    # What phones ask for.

    def game_of(self, message: Message) -> str | None:
        """Return the id of the game that a message's phone was the last to be given, or None."""
        secret_digest, now = access.digest(message.secret), self.access
        game_id = now.phones.get(secret_digest)
        return game_id if game_id and now.games[game_id].secret_digest == secret_digest else None

    def game_named(self, name: str) -> str | None:
        """Return the id of the game that goes by this name, or that has it in its file."""
        groups = self.groups()
        names = [(group.name, group.id) for group in groups]
        names += [(group.session.name, group.id) for group in groups]
        return next((game_id for its, game_id in names if name_key(its) == name_key(name)), None)

    def start_game(self, message: Message) -> str:
        """Give a new phone a game of its own, and return its id. Raises OSError."""
        secret_digest = access.digest(message.secret)
        files = self._find_files({own.file for own in self.access.games.values()})
        # An id is no secret, so knowing one must not lead a phone to another's game.
        in_use = message.id in self.access.games or (
            message.id in files and not _was_started_by(files[message.id], message)
        )
        game_id = message.id if message.id and not in_use else access.digest(secret_digest)[:16]
        # The session comes first, so that every game in the access file has had one. If we stop in
        # between, the phone's next try finds that file by its id.
        unused = disk.unused_paths(self.folder, f"phone-{len(self.access.games) + 1:02}", ".json")
        path = files.get(game_id)
        if path is None:
            path, planned = next(unused), self.access.planned
            new = Session(
                message.name, planned=planned, prediction=message.prediction, game_id=game_id
            )
            new = replace(new, received=Received((Turn(0, message.phone),)))
            disk.write_whole(path, [sessions.dumps(new)])
        self._save_ownership(game_id, Ownership(path.name, secret_digest))
        with suppress(UserError):  # Saving the phone's rounds comes next, and reports it.
            self._read(game_id)
        self._on_change()
        return game_id

    def receive(self, game_id: str, message: Message) -> Reply:
        """Save what is new in a message, and return the reply once that is on disk."""
        with self._game_locks[game_id]:
            is_owner = self.access.games[game_id].secret_digest == access.digest(message.secret)
            if is_owner:
                self._heard[game_id] = time.monotonic()
            try:
                session = self._save(
                    game_id, lambda now: self._apply(game_id, now, message, is_owner)
                )
                if session and is_owner and message.abandoned:
                    session = self._remove_abandoned(game_id, session)
            except (OSError, UserError) as error:
                self._note_problem(game_id, error)
                raise Refusal(503, protocol.CANNOT_SAVE) from None
            self._problems.pop(game_id, None)
            if session is None:
                raise Refusal(410, protocol.GONE, "gone")
            late: Reply = {"late": protocol.has_late_changes(session, message)}
            if not is_owner:
                why = "Another phone has taken over this group."
                return late | {"state": "replaced", "error": why}
            known = message, self._latest.get(game_id, message)
            self._latest[game_id] = max(known, key=lambda each: (each.turn, each.sequence))
        reply = protocol.describe(session, self._is_revealed(game_id))
        return reply | late | self._from_the_class(game_id, session, message)

    # What the instructor asks for. A failure to save is a UserError.

    @property
    def any_phone_has_called(self) -> bool:
        return bool(self._heard)

    def groups(self) -> list[PhoneGroup]:
        """List the groups in the order of joining, without touching the disk."""
        found = []
        for game_id in self.access.games:
            if session := self._sessions.get(game_id):
                name, in_touch = (
                    self._name(game_id, session),
                    self._heard_in(game_id, IN_TOUCH_SECONDS),
                )
                left_out, problem = self._is_left_out(game_id), self._problems.get(game_id)
                copy = self.view.copies.get(game_id)
                found.append(PhoneGroup(game_id, name, session, in_touch, left_out, copy, problem))
        return found

    def refresh(self) -> None:
        """Read again the games of silent phones, which a paste or an editor may have changed."""
        for game_id in self.access.games:
            if not self._heard_in(game_id, IN_TOUCH_SECONDS / 2):
                try:
                    with self._game_locks[game_id]:
                        self._read(game_id)
                except (OSError, UserError) as error:
                    self._note_problem(game_id, error)

    def remember(self, **changes: Any) -> None:
        """Save new values for fields of `access`."""
        with disk.naming_errors(self._access_path):
            self._save_access(**changes)

    def change_code(self) -> None:
        """Replace the class's code. Phones that have joined stay."""
        self.remember(code=access.new_code(), old_codes=(*self.access.old_codes, self.access.code))

    def set_planned(self, planned: int) -> None:
        """Set the planned length of every phone's game, and of those still to join."""
        self.remember(planned=options.check_planned(planned))
        for game_id in list(self._sessions):
            with self._game_locks[game_id], disk.naming_errors(self._path(game_id)):
                self._save(game_id, lambda now: replace(now, planned=planned))

    def hand_over(self, game_id: str, secret_digest: str | None = None) -> None:
        """Start a new turn: for the phone with this digest, or else for the game's last phone."""
        with self._game_locks[game_id], disk.naming_errors(self._path(game_id)):
            if last := self._latest.get(game_id):  # An editor may since have saved over its rounds.
                with suppress(Refusal):
                    self._save(game_id, lambda now: self._apply(game_id, now, last, is_owner=True))
            if (session := self._read(game_id)) is None:
                raise UserError("this game is no longer in the class's folder")
            options.ROUNDS.check(session.n)
            had = self.access.games[game_id]
            secret_digest = secret_digest or had.secret_digest
            turn = max(had.turn, turns.present(session).number) + 1

            def start_turn(now: Session) -> Session:
                now = turns.labelled(now, protocol.label(had.secret_digest))
                return turns.handed_over(now, protocol.label(secret_digest), turn)

            # The new owner is saved first. If we stop before the session is, the old turn is over.
            self._save_ownership(game_id, Ownership(had.file, secret_digest, turn))
            self._latest.pop(game_id, None)
            self._save(game_id, start_turn)

    # Messages and replies

    def _apply(self, game_id: str, session: Session, message: Message, is_owner: bool) -> Session:
        """Return the session as a message leaves it."""
        after = protocol.with_rounds(session, message, self.access.games[game_id])
        after = protocol.with_guess(after, message)
        if not is_owner:
            return after
        if after.received != session.received:  # The message is the phone's newest.
            if message.renaming and not self._name_fault(game_id, message.name):
                after = replace(after, name=message.name)
            if not session.n and message.turn == turns.present(session).number:
                after = replace(after, prediction=message.prediction)
        return protocol.with_told(after, message) if self._is_revealed(game_id) else after

    def _name_fault(self, game_id: str, name: str) -> str:
        """Return why a game cannot have this name, or "" if it can."""
        if not 0 < len(name) <= protocol.NAME.most:
            return f"A name has 1 to {protocol.NAME.most} characters."
        return (
            "" if self.game_named(name) in (None, game_id) else f"Another group is called {name}."
        )

    def _from_the_class(self, game_id: str, session: Session, message: Message) -> Reply:
        """Return the part of a reply that the instructor's decisions govern."""
        view, left_out, revealed = self.view, self._is_left_out(game_id), self._is_revealed(game_id)
        group = view.groups.get(game_id)
        reply: Reply = {"name": self._name(game_id, session), "leftOut": left_out}
        reply |= {"picture": None, "copy": view.copies.get(game_id)}
        if message.renaming:
            fixed = "The instructor has named your group." if group and group.renamed else ""
            reply["nameFault"] = fixed or self._name_fault(game_id, message.name)
            reply["nameIsTaken"] = self.game_named(message.name) not in (None, game_id)
        if group and revealed and not left_out and view.pooled and _has_told(group, session):
            picture = group_picture(group, view.pooled, view.moves_named)
            known = picture and picture["tag"] == message.picture
            reply["picture"] = {"tag": message.picture} if known else picture
        return reply

    def _is_revealed(self, game_id: str) -> bool:
        return game_id in self.view.groups and self.view.groups[game_id].revealed

    def _name(self, game_id: str, session: Session) -> str:
        group = self.view.groups.get(game_id)
        return group.name if group and group.renamed else session.name

    def _is_left_out(self, game_id: str) -> bool:
        return game_id in self.view.groups and self.view.groups[game_id].left_out

    def _heard_in(self, game_id: str, seconds: float) -> bool:
        return game_id in self._heard and time.monotonic() - self._heard[game_id] < seconds

    # Files

    def _save(self, game_id: str, change: Callable[[Session], Session]) -> Session | None:
        """Apply `change` to a game's file, and return the result. None if the file has gone."""
        session = self._read(game_id)
        if session and change(session) != session:  # Most calls bring nothing, and need no lock.
            session = self._sessions[game_id] = phone_games.update(self._path(game_id), change)
            self._on_change()
        return session

    def _remove_abandoned(self, game_id: str, session: Session) -> Session | None:
        """Take a game out of the class, unless more than this phone has had a hand in it."""
        if not session.phone_owns or len(turns.received(session).turns) > 1:
            return session
        path = self._path(game_id)
        if session.n or session.undone:
            (kept_in := self.folder / ABANDONED).mkdir(exist_ok=True)
            path.rename(next(disk.unused_paths(kept_in, path.stem, ".json")))
        else:
            path.unlink()
        self._sessions.pop(game_id)
        self._on_change()
        return None

    def _save_ownership(self, game_id: str, ownership: Ownership) -> None:
        with self._changing_access:
            now = self.access
            self._save_access(
                games=now.games | {game_id: ownership},
                phones=now.phones | {ownership.secret_digest: game_id},
            )

    def _save_access(self, **changes: Any) -> None:
        with self._changing_access:
            changed = msgspec.structs.replace(self.access, **changes)
            access.save(self._access_path, changed)
            self.access = changed

    def _path(self, game_id: str) -> Path:
        return self.folder / self.access.games[game_id].file

    def _read(self, game_id: str) -> Session | None:
        """Read a game's session, following a file that was renamed. None if it has gone."""
        session = self._read_recorded_file(game_id)
        if session is None:
            self._follow_renamed_files(at_once=game_id in self._sessions)
            session = self._read_recorded_file(game_id)
        if session is None:
            self._sessions.pop(game_id, None)
        else:
            self._sessions[game_id] = session
        return session

    def _read_recorded_file(self, game_id: str) -> Session | None:
        try:
            session = sessions.loads(disk.read(self._path(game_id)))
        except FileNotFoundError:
            self.folder.stat()  # A folder that has gone is a fault, and not a deleted game.
            return None
        return session if session.game_id == game_id else None

    def _follow_renamed_files(self, at_once: bool) -> None:
        if not at_once and time.monotonic() < self._next_search:
            return
        self._next_search = time.monotonic() + _SEARCH_EVERY_SECONDS
        with self._changing_access:
            games = self.access.games
            in_place = {own.file for game_id, own in games.items() if game_id in self._sessions}
            found = self._find_files(() if at_once else in_place, served_only=True)
            moved = {
                game_id: msgspec.structs.replace(games[game_id], file=path.name)
                for game_id, path in found.items()
                if game_id in games and _game_id_in(self._path(game_id)) != game_id
            }
            if moved:
                self._save_access(games=games | moved)

    def _find_files(
        self, skipped: Collection[str] = (), served_only: bool = False
    ) -> dict[str, Path]:
        """Return the folder's phone games by id, apart from files with the `skipped` names."""
        paths = (
            path for path in sorted(self.folder.glob("[!.]*.json")) if path.name not in skipped
        )
        return {game_id: path for path in paths if (game_id := _game_id_in(path, served_only))}

    def _note_problem(self, game_id: str, error: OSError | UserError) -> None:
        why = disk.describe_error(error) if isinstance(error, OSError) else str(error)
        self._problems[game_id] = f"{self._path(game_id).name}: {why}"


def _game_id_in(path: Path, served_only: bool = False) -> str | None:
    """Return the id of the phone's game that a file holds, if it can be read as one.

    With `served_only`, a session in which the laptop went on from a phone's line does not count.
    """
    with suppress(OSError, UserError):
        if path.stat().st_size < _LARGEST_SESSION_BYTES:
            session = sessions.loads(disk.read(path))
            return None if served_only and not session.is_served else session.game_id
    return None


def _was_started_by(path: Path, message: Message) -> bool:
    with suppress(UserError):
        return turns.present(sessions.loads(disk.read(path))).phone == message.phone
    return False


def _has_told(group: Group, session: Session) -> bool:
    """Say whether the players have told, and the class has read their latest answer."""
    read = group.session.received
    return session.has_told and (read is None or read.told >= turns.received(session).told)
