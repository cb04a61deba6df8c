"""Makes the instructor's decisions about a class. Each is saved at once, and can be undone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from rps_tui import limits, wording
from rps_tui.classroom.contents import FOR_THIS_RUN, ClassContents
from rps_tui.classroom.decisions import (
    ADDED,
    ADDED_TO,
    CARDS,
    CHANGE,
    COUNT,
    DATE,
    DISMISSED,
    GUESS,
    LEFT_OUT,
    NAME,
    PREDICTION,
    PRIOR,
    READING,
    REVEALED,
    SEPARATE,
    TITLE,
    AnyDecision,
    Dismissal,
    Setting,
    Value,
)
from rps_tui.classroom.grouping.copies import decide
from rps_tui.classroom.groups import Group, GroupId
from rps_tui.classroom.reading.likeness import Identity
from rps_tui.classroom.reading.records import Place, Record, Unread, relative_path
from rps_tui.classroom.storage import new_files
from rps_tui.errors import UserError
from rps_tui.game.session import DEALS, Change, Session, Truth, one_line
from rps_tui.inference.prior import broken_rules
from rps_tui.sheets.opening import ReadOptions
from rps_tui.sheets.phone_lines import PhoneLine

NAME_LENGTH = limits.Limit(200, "characters for a name, title or date")

_CHANGE_OF_PRIOR = "the change of prior"


@dataclass(frozen=True)
class NewGroup:
    """A game to add, and what it takes the place of."""

    game: Session
    replacing: GroupId | None = None
    correcting: Unread | None = None


class Classroom(ClassContents):
    """A class, with a method for each decision. If one cannot be saved, `problem` says why."""

    @cached_property
    def _undo(self) -> list[tuple[str, Callable[[], None]]]:
        """For each decision so far, its description and a function that undoes it."""
        return []

    # The class

    def set_prior(self, values: Mapping[str, float]) -> None:
        """Save chosen values, such as {"d1": 30}, in every folder. They replace any flags."""
        for fault in broken_rules(values):
            raise fault
        with self._deciding:
            before = {self.folder: {}, **self._class_files.priors}
            if not self._flags and values == self.class_prior.chosen:
                return
            # Several edits of the prior in a row are undone as one.
            if not self._undo or self._undo[-1][0] != _CHANGE_OF_PRIOR:
                self._undo.append(
                    (_CHANGE_OF_PRIOR, partial(self._save_priors, before, self._flags))
                )
            self._save_priors(dict.fromkeys(before, values), {})

    def set_heading(self, title: str, date: str) -> None:
        changes = [
            TITLE.decide(None, _text(title, "title")),
            DATE.decide(None, _text(date, "date")),
        ]
        self._decide("the title and date", changes)

    def reveal(self) -> None:
        """Let the guesses and truths of all the games that are there be shown."""
        with self._deciding:
            # Each phone gets a decision of its own, since one that has just joined inherits none.
            records = [r for r, g in self._groups.items() if r.identity.game_id or not g.copy_of]
            self._decide("the reveal", [decide(REVEALED, record, True) for record in records])

    # One game

    def rename(self, group_id: GroupId, name: str) -> None:
        """Give a game a name. An empty one brings back the name in its file."""
        self._decide_about(group_id, "renaming", NAME, _text(name, "name"))

    def set_truth(self, group_id: GroupId, truth: Truth) -> None:
        """Save the cards and the round of the change. For None, the group's own answer is used."""
        with self._deciding:
            group = self.group(group_id)
            about = group.id.identity
            cards, change = CARDS.decide(about, truth.cards), CHANGE.decide(about, truth.change)
            self._decide(f"the truth of {group.name}", [cards, change])

    def set_holder(self, group_id: GroupId, holder: str | None) -> None:
        """Save who held the free card: "A", "B", or None to use the group's own answer."""
        cards = DEALS["AB".index(holder)] if holder else None
        self._decide_about(group_id, "the free player of", CARDS, cards)

    def set_change(self, group_id: GroupId, change: Change | None) -> None:
        self._decide_about(group_id, "the true round of", CHANGE, change)

    def set_prediction(self, group_id: GroupId, prediction: Change | None) -> None:
        self._decide_about(group_id, "the prediction of", PREDICTION, prediction)

    def set_guess(self, group_id: GroupId, guess: Change | None) -> None:
        self._decide_about(group_id, "the guess of", GUESS, guess)

    def set_left_out(self, group_id: GroupId, left_out: bool) -> None:
        """Leave a record out, or put it back, even against --leave-out.

        The same happens to each copy that the decision reaches: see `Applied.reaches`.
        """
        doing = "leaving out" if left_out else "putting back"
        with self._deciding:
            history = self._copies(group_id).history(LEFT_OUT)
            by_flag = self._leave_out & {applied.decision for applied in history}
            if by_flag and not left_out:
                self._set_leave_out(self._leave_out - by_flag)
                again = partial(self._set_leave_out, self._leave_out | by_flag)
                self._undo.append((f"{doing} {self.group(group_id).name}", again))
            self._decide_about(group_id, doing, LEFT_OUT, left_out or None)

    def toggle_left_out(self, group_id: GroupId) -> str:
        """Leave a group out, or put it back, and return a message that says what now counts."""
        with self._deciding:
            self.set_left_out(group_id, not self.group(group_id).left_out)
            return _what_counts(self.group(group_id), self.copies(group_id))

    def next_counting(self, group_id: GroupId) -> tuple[str, Callable[[], None]] | None:
        """Return what `k` does next for a game with copies, in words and as a function.

        Pressed three times, it counts the other copy, then both, and then one as at first.
        """
        with self._deciding:
            games, record = self._games, self.record(group_id)
            copies = games.copies_of[record]
            others = [copy for copy in copies.kept if copy is not copies.counted]
            if not others:
                return self._counting_once([record, *games.resembling(record)])
        other = record if record in others else others[0]
        if copies.chosen and (len(others) == 1 or other is not record):
            both = [SEPARATE.decide(each.identity, True) for each in (copies.counted, other)]
            changes = [*both, COUNT.decide(copies.counted.identity, None)]
            return "counts both", partial(self._decide, "counting both", changes)
        only = partial(
            self._decide, f"counting {other.source}", [COUNT.decide(other.identity, True)]
        )
        return f"counts {'this' if other is record else 'that'} one instead", only

    def _counting_once(self, alike: Iterable[Record]) -> tuple[str, Callable[[], None]] | None:
        apart = [record for record in alike if self._games.is_separate(record)]
        changes = [SEPARATE.decide(record.identity, None) for record in apart]
        if len(apart) < 2:
            return None
        return "counts it and its copy once", partial(self._decide, "counting once", changes)

    # Files

    def dismiss(self, unread: Unread, why: Dismissal | None) -> None:
        """Stop warning of a file or row that cannot be read. None puts it back."""
        description = f"{'leaving out' if why else 'putting back'} {unread.name}"
        self._decide(description, [DISMISSED.decide(unread.id, why)])

    def choose_reading(self, unread: Unread, options: ReadOptions) -> None:
        """Settle how an ambiguous sheet is read. Its games come with the next scan."""
        self._decide(f"the reading of {unread.name}", [READING.decide(unread.id, options)])

    def add(self, *new: NewGroup) -> list[Group]:
        """Save games as new sessions, all or none. Undoing leaves their files in place."""
        with self._scanning, self._deciding:
            limits.GROUPS.check(len(self.state.groups) + len(new))
            changes: list[AnyDecision] = []
            for each in new:
                if each.replacing:
                    changes += self._copies(each.replacing).leave_all_out()
                if each.correcting:
                    changes.append(DISMISSED.decide(each.correcting.id, "corrected"))
            counted = self._counted_places()
            paths = new_files.save_sessions(self.folder, [each.game for each in new])
            places = self._take_in(paths)
            at = {record.place: record for record in self._records}
            records = [at[place] for place in places]
            undo = [*self._opposite(changes), *self._not_counting(records, counted)]
            for record in records:
                changes.append(decide(ADDED, record, True))
                if self._games.copies_of[record].chosen:
                    changes.append(decide(COUNT, record, None))
            self._save(changes)
            self._undo.append((_adding(records), partial(self._save, undo)))
            return [self._groups[record] for record in records]

    def add_lines(self, lines: Sequence[PhoneLine]) -> None:
        """Save phones' lines in a new file. Undoing leaves out the games that were new."""
        with self._scanning, self._deciding:
            new_ids = {line.id for line in lines} - self.phones_records().keys()
            limits.GROUPS.check(len(self.state.groups) + len(new_ids))
            counted = self._counted_places()
            self._take_in(new_files.save_lines(self.folder, lines))
            if new := [r for r in self._records if r.lines and r.identity.game_id in new_ids]:
                undo = self._not_counting(new, counted)
                self._undo.append((_adding(new), partial(self._save, undo)))

    def undo(self) -> str:
        """Take back the latest decision made here, and return its description."""
        with self._deciding:
            if not self._undo:
                raise UserError("there is no decision to undo")
            description, decide_the_opposite = self._undo.pop()
            decide_the_opposite()
            return description

    # Internals

    def _take_in(self, paths: list[Path]) -> list[Place]:
        """Make new files part of the class, and return their places."""
        places = [Place(relative_path(path, self.folder)) for path in paths]
        if self.folder not in self.paths:
            self._save([ADDED_TO.decide(place, self._given_files()) for place in places])
        self.scan()
        return places

    def _counted_places(self) -> set[Place]:
        return {group.id.place for group in self.state.groups if group.counted}

    def _not_counting(self, new: list[Record], counted_before: set[Place]) -> list[AnyDecision]:
        """Return the decisions that undo an addition: count the old copy, or leave the game out."""
        undo: list[AnyDecision] = []
        for record in new:
            copies = self._games.copies_of[record].records
            old = next((copy for copy in copies if copy.lasting_place in counted_before), None)
            undo.append(decide(COUNT, old, True) if old else decide(LEFT_OUT, record, True))
        return undo

    def _decide_about(
        self, group_id: GroupId, doing: str, setting: Setting[Identity, Value], value: Value | None
    ) -> None:
        with self._deciding:
            decision = decide(setting, self.record(group_id), value)
            self._decide(f"{doing} {self.group(group_id).name}", [decision])

    def _decide(self, description: str, changes: Iterable[AnyDecision]) -> None:
        with self._deciding:
            if changed := list(filter(self._changes, changes)):
                self._undo.append((description, partial(self._save, self._opposite(changed))))
                self._save(changed)

    def _changes(self, new: AnyDecision) -> bool:
        """Say whether saving a decision could make a difference to any record."""
        record = self._games.records.get(new.about)
        if record is None:
            return new.value != self._class_files.decisions.value(new.setting, new.about)
        if new.setting in (COUNT, SEPARATE):  # Only offered where they change what counts.
            return True
        copies = self._games.copies_of[record]
        if new.setting is CARDS:  # Their value depends on which copy's A is meant.
            return new.value != self._groups[record].entered.cards
        return any(copies.value(new.setting, copy) != new.value for copy in copies.records)

    def _opposite(self, changes: list[AnyDecision]) -> list[AnyDecision]:
        """Return what to decide so that these changes are undone, and nobody else's.

        That is to take each one back, and then to repeat the decisions that it may have overruled.
        """
        earlier = (old for new in changes for old in self._earlier(new) if old.at != FOR_THIS_RUN)
        return [*(replace(new, value=None) for new in changes), *earlier]

    def _earlier(self, new: AnyDecision) -> list[AnyDecision]:
        """Return the decisions so far on the same setting of the same game, file or class."""
        if record := self._games.records.get(new.about):
            return [each.decision for each in self._games.copies_of[record].history(new.setting)]
        old = self._class_files.decisions.get(new.setting, new.about)
        return [old] if old else []

    def _save(self, decisions: Sequence[AnyDecision]) -> None:
        self._class_files.save(decisions)
        self._update()

    def _save_priors(
        self, priors: Mapping[Path, Mapping[str, float]], flags: Mapping[str, float]
    ) -> None:
        self._flags = dict(flags)
        for folder, values in priors.items():
            self._class_files.save([PRIOR.decide(None, dict(values) or None)], folder)
        self._update()

    def _set_leave_out(self, decisions: frozenset[AnyDecision]) -> None:
        self._leave_out = decisions
        self._update()


def _adding(records: list[Record]) -> str:
    what = records[0].name if len(records) == 1 else wording.count(len(records), "group")
    return f"adding {what} (still in the folder, but not counted)"


def _what_counts(group: Group, copies: list[Group]) -> str:
    """Say how a game stands, now that one of its `copies` has been left out or put back."""
    others = [copy for copy in copies if copy is not group]
    if group.counted:
        return f"{group.name} counts again."
    if counted := next((copy for copy in others if copy.counted), None):
        state = "left out" if group.left_out else "back, as a copy"
        return f"{group.name} is {state}. The game counts as {counted.name} in {counted.source}."
    if len(others) == 1:
        return f"{group.name} is left out, and so is its copy in {others[0].source}."
    return f"{group.name} is left out{f', and so are its {len(others)} copies' if others else ''}."


def _text(text: str, field: str) -> str | None:
    NAME_LENGTH.check(len(text), field)
    return one_line(text) or None
