"""The class board's three views, drawn from the class and its latest results."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical

from rps_tui import wording
from rps_tui.classroom import answer as words
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.classroom.pictures import board
from rps_tui.classroom.pictures.pooled import pooled
from rps_tui.classroom.records import Unread
from rps_tui.classroom.results import ClassResult, GameResult
from rps_tui.drawing.layout import Picture, fit_height, fit_width, left_and_right, wrapped
from rps_tui.errors import UserError
from rps_tui.game.session import one_line
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.board import notes
from rps_tui.ui.board.replay import Replay
from rps_tui.ui.board.table import GroupTable, Row
from rps_tui.ui.board.watcher import ClassWatcher
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.key_tabs import KeyTabs
from rps_tui.ui.widgets.text_panel import TextPanel

GROUPS, POOLED, FREE_CARD = 1, 2, 3
ORDERS: dict[str, Callable[[Group, GameResult | None], Any]] = {
    "file": lambda group, own: 0,
    "evidence": lambda group, own: -((own and own.model.log10_bayes_factor) or 0),
    "name": lambda group, own: wording.natural_order(group.name),
    "rounds": lambda group, own: -group.session.n,
}

_NOTE_ROWS = 3
_POOLED_FIGURES = "These figures are pooled: they use the whole class, so they differ from view 1."


class BoardViews(Vertical):
    """Shows one view. Names and counts come straight from the class, and results may lag them."""

    app = getters.app(LessonApp)

    def __init__(self, watcher: ClassWatcher, replay: Replay) -> None:
        super().__init__()
        self.table = GroupTable()
        self.view, self.order = GROUPS, "file"
        self._watcher, self._replay = watcher, replay
        self._tabs = KeyTabs(
            {"1": "Groups", "2": "Pooled", "3": "Free card"}, "1", id="board-views"
        )
        self._origin, self._chart = TextPanel(id="origin"), Chart()
        self._headline, self._notes = TextPanel(classes="fit"), TextPanel(classes="fit")
        self._charted: object = None

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(self._tabs, self._origin)
        yield from (self._headline, self.table, self._chart, self._notes)

    def on_mount(self) -> None:
        self.watch(self.app, "chart_style", self.draw, init=False)
        self.watch(self.table, "cursor", self.draw_notes, init=False)

    def draw(self) -> None:
        classroom = self._watcher.classroom
        if classroom is None:
            return
        self._tabs.activate(str(self.view))
        self._origin.show(partial(_origin, classroom))
        waiting = self._waiting_for(classroom)
        self.table.display = not waiting and self.view != POOLED
        self._chart.display = not self.table.display
        if self.view != POOLED:
            headline = (self._draw_free_card if self.view == FREE_CARD else self._draw_groups)(
                classroom
            )
        elif not self.table.items:  # It is hidden, but F3 and F4 take the group under its cursor.
            self._draw_groups(classroom)
        if waiting:
            self._charted, headline = None, Text()
            self._chart.show_words(waiting)
        elif self.view == POOLED:
            self.app.lesson.pooled_shown = True
            headline = self._draw_pooled()
        self._headline.show_text(headline)
        self.draw_notes()

    def draw_notes(self) -> None:
        classroom, row, together = self._watcher.classroom, self.table.current, self._watcher.pooled
        lines, free = [], Text(words.WHO_IS_FREE, "faint")
        if classroom is None or self._waiting_for(classroom):
            pass
        elif self.view == POOLED and together:
            lines = [free, *notes.about_pooled(together, self._watcher.has_caveat)]
        elif isinstance(row, Unread):
            lines = notes.about_unread(row)
        elif row and self.view == GROUPS:
            with suppress(UserError):  # A scan has just found it gone, and will redraw.
                lines = notes.about_group(classroom, row, *self._own(row))
        elif row and together and (found := together.by_id.get(row.id)) and found.pooled:
            story = words.group_story(found.pooled, self.app.lesson.secret_shown)
            lines = [Text(f"{row.name}: {story}"), free]
            if not self.app.lesson.secret_shown:
                free.append(" n names the moves.")
        # Under a table the height is fixed, or its rows would jump as the cursor moves.
        self._notes.show(partial(_rows, lines, _NOTE_ROWS if self.table.display else 0))

    def _waiting_for(self, classroom: Classroom) -> list[str]:
        """The words to show in place of the view, if it cannot be shown."""
        error, together = self._watcher.error, self._watcher.pooled
        if error:
            cure = [f"Press F3 and mend {error.field}."] if error.field else []
            return [str(error), *cure]
        if not classroom.scanned:
            return ["Reading…"]
        if not (classroom.state.groups or (classroom.unread and self.view == GROUPS)):
            where = one_line(", ".join(str(path.absolute()) for path in classroom.paths))
            how = "Put files there, or press a to type a group in, p for phones, or ctrl+o."
            return [f"No groups yet in {where}", how]
        if self.view == GROUPS:
            return []
        if self.app.lesson.verdict_hidden:
            return ["This view would give the verdict away.", "v shows it."]
        if not any(group.counted for group in classroom.state.groups):
            return ["Every group is left out.", "In view 1, x puts one back."]
        if together and together.why_not_pooled:
            return [wording.sentence(together.why_not_pooled)]
        return ["Pooling…"] if together is None and self.view == POOLED else []

    def _own(self, group: Group) -> tuple[GameResult | None, bool]:
        """A group's own result, unless it is hidden or still to come, and if it has a caveat."""
        fitted = self._watcher.fitted
        found = fitted.by_id.get(group.id) if fitted else None
        if found is None or self.app.lesson.verdict_hidden:
            return None, False
        return found.own, self._watcher.has_caveat.get(found.own, False)

    def _ordered(self, groups: Sequence[Group]) -> list[Group]:
        return sorted(groups, key=lambda group: ORDERS[self.order](group, self._own(group)[0]))

    def _draw_groups(self, classroom: Classroom) -> Text:
        def draw_row(row: Row, columns: board.Columns) -> Text:
            if isinstance(row, Unread):
                return notes.unread_row(row)
            return board.group_row(row, *self._own(row), columns)

        rows: list[Row] = [*classroom.unread, *self._ordered(classroom.state.groups)]
        self.table.show(rows, board.groups_heading, draw_row)
        if self.app.lesson.verdict_hidden:
            return Text("The verdicts are hidden. v shows them.", "strong")
        return Text(self._watcher.fitted.summary() if self._watcher.fitted else "…", "strong")

    def _draw_pooled(self) -> Text:
        together, replay = self._watcher.pooled, self._replay
        assert together and together.pooled
        answer, named = replay.pooled or together.pooled, self.app.lesson.secret_shown
        if self._charted != (answer, named, replay.shown):
            self._charted = answer, named, replay.shown
            view = partial(pooled, answer, named=named, hint="n names the moves")
            self._chart.show_next(partial(view, climb=replay.climb, groups=len(replay.groups)))
        if replay.pooled and replay.under_way:
            last = fit_width(replay.groups[replay.shown - 1].group.name, 24).plain.rstrip()
            paused = " (paused)" if replay.paused else ""
            return Text(f"{replay.shown} of {len(replay.groups)} groups, up to {last}{paused}")
        return Text(_all_together(together))

    def _draw_free_card(self, classroom: Classroom) -> Text:
        together, named = self._watcher.pooled, self.app.lesson.secret_shown
        found = {g.group.id: g.pooled for g in together.groups if g.pooled} if together else {}

        def holder(group: Group) -> str | None:
            return group.shown_truth.free_player

        def draw_row(row: Row, columns: board.Columns) -> Text:
            assert isinstance(row, Group)
            return board.holder_row(row.name, found.get(row.id), holder(row), named, columns)

        groups = self._ordered([group for group in classroom.state.groups if group.counted])
        self.table.show(groups, board.holders_heading, draw_row)
        score = words.score((found[g.id].p_a_free, holder(g)) for g in groups if g.id in found)
        ask = "Who held the free card? Ask each group, and press a or b."
        return Text.assemble((score or ask, "strong"), "\n", _POOLED_FIGURES)


def _all_together(result: ClassResult) -> str:
    left_out = sum(group.left_out and not group.copy_of for group in result.state.groups)
    groups = wording.count(len(result.counted), "group")
    return f"{groups} together, with {left_out} left out" if left_out else f"All {groups} together"


def _origin(classroom: Classroom, width: int, height: int) -> Picture:
    text = f"Prior: {classroom.class_prior.origin()}"
    if len(text) >= width:
        text = fit_width(
            f"Prior: {classroom.class_prior.origin(brief=True)}", width - 1
        ).plain.rstrip()
    return [
        left_and_right("", Text(text, "strong" if classroom.class_prior.chosen else "faint"), width)
    ]


def _rows(lines: Sequence[Text], least: int, width: int, height: int) -> Picture:
    """The lines wrapped into a few rows. The first gives way to the others."""
    first, *others = [wrapped(line, width) for line in lines] or [[]]
    rest = [row for rows in others for row in rows]
    rows = first[: max(_NOTE_ROWS - len(rest), 1)] + rest
    return fit_height(rows, min(max(len(rows), least), _NOTE_ROWS))
