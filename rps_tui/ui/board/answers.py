"""Typing a group's answers into the table behind view 3."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from textual.geometry import Offset

from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.classroom.pictures.answers_table import WHO_WAS_FREE, typing_column
from rps_tui.game.session import PLANNED, Change, Session, Truth
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.board.cell import CellDialog, Typed
from rps_tui.ui.board.table import GroupTable
from rps_tui.ui.dialogs.dialog import NoticeDialog

RoundAnswer = Literal["prediction", "guess", "truth"]

_NAMES = {
    "prediction": "prediction",
    "guess": "guess",
    "truth": "true round",
    "holder": "free player",
}


@dataclass(frozen=True)
class AnswerTyping:
    """Saves what is typed for the group under the cursor, which only an arrow key moves."""

    app: LessonApp
    classroom: Classroom
    table: GroupTable
    after_decision: Callable[[], None]

    def set_holder(self, group: Group, holder: str | None) -> None:
        self.classroom.set_holder(group.id, holder)
        self.after_decision()
        self._say_if_replaced(group, "holder", holder)

    async def ask_for_round(self, group: Group, answer: RoundAnswer) -> None:
        game, table, classroom = group.session, self.table, self.classroom
        shown, last_round, decide = {
            # A prediction is made before play, so it may name a round that has not been played.
            "prediction": (game.prediction, max(game.n, PLANNED), classroom.set_prediction),
            "guess": (game.guess if group.revealed else None, game.n - 1, classroom.set_guess),
            "truth": (group.shown_truth.change, game.n - 1, classroom.set_change),
        }[answer]

        async def save(typed: Typed) -> None:
            if typed.change != shown:
                decide(group.id, typed.change)
                self.after_decision()
                self._say_if_replaced(group, answer, typed.change)
            if typed.go_on and table.cursor + 1 < len(table.items):
                table.cursor += 1
                assert isinstance(table.current, Group)
                await self.ask_for_round(table.current, answer)
            elif typed.go_on:
                # Somebody who is reading from paper may type on. Without a dialog, the letters of
                # "none" would be taken as the board's keys, and its e would begin the reveal.
                about = f"{group.name} is the last group. All that you typed is saved."
                await self.app.ask(NoticeDialog("No more groups", about))

        def place() -> Offset:
            return table.place_of(typing_column(table.widths, answer))

        question = f"Type the {_NAMES[answer]}: a round, or none."
        if handed_in := self._handed_in(group, answer):
            question += f" It replaces the one from {_source(handed_in)}."
        await self.app.ask(CellDialog(question, shown, last_round, place), save)

    def _say_if_replaced(self, group: Group, answer: str, typed: Change | str | None) -> None:
        """Say that an answer which the group handed in no longer counts."""
        if typed is None or not (handed_in := self._handed_in(group, answer)):
            return
        old = _answer_in(handed_in, answer)
        may_be_shown = group.revealed or answer == "prediction"
        if old != typed or not may_be_shown:  # Silence would give a hidden answer away.
            was = f", which was {old}" if may_be_shown else ""
            replaced = f"this replaces the {_NAMES[answer]} from {_source(handed_in)}{was}"
            self.app.say(f"{group.name}: {replaced}. u undoes it.", "bad")

    def _handed_in(self, group: Group, answer: str) -> Session | None:
        """Return a copy of the group's game in which the group itself gave this answer."""
        copies = group, *self.classroom.copies(group.id)
        games = (self.classroom.record(copy.id).game for copy in copies)
        return next((game for game in games if _answer_in(game, answer) is not None), None)


def _source(game: Session) -> str:
    return "its phone" if game.game_id else "its file"


def _answer_in(game: Session, answer: str) -> Change | str | None:
    truth = game.truth or Truth()
    answers = {
        "prediction": game.prediction,
        "guess": game.guess,
        "truth": truth.change,
        "holder": WHO_WAS_FREE.get(truth.cards or ""),
    }
    return answers[answer]
