"""The game that the observer is logging. Every change is saved before it returns."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from rps_tui.files.autosave import Autosaver, start_saving_at
from rps_tui.game.history import History
from rps_tui.game.session import Session, Undone
from rps_tui.sheets.opening import NO_OPTIONS


class GameLog:
    def __init__(self, session: Session, autosaver: Autosaver) -> None:
        self.autosaver = autosaver
        self.options = NO_OPTIONS  # For a game from a score sheet: how that was read...
        self.notes: tuple[str, ...] = ()  # ...and what the reader assumed.
        self.changed = False
        self._history = History(session)
        self._reload()  # A phone may have gone on since this session was read.

    @property
    def session(self) -> Session:
        return self._history.session

    @property
    def lost_run(self) -> Undone | None:
        return self._history.lost_run()

    def log(self, letters: str) -> None:
        self._history.log(letters)
        self._save()

    def edit(self, outcomes: str, deleted: Iterable[Undone] = ()) -> bool:
        """Replace the outcomes. Returns whether they differ, as do `undo` and `redo`."""
        return self._save_if(self._history.edit(outcomes, deleted))

    def offer_edit(self, outcomes: str) -> bool:
        return self._history.offer_edit(outcomes)

    def undo(self) -> bool:
        return self._save_if(self._history.undo())

    def redo(self) -> bool:
        return self._save_if(self._history.redo())

    def amend(self, **fields: Any) -> None:
        """Change fields other than the outcomes."""
        before, self._history.session = self.session, replace(self.session, **fields)
        self._save_if(self.session != before)

    def move_to(self, place: Path) -> None:
        """Save in another folder or file from now on."""
        autosaver = start_saving_at(place, self.session)
        self.autosaver.close()
        self.autosaver = autosaver

    def synchronise(self) -> None:
        """Try a failed save again, and take in the rounds that a phone has added."""
        if self.autosaver.problem:
            self._save()
        else:
            self._reload()

    def _save_if(self, changed: bool) -> bool:
        if changed:
            self._save()
        return changed

    def _save(self) -> None:
        self.changed = True
        self.autosaver.save(self.session)
        self._reload()

    def _reload(self) -> None:
        if session := self.autosaver.reload():
            self._history = History(session)
