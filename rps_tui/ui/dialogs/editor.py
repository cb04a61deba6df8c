"""The dialog for correcting, inserting and deleting earlier rounds."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from rps_tui import limits, wording
from rps_tui.drawing.layout import Picture, side_by_side, wrapped
from rps_tui.game.history import Draft
from rps_tui.game.outcomes import MISSED, OUTCOMES
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.views.scoreboard import in_tens

_MOVES = {"left": -1, "right": 1, "up": -10, "down": 10, "pageup": -100, "pagedown": 100}
_MOVES |= {"home": -limits.ROUNDS.most, "end": limits.ROUNDS.most}


class Editor(Dialog[bool]):
    """Changes a Draft, and dismisses with whether to keep it. Only Escape says no."""

    BINDINGS = [
        Binding("enter", "dismiss(True)", "Keep"),
        *(Binding(key, f"move({by})", show=False) for key, by in _MOVES.items()),
        *(Binding(letter.lower(), f"overwrite('{letter}')", letter) for letter in OUTCOMES),
        Binding("minus,question_mark", f"overwrite('{MISSED}')", "Missed"),
        Binding("i,insert", "insert", "Insert"),
        Binding("delete,backspace", "delete", "Delete"),
        Binding("u", "put_back", show=False),
    ]

    def __init__(self, draft: Draft, heading: str = "Edit earlier rounds") -> None:
        super().__init__(heading)
        self._draft = draft
        self._grid = TextPanel(self._paint, classes="fit")

    def compose_body(self) -> ComposeResult:
        yield self._grid

    def result_if_interrupted(self) -> bool:
        return True

    def action_cancel(self) -> None:
        self.dismiss(False)

    def action_move(self, by: int) -> None:
        self._draft.move(by)
        self._grid.show(self._paint)

    def action_overwrite(self, letter: str) -> None:
        self._draft.overwrite(letter)
        self._grid.show(self._paint)

    def action_insert(self) -> None:
        self._draft.insert(MISSED)
        self._grid.show(self._paint)

    def action_delete(self) -> None:
        self._draft.delete()
        self._grid.show(self._paint)

    def action_put_back(self) -> None:
        self._draft.put_back()
        self._grid.show(self._paint)

    def _paint(self, width: int, height: int) -> Picture:
        draft, rows = self._draft, min(max(self.size.height - 4, 3), 12)
        grid = in_tens(draft.outcomes, rows, " " if width >= 60 else "", draft.cursor)
        left = len(grid[0]) + 1
        lines = ["Arrows move.", "a, x, b or - corrects this round.", "i inserts a round here."]
        if lost := draft.lost:
            undone = wording.count(len(lost.outcomes), "round")
            lines.append(f"u puts back the {undone} undone after round {lost.after}.")
        title = Text(f"Round {draft.cursor + 1} of {len(draft.outcomes)}", "strong")
        keys = [row for line in lines for row in wrapped(line, width - left - 2)]
        return side_by_side((grid, left), ([title, *keys], width - left - 2))
