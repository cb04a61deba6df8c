"""What a class holds: the games in its files, with the saved decisions applied to them."""

import glob
import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from rps_tui import limits, wording
from rps_tui.classroom.decisions import (
    ADDED,
    ADDED_TO,
    COUNT,
    DATE,
    DISMISSED,
    LEFT_OUT,
    READING,
    SEPARATE,
    TITLE,
    AnyDecision,
    Decisions,
)
from rps_tui.classroom.grouping.assembly import make_groups
from rps_tui.classroom.grouping.copies import Copies
from rps_tui.classroom.grouping.games import Games
from rps_tui.classroom.groups import ClassState, Group, GroupId, prior_with_room
from rps_tui.classroom.prior import ClassPrior
from rps_tui.classroom.reading.likeness import likeness
from rps_tui.classroom.reading.listing import records_of, unread_of
from rps_tui.classroom.reading.records import Place, Record, Unread, relative_path
from rps_tui.classroom.storage.folders import ClassFiles
from rps_tui.errors import UserError
from rps_tui.game.session import name_key, one_line
from rps_tui.inference.prior import Prior
from rps_tui.sheets.opening import NO_OPTIONS, FolderScanner, GameFile, ReadOptions, some_names

FOR_THIS_RUN = datetime.max.replace(tzinfo=UTC)  # Later than any decision that is saved.


