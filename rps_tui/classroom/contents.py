"""What a class holds: its files, read again as they change, under the saved decisions."""

import glob
import threading
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from rps_tui import limits
from rps_tui.classroom import class_groups
from rps_tui.classroom.class_entries import Entry, Unread, entries_of, file_id, without_naming_notes
from rps_tui.classroom.class_file import NAME, ClassFile, Key
from rps_tui.classroom.class_identity import identify
from rps_tui.classroom.groups import ClassState, Group, GroupId, prior_with_room
from rps_tui.classroom.prior import ClassPrior
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import one_line
from rps_tui.inference.prior import Prior
from rps_tui.sheets.opening import NO_OPTIONS, FolderScanner, GameFile, ReadOptions, some_names


class ClassContents:
    """The groups in some files and folders. Nothing is read until `scan`.

    `scan` may run in a worker while another thread makes decisions. Each of them replaces `state`,
    which is immutable.
    """

    def __init__(
        self,
        paths: Iterable[Path],
        flags: Mapping[str, float],
        leave_out: Iterable[str] = (),
        options: ReadOptions = NO_OPTIONS,
        stdin: GameFile | None = None,
    ) -> None:
        self.paths, self.options = tuple(paths), options
        first = self.paths[0].parent if self.paths else Path()
        self.folder = next((path for path in self.paths if path.is_dir()), first)
        self.state = ClassState()
        self.files: tuple[GameFile, ...] = ()
        self.unread: tuple[Unread, ...] = ()  # Those that have not been corrected.
        self.warnings: tuple[str, ...] = ()  # One for each class file that is not used.
        self.scanned = False
        self._flags, self._stdin = dict(flags), stdin
        self._names_to_leave_out, self._leave_out = tuple(leave_out), frozenset[GroupId]()
        self._scanner, self._file = FolderScanner(self.paths), ClassFile(self.folder)
        self._found: list[Entry | Unread] = []
        self._found_pairs: list[class_groups.Pair] = []  # By place.
        self._entries: dict[GroupId, Entry] = {}
        self._pairs: list[class_groups.Pair] = []  # By id.
        self._seen: dict[GroupId, str] = {}  # Each game's opening, even if it has since gone.
        self._applied: Mapping[Key, Any] | None = None
        self._scanning, self._deciding = threading.RLock(), threading.RLock()

    # Reading

    def scan(self) -> None:
        """Read what has changed. Raises a UserError for a damaged class file, or past a limit."""
        with self._scanning:
            if self.paths:
                with self._deciding:
                    self._file.refresh()
            self.warnings = self._unused_class_files()
            found = self._read_files()
            if self._stdin is not None:
                found += (self._stdin,)
            found = tuple(map(without_naming_notes, found))
            if found != self.files:
                self._take(found)
            with self._deciding:
                if self._file.values != self._applied:
                    self._identify()
                    self._update()
                if not self.scanned:
                    self._leave_out = frozenset(map(self._named, self._names_to_leave_out))
                    self._update()
                self.scanned = True

    @property
    def problem(self) -> str | None:
        """Why the class file is NOT SAVED."""
        return self._file.problem

    def unsaved_lines(self) -> list[str]:
        """Try once more to save. Returns any decisions that are still in no file, to be printed."""
        with self._deciding:
            if self.problem:
                self._file.refresh()
            return self._file.unsaved_lines()

    @property
    def passed_over(self) -> tuple[Path, ...]:
        """The files in the class's folders that are not of a kind that holds games."""
        return self._scanner.passed_over

    def group(self, group_id: GroupId) -> Group:
        for group in self.state.groups:
            if group.id == group_id:
                return group
        raise UserError(f"that group is no longer in {one_line(group_id.file)}")

    def entry(self, group_id: GroupId) -> Entry:
        """A group as its file has it, for logging more rounds."""
        with self._deciding:
            return self._entries[self.group(group_id).id]

    def copies(self, group_id: GroupId) -> list[Group]:
        """Every record of this group's game, with the one that stands for it first."""
        group = self.group(group_id)
        first = group.copy_of or group
        return [first, *(g for g in self.state.groups if g.copy_of and g.copy_of.id == first.id)]

    def namesakes(self, name: str) -> list[Group]:
        """The groups that stand for the games of this name."""
        with self._deciding:
            wanted = one_line(name).casefold()
            return [g.copy_of or g for g in self.state.groups if wanted in self._names_of(g)]

    @property
    def countings(self) -> object:
        """A value that changes whenever a decision changes which games are counted."""
        settings = ("left_out", "copy_of", "not_a_copy")
        return self._leave_out, {
            k: v for k, v in self._file.values.items() if k.setting in settings
        }

    def run_flags(self) -> list[str]:
        """The flags, other than the prior's, that give a command this same class."""
        flags = [f"--{name}={value}" for name, value in asdict(self.options).items() if value]
        names = [group.name.casefold() for group in self.state.groups]
        for group in self.state.groups:
            if group.id in self._leave_out:
                unique = names.count(group.name.casefold()) == 1
                flags.append(f"--leave-out={group.name if unique else group.source}")
        return flags

    # The prior

    @property
    def class_prior(self) -> ClassPrior:
        lengths = [group.session.n for group in self.state.groups if group.counted]
        return ClassPrior(self._flags, self._file.values.get(Key("prior"), {}), lengths)

    @property
    def chosen_prior(self) -> dict[str, float]:
        return self.class_prior.chosen

    @property
    def median_length(self) -> int:
        return self.class_prior.median_length

    @property
    def longest_length(self) -> int:
        return self.class_prior.longest_length

    def prior_defaults(self, chosen: Mapping[str, float]) -> dict[str, float]:
        return self.class_prior.with_defaults(chosen)

    def prior(self, group_id: GroupId | None = None) -> Prior:
        """The class's prior. For a group that is not counted, kmax is raised if it must be."""
        prior = self.class_prior.prior()
        return prior_with_room(prior, self.group(group_id).session.n) if group_id else prior

    def snapshot(self) -> tuple[ClassState, Prior]:
        """The groups and their prior at one moment: the arguments of `analyse_class`."""
        with self._deciding:
            return self.state, self.prior()

    # Internals

    def _read_files(self) -> tuple[GameFile, ...]:
        """The class's files. A class of single files also has the sessions that were added to it,
        and those that go on from its sheets."""
        own = (*self.paths, *self._added_files())
        sheets = [p for p in self.paths if p.is_file() and p.suffix.lower() != ".json"]
        beside = [p for s in sheets for p in sorted(s.parent.glob(f"{glob.escape(s.stem)}*.json"))]
        beside = [path for path in beside if path not in own and path.parent not in own]
        self._scanner.paths = (*own, *beside)
        found = self._scanner.read(self.options_for)
        games = [game.outcomes for file in found if file.path not in beside for game in file.games]

        def goes_on(file: GameFile) -> bool:
            return len(games) > 1 and any(game.from_sheet in games for game in file.games)

        return tuple(file for file in found if file.path not in beside or goes_on(file))

    def _unused_class_files(self) -> tuple[str, ...]:
        others = [p for p in self.paths if any(p.glob(NAME)) and not p.samefile(self.folder)]
        why = "is not used: only the first folder's decisions count"
        return tuple(f"{disk.display_path(folder / NAME)} {why}" for folder in others)

    def _take(self, found: tuple[GameFile, ...]) -> None:
        """Take in files that have changed. The slow part holds up no decision."""
        items = [item for file in found for item in entries_of(file, self.folder)]
        entries = [item for item in items if isinstance(item, Entry)]
        limits.GROUPS.check(len(entries))
        pairs = class_groups.find_pairs(entries)
        with self._deciding:
            self.files, self._found, self._found_pairs = found, items, pairs
            self._identify()
            self._update()

    def _identify(self) -> None:
        """Give the games their ids, after the files or another app's decisions have changed."""
        entries, values = [e for e in self._found if isinstance(e, Entry)], self._file.values
        saved = {g: value for (setting, g), value in values.items() if g and setting == "opening"}
        passed_over = {group for group in saved if Key("copy_of", group) in values}
        ids = identify(entries, saved, self._seen, passed_over)
        self._entries = dict(zip(ids, entries, strict=True))
        self._seen |= {group: entry.opening for group, entry in self._entries.items()}
        at = {entry.place: group for group, entry in self._entries.items()}
        self._pairs = [(at[one], at[other]) for one, other in self._found_pairs if other in at]

    def _update(self) -> None:
        """Apply the decisions to the files."""
        values = self._applied = self._file.values
        self.unread = tuple(
            replace(item, left_out=bool(why))
            for item in self._found
            if isinstance(item, Unread)
            if (why := values.get(Key("dismissed", item.id))) != "corrected"
        )
        self.state = ClassState(
            class_groups.make_groups(self._entries, self._pairs, values, self._leave_out),
            tuple(unread.message for unread in self.unread if not unread.left_out),
            one_line(values.get(Key("title"), "")),
            one_line(values.get(Key("date"), "")),
            tuple(unread.message for unread in self.unread if unread.left_out),
        )

    def options_for(self, path: Path) -> ReadOptions:
        """The flags, over the reading that was chosen for this file."""
        chosen = self._file.values.get(Key("reading", file_id(path, self.folder)), {})
        return ReadOptions(
            self.options.lines or chosen.get("lines"), self.options.columns or chosen.get("columns")
        )

    def _path_ids(self) -> list[str]:
        return [file_id(path, self.folder).file for path in self.paths]

    def _added_files(self) -> list[Path]:
        """The sessions that were added to this class while it was made of single files."""
        return [
            path
            for (setting, group), value in self._file.values.items()
            if setting == "added_to" and group and set(value) <= set(self._path_ids())
            if (path := self.folder / Path(group.file).name).is_file()
        ]

    def _names_of(self, group: Group) -> set[str]:
        """Its name as shown, as renamed and as its file gives it."""
        renamed = self._file.values.get(Key("name", group.id), group.name)
        return {n.casefold() for n in (group.name, renamed, self._entries[group.id].given_name)}

    def _named(self, name: str) -> GroupId:
        """The group that --leave-out means: by its name or, where names clash, by its source."""
        groups, wanted = self.state.groups, one_line(name).casefold()
        found = [g for g in groups if g.source == name]
        found = found or [g for g in groups if wanted in self._names_of(g)]
        if not found:
            names = some_names([group.session for group in groups])
            raise UserError(f"--leave-out: no group is called {name!r}. The groups are: {names}")
        games = {(group.copy_of or group).id: group.copy_of or group for group in found}
        exact = [group for group in found if group.name.casefold() == wanted]
        if len(found) == 1 or (len(games) > 1 and len(exact) == 1):
            return (exact or found)[0].id
        if len(games) > 1:
            choices = " or ".join(repr(group.source) for group in games.values())
            raise UserError(f"--leave-out: {len(games)} groups are called {name!r}. Give {choices}")
        return next(iter(games))
