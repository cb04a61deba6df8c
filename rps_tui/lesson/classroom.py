"""A class during a lesson: its files, and the instructor's decisions, each saved as it is made."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from rps_tui import limits
from rps_tui.analysis.groups import ClassState, Group, GroupId, prior_with_room
from rps_tui.errors import UserError
from rps_tui.game.session import DEALS, Session, Truth, one_line
from rps_tui.inference.prior import Prior, broken_rules
from rps_tui.lesson import class_groups
from rps_tui.lesson.class_entries import Entry, Unread, entries_of, file_id
from rps_tui.lesson.class_prior import ClassPrior
from rps_tui.storage.autosave import start_saving_at
from rps_tui.storage.class_file import ClassFile, Key
from rps_tui.storage.games import NO_OPTIONS, FolderScanner, GameFile, ReadOptions, some_names

NAME_LENGTH = limits.Limit(200, "characters for a name, title or date")

_PRIOR = Key("prior")


@dataclass(frozen=True)
class _UndoStep:
    description: str
    values: Mapping[Key, Any]  # What to decide in order to undo it.
    flags: Mapping[str, float] = field(default_factory=dict)  # The prior flags that it superseded.
    leave_out: frozenset[GroupId] = frozenset()  # The groups of --leave-out that it put back.


class Classroom:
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
        self.unread: tuple[Unread, ...] = ()  # Those that are neither corrected nor left out.
        self.scanned = False
        self._flags, self._stdin = dict(flags), stdin
        self._names_to_leave_out, self._leave_out = tuple(leave_out), frozenset[GroupId]()
        self._scanner, self._file = FolderScanner(self.paths), ClassFile(self.folder)
        self._entries: dict[GroupId, Entry] = {}
        self._unread: list[Unread] = []
        self._pairs: list[class_groups.Pair] = []
        self._undo: list[_UndoStep] = []
        self._applied: Mapping[Key, Any] | None = None
        self._scanning, self._deciding = threading.RLock(), threading.RLock()

    # Reading

    def scan(self) -> None:
        """Read what has changed. Raises a UserError for a damaged class file, or past a limit."""
        with self._scanning:
            if self.paths:
                with self._deciding:
                    self._file.refresh()
            self._scanner.paths = (*self.paths, *self._added_files())
            found = self._scanner.read(self._options_for)
            if self._stdin is not None:
                found += (self._stdin,)
            if found != self.files:
                self._take(found)
            with self._deciding:
                if self._file.values != self._applied:
                    self._update()
                if not self.scanned:
                    self._leave_out = frozenset(map(self._named, self._names_to_leave_out))
                    self._update()
                self.scanned = True

    @property
    def problem(self) -> str | None:
        """Why the class file is NOT SAVED."""
        return self._file.problem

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

    def namesake(self, name: str) -> Group | None:
        """The group that a new one of this name would replace."""
        with self._deciding:
            wanted = one_line(name).casefold()
            found = [g for g in self.state.groups if wanted in self._names_of(g)]
        return (found[-1].copy_of or found[-1]) if found else None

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
        return ClassPrior(self._flags, self._file.values.get(_PRIOR, {}), lengths)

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

    def set_prior(self, values: Mapping[str, float]) -> None:
        """Save the values that are not left to defaults. They supersede the flags."""
        for fault in broken_rules(values):
            raise fault
        with self._deciding:
            if values == self.chosen_prior:
                return
            steps = len(self._undo)
            continued = steps > 0 and _PRIOR in self._undo[-1].values
            flags, self._flags = self._flags, {}
            self._decide("the change of prior", {_PRIOR: dict(values) or None}, flags=flags)
            if continued:
                del self._undo[steps:]

    # Other decisions

    def set_heading(self, title: str, date: str) -> None:
        changes = {Key("title"): _text(title, "title"), Key("date"): _text(date, "date")}
        self._decide("the title and date", changes)

    def rename(self, group_id: GroupId, name: str) -> None:
        """An empty name brings back the one in the group's file."""
        group = self.group(group_id)
        changes = self._for_copies("name", group, _text(name, "name"))
        self._decide(f"renaming {group.name}", changes)

    def set_truth(self, group_id: GroupId, truth: Truth) -> None:
        """Save the cards and the round of the change. A part that is None is left to the file."""
        group = self.group(group_id)
        changes = self._for_copies("cards", group, truth.cards)
        changes |= self._for_copies("change", group, truth.change)
        self._decide(f"the truth of {group.name}", changes)

    def set_holder(self, group_id: GroupId, holder: str | None) -> None:
        """Save who held the free card: "A", "B", or None if nobody has told."""
        group, cards = self.group(group_id), DEALS["AB".index(holder)] if holder else None
        self._decide(f"the card holder of {group.name}", self._for_copies("cards", group, cards))

    def set_left_out(self, group_id: GroupId, left_out: bool) -> None:
        """Leave a group out or put it back. Its copies do not take its place."""
        group = self.group(group_id)
        changes = self._for_copies("left_out", group, left_out or None)
        if left_out and group.copy_of is not None:
            changes[Key("copy_of", group_id)] = group.copy_of.id
        description = f"{'leaving out' if left_out else 'putting back'} {group.name}"
        self._decide(description, changes, leave_out=self._leave_out & {group_id})

    def count_only(self, group_id: GroupId) -> None:
        """Count this copy of a game, and none of the others."""
        changes: dict[Key, Any] = {Key("left_out", group_id): None}
        for copy in self.copies(group_id):
            changes[Key("copy_of", copy.id)] = None if copy.id == group_id else group_id
        self._decide(f"counting {self.group(group_id).source}", changes)

    def count_separately(self, group_id: GroupId) -> None:
        """Count a supposed copy as a game of its own."""
        changes = {Key(setting, group_id): None for setting in ("copy_of", "left_out")}
        self._decide("counting both", changes | {Key("not_a_copy", group_id): True})

    def dismiss(self, unread: Unread) -> None:
        """Leave out a file or row that cannot be read, for as long as that is so."""
        self._decide(f"leaving out {unread.name}", _dismissal(unread))

    def choose_reading(self, unread: Unread, options: ReadOptions) -> None:
        """Settle how an ambiguous sheet is read. Its games come with the next scan."""
        chosen = {name: value for name, value in asdict(options).items() if value}
        self._decide(f"the reading of {unread.name}", {Key("reading", unread.id): chosen})

    def add(
        self,
        game: Session,
        replacing: GroupId | None = None,
        correcting: Unread | None = None,
    ) -> Group:
        """Save a game as a new session. Undoing this leaves it out, and keeps its file."""
        with self._scanning, self._deciding:
            limits.GROUPS.check(len(self.state.groups) + 1)
            counted = {group.id for group in self.state.groups if group.copy_of is None}
            new = file_id(_save_session(self.folder, game), self.folder)
            values = self._file.values
            # A file of this name may have come and gone, and left decisions behind.
            changes: dict[Key, Any] = {key: None for key in values if key.group == new}
            order = max((n for key, n in values.items() if key.setting == "added"), default=0)
            changes[Key("added", new)] = order + 1
            if self.folder not in self.paths:
                changes[Key("added_to", new)] = self._path_ids()
            undo = {Key("left_out", new): True} | dict.fromkeys([Key("added", new)])
            self._file.decide(changes | self._displacing(replacing, new, correcting))
            undo |= {key: values.get(key) for key in self._displacing(replacing, new, correcting)}
            self.scan()
            others = [g.id for g in self.copies(new) if g.id in counted]
            step: dict[Key, Any] = {**undo, Key("copy_of", new): others[0] if others else None}
            self._undo.append(_UndoStep(f"adding {game.name}", step))
            return self.group(new)

    def undo(self) -> str:
        """Take back the latest decision made here, and return its description."""
        with self._deciding:
            if not self._undo:
                raise UserError("there is no decision to undo")
            step = self._undo.pop()
            self._flags = {**self._flags, **step.flags}
            self._leave_out |= step.leave_out
            self._save(step.values)
            return step.description

    # Internals

    def _decide(
        self,
        description: str,
        changes: Mapping[Key, Any],
        flags: Mapping[str, float] | None = None,
        leave_out: frozenset[GroupId] = frozenset(),
    ) -> None:
        with self._deciding:
            before = {key: self._file.values.get(key) for key in changes}
            changed = {key: value for key, value in changes.items() if value != before[key]}
            if changed or flags or leave_out:
                values = {key: before[key] for key in changed}
                self._undo.append(_UndoStep(description, values, flags or {}, leave_out))
                self._leave_out -= leave_out
                self._save(changed)

    def _save(self, changes: Mapping[Key, Any]) -> None:
        if changes:
            self._file.decide(changes)
        self._update()

    def _for_copies(self, setting: str, group: Group, value: Any) -> dict[Key, Any]:
        """Set a value for a group, and clear any that it would inherit from its copies."""
        inherits = group.copy_of is None or setting in ("cards", "change")
        copies = self.copies(group.id) if inherits else []
        return {Key(setting, copy.id): None for copy in copies} | {Key(setting, group.id): value}

    def _displacing(
        self, old: GroupId | None, new: GroupId, corrected: Unread | None
    ) -> dict[Key, Any]:
        """The decisions by which a new group takes the place of an old one, or of a bad row."""
        changes = {} if old is None else {Key("copy_of", old): new}
        return changes | (_dismissal(corrected) if corrected else {})

    def _take(self, found: tuple[GameFile, ...]) -> None:
        """Take in files that have changed. The slow part holds up no decision."""
        items = [item for file in found for item in entries_of(file, self.folder)]
        entries = [item for item in items if isinstance(item, Entry)]
        limits.GROUPS.check(len(entries))
        pairs = class_groups.find_pairs(entries)
        with self._deciding:
            self.files, self._pairs = found, pairs
            self._entries = {entry.id: entry for entry in entries}
            self._unread = [item for item in items if isinstance(item, Unread)]
            self._update()

    def _update(self) -> None:
        """Apply the decisions to the files."""
        values = self._applied = self._file.values
        self.unread = tuple(u for u in self._unread if not _dismissal(u).items() <= values.items())
        entries = list(self._entries.values())
        self.state = ClassState(
            class_groups.make_groups(entries, self._pairs, values, self._leave_out),
            tuple(unread.message for unread in self.unread),
            one_line(values.get(Key("title"), "")),
            one_line(values.get(Key("date"), "")),
        )

    def _options_for(self, path: Path) -> ReadOptions:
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
        """Its name as shown, and as it is without a folder or a number to tell it apart."""
        plain = self._file.values.get(Key("name", group.id)) or self._entries[group.id].given_name
        return {group.name.casefold(), plain.casefold()}

    def _named(self, name: str) -> GroupId:
        """The group that --leave-out means: by its name or, where names clash, by its source."""
        groups, wanted = self.state.groups, one_line(name).casefold()
        found = [g for g in groups if g.source == name]
        found = found or [g for g in groups if wanted in self._names_of(g)]
        found = found or [g for g in groups if wanted == self._entries[g.id].given_name.casefold()]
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


def _dismissal(unread: Unread) -> dict[Key, Any]:
    """The decision that hides a bad row or file. It lapses if the row is typed differently."""
    return {Key("dismissed", unread.id): unread.row.text[:200] if unread.row else ""}


def _text(text: str, field: str) -> str | None:
    NAME_LENGTH.check(len(text), field)
    return one_line(text) or None


def _save_session(folder: Path, game: Session) -> Path:
    words: Sequence[str] = re.findall(r"\w+", game.name.lower().removeprefix("group"))
    game = replace(game, planned=max(game.n, 1))
    autosaver = start_saving_at(folder, game, "-".join(["group", *words])[:50])
    autosaver.close()
    assert autosaver.path is not None
    return folder / autosaver.path.name
