"""The class board's four views, drawn from the class and its latest results."""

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
from rps_tui.classroom.pictures import board, reckoning
from rps_tui.classroom.pictures.pooled import pooled
from rps_tui.classroom.pictures.raw import raw
from rps_tui.classroom.raw import RawPicture, raw_picture
from rps_tui.classroom.reckoning import claims
from rps_tui.classroom.records import Unread
from rps_tui.classroom.results import ClassResult, GameResult
from rps_tui.drawing.layout import Picture, fit_height, fit_width, left_and_right, wrapped
from rps_tui.errors import UserError
from rps_tui.game.session import one_line
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.board import notes
from rps_tui.ui.board.replay import Replay
from rps_tui.ui.board.table import BoardRow, GroupTable
from rps_tui.ui.board.watcher import ClassWatcher
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.key_tabs import KeyTabs
from rps_tui.ui.widgets.text_panel import TextPanel

GROUPS, POOLED, RECKONING, RAW = 1, 2, 3, 4
TABLES, NEED_POOLING = (GROUPS, RECKONING), (POOLED, RECKONING)
ORDERS: dict[str, Callable[[Group, GameResult | None], Any]] = {
    "file": lambda group, own: 0,
    "evidence": lambda group, own: -((own and own.model.log10_bayes_factor) or 0),
    "name": lambda group, own: wording.natural_order(group.name),
    "rounds": lambda group, own: -group.session.n,
}

_NOTE_ROWS = 4
_RECKONING_ROWS, _RECKONING_NOTE_ROWS = 4, 3


