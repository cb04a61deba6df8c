"""The dialog in which the instructor settles what a phone sent after its turn had ended."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from rps_tui import wording
from rps_tui.classroom.groups import Group
from rps_tui.drawing.layout import Picture, letters, side_by_side, wrapped
from rps_tui.errors import UserError
from rps_tui.files import disk, phone_games, sessions
from rps_tui.game import late_changes
from rps_tui.game.history import Draft
from rps_tui.game.late_changes import Question, Step
from rps_tui.game.pasted_lines import TYPED_LINE
from rps_tui.game.session import Session
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.dialogs.editor import Editor
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.views.scoreboard import in_tens

Answer = Literal["apply", "edit", "drop"]

_CHANGES_LISTED = 4
_LETTERS_LISTED = 20
_UNSURE = (
    "Near the end of the pasted line, a skipped or extra round can look like a wrong one. "
    "Check this game with the group. Enter takes it, e corrects it, and d drops the changes."
)


async def ask_about_late_changes(app: LessonApp, group: Group, then: Callable[[], None]) -> None:
    """Show a group's oldest late changes, and save the answer. Then call `then`."""
    path, question = group.path, None
    if path and group.session.received:
        with disk.naming_errors(path):
            question = late_changes.first_question(sessions.loads(disk.read(path)))
    if path is None or question is None:
        raise UserError(f"{group.name} has no late changes")
    await _Settling(app, group.name, path, question, then).ask()


class _Settling:
    """One question, from the dialog through the editor to the file."""

    def __init__(
        self, app: LessonApp, name: str, path: Path, question: Question, then: Callable[[], None]
    ) -> None:
        self._app, self._name, self._path = app, name, path
        self._question, self._then = question, then

    async def ask(self) -> None:
        await self._app.ask(LateChangesDialog(self._name, self._question), self._answer)

    async def _answer(self, answer: Answer) -> None:
        if answer == "apply":
            self._save("Applied", partial(late_changes.applied, asked=self._question))
        elif answer == "drop":
            self._save("Dropped", partial(late_changes.dropped, asked=self._question))
        else:
            draft = Draft(self._question.result)
            draft.move(self._question.changes[0].place - draft.cursor)
            editor = Editor(draft, f"Edit the result for {self._name}")
            await self._app.ask(editor, partial(self._edited, draft))

    def _edited(self, draft: Draft, keep: bool) -> None:
        if keep:
            edit = partial(late_changes.edited, asked=self._question, outcomes=draft.outcomes)
            self._save("Edited", edit)
        else:
            self._app.say("Nothing was changed. m shows the late changes again.")

    def _save(self, done: str, change: Callable[[Session], Session]) -> None:
        with disk.naming_errors(self._path):
            session = phone_games.update(self._path, change)
        more = " It has more late changes: press m again." if session.late_turns else ""
        self._app.say(f"{done}. {self._name} has {wording.count(session.n, 'round')}.{more}")
        self._then()


class LateChangesDialog(Dialog[Answer]):
    """Shows the changes beside the game that would result."""

    BINDINGS = [
        Binding("enter", "dismiss('apply')", "Apply"),
        Binding("e", "dismiss('edit')", "Edit"),
        Binding("d", "dismiss('drop')", "Drop"),
    ]

    def __init__(self, name: str, question: Question) -> None:
        super().__init__(f"Late changes for {name}")
        self._question = question

    def compose_body(self) -> ComposeResult:
        yield TextPanel(self._paint, classes="fit")

    def _paint(self, width: int, height: int) -> Picture:
        question, rows = self._question, min(max(self.size.height - 6, 3), 12)
        new = [i for i, (_, is_new) in enumerate(question.marked_result) if is_new]
        around = min(question.changes[0].place, len(question.result))
        grid = in_tens(question.result, rows, " " if width >= 60 else "", around, marked=new)
        left = len(grid[0]) + 1
        words = [row for line in _in_words(question) for row in wrapped(line, width - left - 2)]
        title = Text("The game would be:", "strong")
        return side_by_side(([title, *grid], left), (words, width - left - 2))


def _in_words(question: Question) -> list[Text]:
    changes = list(_sentences(question.changes))
    if len(changes) > _CHANGES_LISTED:
        rest = len(changes) - _CHANGES_LISTED + 1
        changes[_CHANGES_LISTED - 1 :] = [Text(f"Make {rest} more changes.")]
    before, after = len(question.outcomes), wording.count(len(question.result), "round")
    why, advice = "A phone sent these changes late:", "If the game has them already, press d."
    if question.turn.phone == TYPED_LINE:
        why = "The pasted line differs from the game. To follow the line:"
        advice = "Press Enter if the pasted line is right, or d if it is wrong."
    elif question.turn.pasted:
        why = "A phone differs from the pasted line. To follow the phone:"
        advice = (
            "Press Enter to make all these changes, d to make none, or e to correct the result."
        )
    length = f"That gives {after}. Now there are {before:,}."
    if before == len(question.result):
        length = f"The game keeps its {after}."
    return [
        Text(why),
        *(Text.assemble("• ", change) for change in changes),
        Text(),
        Text(length, "strong"),
        Text(_UNSURE, "bad") if question.is_near_end_of_line else Text(advice),
    ]


def _sentences(changes: list[Step]) -> Iterator[Text]:
    """Yield a sentence for each run of new rounds, and for each round corrected or deleted."""
    for (place, is_new), run in groupby(changes, lambda step: (step.place, not step.old)):
        steps = list(run)
        if is_new:
            new = "".join(step.new for step in steps)
            where = f"after round {place:,}" if place else "at the start"
            end = "…" if len(new) > _LETTERS_LISTED else "."
            lead = f"Add {wording.count(len(new), 'round')} {where}: "
            yield Text.assemble(lead, letters(new[:_LETTERS_LISTED]), end)
        elif (step := steps[0]).new:
            lead = f"Change round {place + 1:,} from "
            yield Text.assemble(lead, letters(step.old), " to ", letters(step.new), ".")
        else:
            yield Text.assemble(f"Delete round {place + 1:,}, ", letters(step.old), ".")