class ClassContents:
    """The groups in some files and folders. Nothing is read until `scan`.

    `scan` may run in a worker while another thread makes decisions. Both replace `state`, which
    never changes in place and depends only on the files and the decisions.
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
        folders = [path for path in self.paths if path.is_dir()]
        folders += [path.parent for path in self.paths if path not in folders]
        self.folder = folders[0] if folders else Path()
        self.state = ClassState()
        self.files: tuple[GameFile, ...] = ()
        self.unread: tuple[Unread, ...] = ()  # Those that have not been corrected.
        self.scanned = False
        self._flags, self._stdin = dict(flags), (stdin,) if stdin else ()
        self._names_to_leave_out, self._leave_out = tuple(leave_out), frozenset[AnyDecision]()
        self._scanner, self._class_files = FolderScanner(self.paths), ClassFiles(folders)
        self._records: list[Record] = []
        self._games, self._groups = Games((), Decisions()), dict[Record, Group]()
        self._applied: Decisions | None = None
        self._scanning, self._deciding = threading.RLock(), threading.RLock()

    # Reading

    def scan(self) -> None:
        """Read what has changed. Raises a UserError for a damaged class file, or past a limit."""
        with self._scanning:
            with self._deciding:
                self._class_files.refresh()
                decisions, leave_out = self._class_files.decisions, self._leave_out
            files = self._read_files() + self._stdin
            if files != self.files or decisions is not self._applied:
                records = records_of(files, self.folder)
                limits.GROUPS.check(len(records))
                games = Games(records, decisions, leave_out)  # Slow, so it is outside the lock.
                with self._deciding:
                    self.files, self._records = files, records
                    now = self._class_files.decisions, self._leave_out
                    self._update(games if now == (decisions, leave_out) else None)
            if self._names_to_leave_out and not self.scanned:
                with self._deciding:
                    self._leave_out = frozenset(
                        replace(decision, at=FOR_THIS_RUN)
                        for name in self._names_to_leave_out
                        for decision in self._copies(self._named(name)).leave_all_out()
                    )
                    self._update()
            self.scanned = True

    @property
    def problem(self) -> str | None:
        """Why a class file is NOT SAVED."""
        return self._class_files.problem

    def unsaved_lines(self) -> list[str]:
        """Try once more to save. Returns any decisions that are still in no file, to be printed."""
        with self._deciding:
            return self._class_files.unsaved_lines()

    @property
    def warnings(self) -> list[str]:
        """A message for each kind of thing that was saved but cannot be used."""
        warnings = []
        if self._priors_disagree():
            warnings.append("The folders' saved priors disagree, so the defaults are used")
        if absent := self._games.absent:
            what = "is about a game that is" if absent == 1 else "are about games that are"
            warnings.append(f"{wording.count(absent, 'saved decision')} {what} not here")
        return warnings

    @property
    def skipped(self) -> tuple[Path, ...]:
        """The files in the class's folders that are not of a kind that holds games."""
        return self._scanner.skipped

    def record(self, group_id: GroupId) -> Record:
        """Return a group as its file has it now, even if its row has moved."""
        records = self._games.records
        there = (r for r in records.values() if r.lasting_place == group_id.place)
        grown = (r for r in there if likeness(r.identity, group_id.identity))
        if found := records.get(group_id.identity) or next(grown, None):
            return found
        raise UserError(
            f"that group is no longer in {one_line(group_id.place.file) or 'the class'}"
        )

    def group(self, group_id: GroupId) -> Group:
        with self._deciding:
            return self._groups[self.record(group_id)]

    def phones_records(self) -> dict[str, Record]:
        """Return the records that phones made, by their games' ids. Of two with one, the later."""
        latest_last = sorted(self._records, key=lambda record: record.game.revision)
        return {
            record.identity.game_id: record for record in latest_last if record.identity.game_id
        }

    def copies(self, group_id: GroupId) -> list[Group]:
        """Return every record of this group's game, with the one that counts first."""
        with self._deciding:
            copies = self._copies(group_id)
            records = sorted(copies.records, key=lambda record: record is not copies.counted)
            return [self._groups[record] for record in records]

    def namesakes(self, name: str) -> list[Group]:
        """Return one group for each game that has this name, on the board or in its file."""
        with self._deciding:
            wanted = name_key(name)
            found = (
                group.copy_of or group
                for record, group in self._groups.items()
                if wanted in (name_key(group.name), name_key(record.name))
            )
            return list({group.id: group for group in found}.values())

    @property
    def countings(self) -> object:
        """A value that changes whenever a decision changes which games are counted."""
        settings, decisions = (LEFT_OUT, COUNT, SEPARATE, ADDED), self._class_files.decisions
        return self._leave_out, {each for each in decisions if each.setting in settings}

    def options_for(self, path: Path) -> ReadOptions:
        """Return how to read a file: as the flags say, or else as was chosen on the board."""
        place = Place(relative_path(path, self.folder))
        chosen = self._class_files.decisions.value(READING, place) or NO_OPTIONS
        return ReadOptions(
            self.options.lines or chosen.lines, self.options.columns or chosen.columns
        )

    def run_flags(self) -> list[str]:
        """Return the flags, other than the prior's, that give a command this same class."""
        flags = [f"--{name}={value}" for name, value in asdict(self.options).items() if value]
        with self._deciding:
            for record, group in self._groups.items():
                applied = self._games.copies_of[record].applied(LEFT_OUT, record)
                if applied and applied.decision.at == FOR_THIS_RUN and not group.copy_of:
                    unique = self.namesakes(group.name) == self.namesakes(record.name) == [group]
                    flags.append(f"--leave-out={group.name if unique else group.source}")
        return flags

    # The prior

    @property
    def class_prior(self) -> ClassPrior:
        lengths = [group.session.n for group in self.state.groups if group.counted]
        saved = () if self._priors_disagree() else self._class_files.priors.values()
        return ClassPrior(self._flags, next(iter(saved), {}), lengths)

    def prior(self, group_id: GroupId | None = None) -> Prior:
        """Return the class's prior. A group that is not counted may need a larger kmax."""
        prior = self.class_prior.prior()
        return prior_with_room(prior, self.group(group_id).session.n) if group_id else prior

    def snapshot(self) -> tuple[ClassState, Prior]:
        """Return the groups and their prior at one moment: the arguments of `analyse_class`."""
        with self._deciding:
            return self.state, self.prior()

    def _priors_disagree(self) -> bool:
        priors = list(self._class_files.priors.values())
        return any(prior != priors[0] for prior in priors)

    # Internals

    def _read_files(self) -> tuple[GameFile, ...]:
        """Read the class's files.

        A class that was opened as single files, not a folder, also gets the files that were added
        on its board, and the sessions that go on from its sheets.
        """
        own = (*self.paths, *self._added_files())
        beside = [p for p in self._sessions_by_sheets() if p not in own and p.parent not in own]
        self._scanner.paths = (*own, *beside)
        found = self._scanner.read(self.options_for)
        games = [game.outcomes for file in found if file.path not in beside for game in file.games]

        def goes_on(file: GameFile) -> bool:
            return len(games) > 1 and any(game.from_sheet in games for game in file.games)

        return tuple(file for file in found if file.path not in beside or goes_on(file))

    def _sessions_by_sheets(self) -> Iterator[Path]:
        """Yield the sessions that `l` may have made from a given sheet: form.json for form.csv."""
        for path in self.paths:
            if path.is_file() and path.suffix.lower() != ".json":
                yield from sorted(path.parent.glob(f"{glob.escape(path.stem)}*.json"))

    def _given_files(self) -> list[str]:
        return [relative_path(path, self.folder) for path in self.paths]

    def _added_files(self) -> list[Path]:
        """Return the files that were added on the board to this class of single files."""
        return [
            path
            for added in self._class_files.decisions.on(ADDED_TO)
            if added.value and set(added.value) <= set(self._given_files())
            if (path := self.folder / Path(added.about.file).name).is_file()
        ]

    def _copies(self, group_id: GroupId) -> Copies:
        return self._games.copies_of[self.record(group_id)]

    def _update(self, games: Games | None = None) -> None:
        """Apply the decisions to the files. `games` saves sorting them, if it is up to date."""
        decisions = self._applied = self._class_files.decisions
        self._games = games or Games(self._records, decisions, self._leave_out)
        groups = make_groups(self._records, self._games)
        self._groups = dict(zip(self._records, groups, strict=True))
        self.unread = tuple(
            replace(unread, left_out=bool(why))
            for unread in unread_of(self.files, self.folder)
            if (why := decisions.value(DISMISSED, unread.id)) != "corrected"
        )
        self.state = ClassState(
            groups,
            tuple(unread.message for unread in self.unread if not unread.left_out),
            one_line(decisions.value(TITLE, None) or ""),
            one_line(decisions.value(DATE, None) or ""),
            tuple(unread.message for unread in self.unread if unread.left_out),
        )

    def _named(self, name: str) -> GroupId:
        """Return the game that --leave-out means: by its source, or else by its name."""
        found = [group for group in self.state.groups if group.source == name]
        found = found or self.namesakes(name)
        found = [g for g in found if name_key(g.name) == name_key(name)] or found
        if not found:
            names = some_names([group.session for group in self.state.groups])
            raise UserError(f"--leave-out: no group is called {name!r}. The groups are: {names}")
        if len(found) > 1:
            choices = " or ".join(repr(group.source) for group in found)
            raise UserError(f"--leave-out: {len(found)} groups are called {name!r}. Give {choices}")
        return found[0].id