class BoardViews(Vertical):
    """Shows one view. Names and counts come straight from the class, and results may lag them."""

    app = getters.app(LessonApp)

    def __init__(self, watcher: ClassWatcher, replay: Replay) -> None:
        super().__init__()
        self.table = GroupTable()
        self.view, self.order = GROUPS, "file"
        self._watcher, self._replay = watcher, replay
        self._tabs = KeyTabs(
            {"1": "Groups", "2": "Pooled", "3": "Reckoning", "4": "Raw"}, "1", id="board-views"
        )
        self._origin, self._chart = TextPanel(id="origin"), Chart()
        self._headline, self._notes = TextPanel(classes="fit"), TextPanel(classes="fit")
        self._charted: object = None
        self._has_notes = False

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
        waiting = self._nothing_to_show(classroom) or self._waiting_for(classroom)
        self.table.display = not waiting and self.view in TABLES
        self._chart.display = not self.table.display
        headline = Text()
        if self.view == RECKONING:
            headline = self._draw_reckoning(classroom)
        elif self.view == GROUPS or not self.table.items:  # F3 and F4 take its cursor's group.
            headline = self._draw_groups(classroom)
        if waiting:
            self._charted, headline = None, Text()
            self._chart.show_words(waiting)
        elif self.view in (POOLED, RAW):
            headline = self._draw_pooled() if self.view == POOLED else self._draw_raw(classroom)
        self.app.lesson.pooled_shown |= not waiting and self.view in NEED_POOLING
        # Above and below a table the height is held, or its rows would jump.
        least = _RECKONING_ROWS if self.view == RECKONING and not waiting else 0
        self._headline.show(partial(_at_least, headline, least))
        self._has_notes = not waiting
        self.draw_notes()

    def draw_notes(self) -> None:
        classroom = self._watcher.classroom
        lines = self._lines_under(classroom) if classroom and self._has_notes else []
        least = _RECKONING_NOTE_ROWS if self.view == RECKONING else _NOTE_ROWS
        self._notes.show(partial(_rows, lines, least if self.table.display else 0))

    def _lines_under(self, classroom: Classroom) -> list[Text]:
        row, together = self.table.current, self._watcher.pooled
        free = Text(words.WHO_IS_FREE, "faint")
        if self.view == POOLED and together:
            marked = notes.about_pooled(together, self._watcher.has_caveat)
            nobody_is_free = together.pooled and together.pooled.caveats
            return marked if nobody_is_free else [free, *marked]
        if self.view == RAW or row is None:
            return [free]
        if isinstance(row, Unread):
            return notes.about_unread(row)
        if self.view == RECKONING:
            return self._both_answers(row)
        with suppress(UserError):  # A scan has just found it gone, and will redraw.
            return notes.about_group(classroom, row, *self._own(row)) + self._both_answers(row)
        return []

    def _both_answers(self, group: Group) -> list[Text]:
        """Return the class's answer for a group and its own, once the instructor has pooled."""
        together, lesson = self._watcher.pooled, self.app.lesson
        found = together.by_id.get(group.id) if together else None
        if not (found and found.pooled and lesson.pooled_shown) or lesson.verdict_hidden:
            return []
        of_class, own = words.both_answers(found.pooled, found.own.model)
        return [Text(of_class, "strong"), Text(own), Text(words.BELIEVE_THE_CLASS, "faint")]

    def _nothing_to_show(self, classroom: Classroom) -> list[str]:
        """Return the words to show in place of any view, if the class is unread or empty."""
        if error := self._watcher.error:
            cure = [f"Press F3 and mend {error.field}."] if error.field else []
            return [str(error), *cure]
        if not classroom.scanned:
            return ["Reading…"]
        if not (classroom.state.groups or (classroom.unread and self.view == GROUPS)):
            where = one_line(", ".join(str(path.absolute()) for path in classroom.paths))
            how = "Put files there, or press a to type a group in, p for phones, or ctrl+o."
            return [f"No groups yet in {where}", how]
        return []

    def _waiting_for(self, classroom: Classroom) -> list[str]:
        """Return the words to show in place of this view, if it cannot be shown yet."""
        together = self._watcher.pooled
        if self.view == GROUPS:
            return []
        if not any(group.counted for group in classroom.state.groups):
            return ["Every group is left out.", "In view 1, x puts one back."]
        if self.view == RAW:
            how = "Phones ask after e. For a paper group, press a or b in view 3."
            return [] if _raw(classroom) else ["No group has told of one free player.", how]
        if self.app.lesson.verdict_hidden:
            return ["This view would give the verdict away.", "v shows it."]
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
        def draw_row(row: BoardRow, widths: board.Widths) -> Text:
            if isinstance(row, Unread):
                return notes.unread_row(row)
            return board.group_row(row, *self._own(row), widths)

        rows: list[BoardRow] = [*classroom.unread, *self._ordered(classroom.state.groups)]
        self.table.show(rows, lambda widths: [board.groups_heading(widths)], draw_row)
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

    def _draw_reckoning(self, classroom: Classroom) -> Text:
        together = self._watcher.pooled
        pooled = {each.group.id: each.pooled for each in together.groups} if together else {}
        groups = self._ordered([group for group in classroom.state.groups if group.counted])
        said = {g.id: claims(g, pooled.get(g.id), g.shown_truth) for g in groups}

        def draw_row(row: BoardRow, widths: board.Widths) -> Text:
            assert isinstance(row, Group)
            return reckoning.row(row, said[row.id], widths)

        self.table.show(groups, partial(reckoning.heading, groups), draw_row)
        return reckoning.summary(groups, list(said.values())) if together else Text("Pooling…")

    def _draw_raw(self, classroom: Classroom) -> Text:
        picture = _raw(classroom)
        assert picture
        if self._charted != picture:
            self._charted = picture
            self._chart.show_next(partial(raw, picture))
        return Text(picture.headline(), "strong")


def _raw(classroom: Classroom) -> RawPicture | None:
    groups = (group for group in classroom.state.groups if group.counted)
    return raw_picture((group.session.outcomes, group.shown_truth) for group in groups)


def _at_least(text: Text, rows: int, width: int, height: int) -> Picture:
    picture = wrapped(text, width) if text else []
    return fit_height(picture, max(len(picture), rows))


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
