"""The instructor's decisions about a class, each saved as it is made, and their undoing."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

from rps_tui import limits, wording
from rps_tui.classroom.class_entries import Unread, file_id
from rps_tui.classroom.class_file import Key
from rps_tui.classroom.contents import ClassContents
from rps_tui.classroom.groups import Group, GroupId
from rps_tui.errors import UserError
from rps_tui.files import disk, sessions
from rps_tui.game.session import DEALS, Session, Truth, one_line
from rps_tui.inference.prior import broken_rules
from rps_tui.sheets.opening import ReadOptions

NAME_LENGTH = limits.Limit(200, "characters for a name, title or date")

_PRIOR = Key("prior")


@dataclass(frozen=True)
class _UndoStep:
    description: str
    values: Mapping[Key, Any]  # What to decide in order to undo it.
    flags: Mapping[str, float] = field(default_factory=dict)  # The prior flags that it superseded.
    leave_out: frozenset[GroupId] = frozenset()  # The groups of --leave-out that it put back.


@dataclass(frozen=True)
class NewGroup:
    """A game to add, and what it takes the place of."""

    game: Session
    replacing: GroupId | None = None
    correcting: Unread | None = None


class Classroom(ClassContents):
    """A class that can be decided about. A failure to save is left in `problem`."""

    @cached_property
    def _undo(self) -> list[_UndoStep]:
        return []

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

    def next_counting(self, group_id: GroupId) -> tuple[str, Callable[[], None]] | None:
        """The next way to count a game that has copies: its description, and the decision.

        The ways go round: the other copy, then both, then as at first.
        """
        group, (first, *others) = self.group(group_id), self.copies(group_id)
        values = self._file.values
        if others:
            other = group if group.copy_of else others[0]
            chosen = values.get(Key("copy_of", other.id)) == first.id
            if chosen and (len(others) == 1 or other is not group):
                return "counts both", partial(self.count_separately, other.id)
            which = "this" if other is group else "that"
            return f"counts {which} one instead", partial(self.count_only, other.id)
        alike = {g for pair in self._pairs if group_id in pair for g in pair}
        if not any(values.get(Key("not_a_copy", g)) for g in alike):
            return None
        changes = {Key(setting, g): None for g in alike for setting in ("not_a_copy", "copy_of")}
        return "counts it and its copy once", partial(self._decide, "counting once", changes)

    def dismiss(self, unread: Unread, why: Literal["left out", "corrected"] | None) -> None:
        """Set aside a file or row for as long as it cannot be read. None puts it back."""
        description = f"{'leaving out' if why else 'putting back'} {unread.name}"
        self._decide(description, {Key("dismissed", unread.id): why})

    def choose_reading(self, unread: Unread, options: ReadOptions) -> None:
        """Settle how an ambiguous sheet is read. Its games come with the next scan."""
        chosen = {name: value for name, value in asdict(options).items() if value}
        self._decide(f"the reading of {unread.name}", {Key("reading", unread.id): chosen})

    def add(self, *new: NewGroup) -> list[Group]:
        """Save games as new sessions, all or none. Undoing leaves them out, and keeps the files."""
        with self._scanning, self._deciding:
            limits.GROUPS.check(len(self.state.groups) + len(new))
            paths = _save_sessions(self.folder, [each.game for each in new])
            before, counted = self._file.values, {g.id for g in self.state.groups if not g.copy_of}
            places = [file_id(path, self.folder) for path in paths]
            if self.folder not in self.paths:
                self._save({Key("added_to", place): self._path_ids() for place in places})
            self.scan()
            at = {entry.place: group for group, entry in self._entries.items()}
            ids = [at.get(place, place) for place in places]
            # The same game may have come and gone, and left decisions behind.
            old_keys = (key for key in before if key.group in ids and key.setting != "added_to")
            changes: dict[Key, Any] = dict.fromkeys(old_keys)
            changes |= {key: None for key, value in before.items() if value in ids}
            last = max((n for key, n in before.items() if key.setting == "added"), default=0)
            displaced: dict[Key, Any] = {}
            for order, (group, each) in enumerate(zip(ids, new, strict=True), last + 1):
                changes[Key("added", group)] = order
                for old in self.copies(each.replacing) if each.replacing else ():
                    displaced[Key("copy_of", old.id)] = group
                if each.correcting:
                    displaced[Key("dismissed", each.correcting.id)] = "corrected"
            self._save(changes | displaced)

            undo = {key: before.get(key) for key in displaced}
            for group in ids:
                undo[Key("left_out", group)] = True
                older = (copy.id for copy in self.copies(group) if copy.id in counted)
                undo[Key("copy_of", group)] = next(older, None)
            what = new[0].game.name if len(new) == 1 else wording.count(len(new), "group")
            self._undo.append(_UndoStep(f"adding {what}", undo))
            return [self.group(group) for group in ids]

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
        """Save decisions, with the opening rounds of each game that they mention."""
        if changes:
            mentioned = [*(key.group for key in changes), *changes.values()]
            games = [g for g in mentioned if isinstance(g, GroupId) and g in self._entries]
            openings = {Key("opening", group): self._entries[group].opening for group in games}
            self._file.decide({**changes, **openings})
            self._identify()  # Saving also takes in another app's decisions.
        self._update()

    def _for_copies(self, setting: str, group: Group, value: Any) -> dict[Key, Any]:
        """Set a value for a group, and clear any that it would inherit from its copies."""
        inherits = group.copy_of is None or setting in ("cards", "change")
        copies = self.copies(group.id) if inherits else []
        return {Key(setting, copy.id): None for copy in copies} | {Key(setting, group.id): value}


def _text(text: str, field: str) -> str | None:
    NAME_LENGTH.check(len(text), field)
    return one_line(text) or None


def _save_sessions(folder: Path, games: list[Session]) -> list[Path]:
    """Write each game to a new file that is named after it. On a failure, none is left."""
    paths: list[Path] = []
    with disk.naming_errors(folder.absolute()):
        try:
            for game in games:
                words = re.findall(r"\w+", game.name.lower().removeprefix("group"))
                path = next(disk.unused_paths(folder, "-".join(["group", *words])[:50], ".json"))
                data = sessions.dumps(replace(game, planned=max(game.n, 1)))
                disk.write_whole(path, [data], replace=False)
                paths.append(path)
        except OSError:
            for path in paths:
                path.unlink()
            raise
    return paths
