"""Logging rounds, with undo and redo."""

from collections.abc import Iterable
from dataclasses import replace

from rps_tui import limits
from rps_tui.game.session import Session, Undone


class History:
    """A session and its changes. Undo takes back one round, or a whole edit or paste.

    Rounds that are taken back go into the session, and so into its file: a held key can undo
    half a game. Edits are remembered only while the app runs.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self._edits: list[tuple[str, str]] = []  # The outcomes before and after.
        self._undone_edits: list[tuple[str, str]] = []

    def log(self, letters: str) -> None:
        if len(letters) > 1:
            self.edit(self.session.outcomes + letters)
        else:
            self.session = replace(self.session, outcomes=self.session.outcomes + letters)
            self._undone_edits.clear()

    def edit(self, outcomes: str, deleted: Iterable[Undone] = ()) -> bool:
        before = self.session.outcomes
        if outcomes != before:
            undone = (*self.session.undone, *deleted)
            self.session = replace(self.session, outcomes=outcomes, undone=undone)
            self._edits.append((before, outcomes))
            self._undone_edits.clear()
        return outcomes != before

    def offer_edit(self, outcomes: str) -> bool:
        """Leave the session as it is, but let `redo` make this edit."""
        if outcomes != self.session.outcomes:
            self._undone_edits.append((self.session.outcomes, outcomes))
        return outcomes != self.session.outcomes

    def undo(self) -> bool:
        now = self.session.outcomes
        if self._edits and self._edits[-1][1] == now:
            self._undone_edits.append(self._edits.pop())
            self._go_to(self._undone_edits[-1][0])
        else:
            self._go_to(now[:-1])
        return self.session.outcomes != now

    def redo(self) -> bool:
        now, undone = self.session.outcomes, self.session.undone
        if self._undone_edits and self._undone_edits[-1][0] == now:
            self._edits.append(self._undone_edits.pop())
            self._go_to(self._edits[-1][1])
        elif undone and undone[-1].after == len(now):
            self._go_to(now + undone[-1].outcomes[0])
        return self.session.outcomes != now

    def lost_run(self) -> Undone | None:
        """Return the longest run of undone rounds, which the editor offers to put back."""
        lost = reversed(self.session.lost_runs)
        return max(lost, key=lambda run: len(run.outcomes), default=None)

    def _go_to(self, outcomes: str) -> None:
        """Set the outcomes, moving rounds between their end and the latest undone run."""
        now, runs = self.session.outcomes, list(self.session.undone)
        ahead = runs.pop().outcomes if runs and runs[-1].after == len(now) else ""
        whole = now + ahead
        rest = (
            Undone(len(outcomes), whole[len(outcomes) :])
            if whole.startswith(outcomes)
            else Undone(len(now), ahead)
        )
        undone = (*runs, rest) if rest.outcomes else tuple(runs)
        self.session = replace(self.session, outcomes=outcomes, undone=undone)


class Draft:
    """Outcomes being edited at a cursor, with a record of the rounds that were deleted."""

    def __init__(self, outcomes: str, lost: Undone | None = None) -> None:
        self.outcomes, self.cursor = outcomes, max(len(outcomes) - 1, 0)
        self.lost = lost  # A run that was undone earlier, and can be put back.
        self.deleted: list[Undone] = []

    def move(self, by: int) -> None:
        self.cursor = min(max(self.cursor + by, 0), len(self.outcomes))

    def overwrite(self, letter: str) -> None:
        self._splice(letter, 1)
        self.move(1)

    def insert(self, letters: str) -> None:
        self._splice(letters, 0)

    def delete(self) -> None:
        letter = self.outcomes[self.cursor : self.cursor + 1]
        if not letter:
            return
        run = letter
        if self.deleted and self.deleted[-1].after == self.cursor:
            run = self.deleted.pop().outcomes + letter
        elif self.deleted and self.deleted[-1].after == self.cursor + 1:
            run = letter + self.deleted.pop().outcomes
        self._splice("", 1)
        self.deleted.append(Undone(self.cursor, run))

    def put_back(self) -> None:
        if lost := self.lost:
            self.move(lost.after - self.cursor)
            self.lost = None
            self.insert(lost.outcomes)

    def _splice(self, new: str, removed: int) -> None:
        outcomes = self.outcomes[: self.cursor] + new + self.outcomes[self.cursor + removed :]
        limits.ROUNDS.check(len(outcomes))
        growth, self.outcomes = len(outcomes) - len(self.outcomes), outcomes

        def moved(run: Undone) -> Undone:
            return replace(run, after=run.after + growth) if self.cursor < run.after else run

        self.lost = self.lost and moved(self.lost)
        self.deleted = [moved(run) for run in self.deleted]
