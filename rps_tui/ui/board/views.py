"""The class board's views, drawn from the class and its latest results."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical

from rps_tui import wording
from rps_tui.classroom.answers import answer as words
from rps_tui.classroom.answers.claims import Claims, group_claims
from rps_tui.classroom.answers.raw import RawPicture, raw_picture
from rps_tui.classroom.answers.results import GameResult
from rps_tui.classroom.answers.three_answers import closer_in_group
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.classroom.pictures import answers_table, board
from rps_tui.classroom.reading.records import Unread
from rps_tui.drawing.layout import Picture, fit_height, fit_width, left_and_right, wrapped
from rps_tui.errors import UserError
from rps_tui.game.session import one_line
from rps_tui.inference.exact import Posterior
from rps_tui.inference.pooled import PooledGroup
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.board import notes, pages
from rps_tui.ui.board.replay import Replay
from rps_tui.ui.board.table import BoardRow, GroupTable
from rps_tui.ui.board.watcher import ClassWatcher
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.key_tabs import KeyTabs
from rps_tui.ui.widgets.text_panel import TextPanel

GROUPS, HOW_MANY, CLOSER, RAW, WHEN = 1, 2, 3, 4, 5
ANSWERS = 6  # The table behind view 3. It has no tab of its own.
TABS = {"1": "Groups", "2": "How many", "3": "Closer", "4": "Wins", "5": "When"}
TABLES, NEED_POOLING = (GROUPS, ANSWERS), (HOW_MANY, CLOSER, ANSWERS, WHEN)
ORDERS: dict[str, Callable[[Group, GameResult | None], Any]] = {
    "file": lambda group, own: 0,
    "evidence": lambda group, own: -((own and own.model.log10_bayes_factor) or 0),
    "name": lambda group, own: wording.natural_order(group.name),
    "rounds": lambda group, own: -group.session.n,
}

_POOLING = "Pooling the games…"
_NOTE_ROWS = 4
# These rows are kept even while a sentence is short, so that what is under it does not jump.
_HEADLINE_ROWS = dict.fromkeys((HOW_MANY, CLOSER, ANSWERS), 3)


class BoardViews(Vertical):
    """Shows one view.

    Names and counts come straight from the class. Results come from the watcher, a moment later.
    """

    app = getters.app(LessonApp)

    def __init__(self, watcher: ClassWatcher, replay: Replay) -> None:
        super().__init__()
        self.table = GroupTable()
        self.view, self.order = GROUPS, "file"
        self.with_details: set[int] = set()  # The views in which `i` has been pressed.
        self._watcher, self._replay = watcher, replay
        self._tabs = KeyTabs(TABS, str(GROUPS), id="board-views")
        self._origin, self._chart = TextPanel(id="origin"), Chart()
        self._headline, self._notes = TextPanel(classes="fit"), TextPanel(classes="fit")
        self._page: pages.Page | None = None  # The one whose picture the chart has.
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
        self._tabs.activate(str(CLOSER if self.view == ANSWERS else self.view))
        self._origin.show(partial(_origin, classroom))
        groups = self._ordered([group for group in classroom.state.groups if group.counted])
        raw = _raw(groups) if self.view == RAW else None
        waiting = self._nothing_to_show(classroom) or self._waiting_for(groups, raw)
        self.table.display = not waiting and self.view in TABLES
        self._chart.display = not self.table.display
        headline = self._draw_table(classroom, groups)
        if waiting:
            self._page, headline = None, []
            self._chart.show_words(waiting)
        elif self.view not in TABLES:
            headline = self._draw_page(pages.raw_page(raw) if raw else self._answer_page(groups))
        if not waiting and self.view in NEED_POOLING and not self.app.lesson.verdict_hidden:
            self.app.lesson.pooled_shown = True
        least = 0 if waiting else _HEADLINE_ROWS.get(self.view, 0)
        self._headline.show(partial(_at_least, headline, least))
        self._has_notes = not waiting
        self.draw_notes()

    def _draw_table(self, classroom: Classroom, counted: Sequence[Group]) -> list[Text]:
        """Fill the table if this view needs it, and return the table's headline."""
        if self.view == ANSWERS:
            return self._draw_answers(counted)
        if self.view == GROUPS or not self.table.items:  # F3 and F4 use the cursor's group.
            return [self._draw_groups(classroom)]
        return []

    def draw_notes(self) -> None:
        classroom = self._watcher.classroom
        lines = self._lines_under(classroom) if classroom and self._has_notes else []
        self._notes.show(partial(_rows, lines, _NOTE_ROWS if self.table.display else 0))

    def _lines_under(self, classroom: Classroom) -> list[Text]:
        row, together = self.table.current, self._watcher.pooled
        if self.view == HOW_MANY and together:
            return notes.about_pooled(together, self._watcher.has_caveat)
        if self.view == RAW:
            return [Text(words.WHO_IS_FREE, "faint")]
        if self.view not in TABLES or row is None:
            return []
        if isinstance(row, Unread):
            return notes.about_unread(row)
        if self.view == ANSWERS:
            found = self._pooled_for(row)
            said = [Text(words.group_interval(found[0]))] if found else []
            closer = closer_in_group(self._claims([row])[0])
            return [*self._both_answers(row)[:1], *said, Text(closer)]
        with suppress(UserError):  # A scan has just found it gone, and will redraw.
            return notes.about_group(classroom, row, *self._own(row)) + self._both_answers(row)
        return []

    def _pooled_for(self, group: Group) -> tuple[PooledGroup, Posterior] | None:
        """Return the class's answer for a group and its own, once the instructor has pooled."""
        together, lesson = self._watcher.pooled, self.app.lesson
        found = together.by_id.get(group.id) if together else None
        if not (found and found.pooled and lesson.pooled_shown) or lesson.verdict_hidden:
            return None
        return found.pooled, found.own.model

    def _both_answers(self, group: Group) -> list[Text]:
        if not (found := self._pooled_for(group)):
            return []
        of_class, own = words.both_answers(*found)
        return [Text(of_class, "strong"), Text(own), Text(words.BELIEVE_THE_CLASS, "faint")]

    def _nothing_to_show(self, classroom: Classroom) -> list[str]:
        """Return the words to show in place of any view, if the class is unread or empty."""
        if error := self._watcher.error:
            what_to_do = [f"Press F3 and correct {error.field}."] if error.field else []
            return [str(error), *what_to_do]
        if not classroom.scanned:
            return ["Reading…"]
        if not (classroom.state.groups or (classroom.unread and self.view == GROUPS)):
            where = one_line(", ".join(str(path.absolute()) for path in classroom.paths))
            how = "Put files there, or press a to type a group in, p for phones, or ctrl+o."
            return [f"No groups yet in {where}", how]
        return []

    def _waiting_for(self, counted: Sequence[Group], raw: RawPicture | None) -> list[str]:
        """Return the words to show in place of this view, if it cannot be shown yet."""
        if self.view == GROUPS:
            return []
        if not counted:
            return ["Every group is left out.", "In view 1, x puts one back."]
        if self.view == RAW:
            how = "Groups tell after the reveal. For a group on paper, press 3, Tab, and a or b."
            return [] if raw else ["No group has told who was the free player.", how]
        # These two need no model, so that answers can be typed while the verdicts are hidden.
        if self.view == ANSWERS or (self.view == CLOSER and not any(g.revealed for g in counted)):
            return []
        if self.app.lesson.verdict_hidden:
            return ["This view would give the verdict away.", "Press v to show it."]
        together = self._watcher.pooled
        if together and together.why_not_pooled:
            return [wording.sentence(together.why_not_pooled)]
        return [] if together else [_POOLING]

    def _own(self, group: Group) -> tuple[GameResult | None, bool]:
        """Return a group's own result (None if hidden or not ready), and if it has a caveat."""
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

    def _claims(self, groups: Sequence[Group]) -> list[Claims]:
        """Return what is said of these groups now, with the model's latest answer unless hidden."""
        together = None if self.app.lesson.verdict_hidden else self._watcher.pooled
        found = together.by_id if together else {}
        return [
            group_claims(group, found[group.id].pooled if group.id in found else None, "board")
            for group in groups
        ]

    def _answer_page(self, groups: Sequence[Group]) -> pages.Page:
        """Return view 2, 3 or 5."""
        claims, details = self._claims(groups), self.view in self.with_details
        if self.view == CLOSER:
            return pages.closer_page(groups, claims, details)
        together, named = self._watcher.pooled, self.app.lesson.secret_shown
        assert together
        if self.view == WHEN:
            return pages.when_page(together, claims)
        return pages.how_many_page(together, claims, self._replay, details, named)

    def _draw_page(self, page: pages.Page) -> list[Text]:
        if not page.has_same_picture(self._page):
            if self._page and self._page.picture.func is not page.picture.func:
                self._chart.clear()  # Or another view's picture would stand under this question.
            self._page = page
            self._chart.show_next(page.picture)
        return page.headline()

    def _draw_answers(self, groups: Sequence[Group]) -> list[Text]:
        claims = self._claims(groups)
        by_id = {group.id: said for group, said in zip(groups, claims, strict=True)}

        def draw_row(row: BoardRow, widths: board.Widths) -> Text:
            assert isinstance(row, Group)
            return answers_table.row(by_id[row.id], row.shown_truth.cards, widths)

        self.table.show(groups, answers_table.heading, draw_row)
        return pages.closer_page(groups, claims, details=False).headline()


def _raw(groups: Sequence[Group]) -> RawPicture | None:
    return raw_picture((group.session.outcomes, group.shown_truth) for group in groups)


def _at_least(lines: Sequence[Text], rows: int, width: int, height: int) -> Picture:
    picture = [row for line in lines for row in wrapped(line, width)]
    return fit_height(picture, max(len(picture), rows))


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
    """Wrap the lines into a few rows. If they do not all fit, the first line is cut short."""
    first, *others = [wrapped(line, width) for line in lines] or [[]]
    rest = [row for rows in others for row in rows]
    rows = first[: max(_NOTE_ROWS - len(rest), 1)] + rest
    return fit_height(rows, min(max(len(rows), least), _NOTE_ROWS))
