"""Logging rounds, with undo and redo."""

from dataclasses import replace

from rps_tui.game.session import Session, Undone


class History:
    """Undo takes back an edit or a paste whole, and otherwise one round.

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

    def edit(self, outcomes: str) -> None:
        before = self.session.outcomes
        if outcomes != before:
            self.session = replace(self.session, outcomes=outcomes)
            self._edits.append((before, outcomes))
            self._undone_edits.clear()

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
        """The longest run of undone rounds that is not back in its place."""
        now = self.session.outcomes
        lost = (r for r in reversed(self.session.undone) if not now.startswith(r.outcomes, r.after))
        return max(lost, key=lambda run: len(run.outcomes), default=None)

    def _go_to(self, outcomes: str) -> None:
        """Rounds cut from the end join the latest undone run, and rounds put back leave it."""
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
