"""Typing or pasting groups into the class, and replacing those of the same name."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from rich.cells import cell_len
from rich.highlighter import Highlighter
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from rps_tui import limits, wording
from rps_tui.classroom.adding import add_games, read_typed, to_replace
from rps_tui.classroom.classroom import NAME_LENGTH, Classroom
from rps_tui.classroom.groups import Group
from rps_tui.classroom.reading.records import Unread
from rps_tui.drawing.layout import Picture, fit_width, side_by_side, wrapped
from rps_tui.errors import UserError
from rps_tui.files.disk import strip_controls
from rps_tui.game.session import one_line
from rps_tui.sheets.opening import NO_OPTIONS, AmbiguousSheet, GameFile, ReadOptions
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.dialogs.form import FormDialog
from rps_tui.ui.lesson.pasting import ROUND_KEYS
from rps_tui.ui.widgets.fields import TextField
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.views.scoreboard import in_tens

PASTED = limits.Limit(200_000, "characters here. Save them as a file in the class's folder")

_ABOUT = "Type or paste a, x or b for each round, and - for a missed one."
_LEFT = "These rounds were left here. Type to replace them, or press End to go on."
_TO_ONE_ROW = str.maketrans("\n\t", "¶»")  # A field has one row, and a paste may be a table.
_FROM_ONE_ROW = str.maketrans("¶»", "\n\t")
_NAMED_LINE = re.compile(r"[^\n]*[^axb?\s,;-][^\n]*[:\t,;]", re.IGNORECASE)
_WHOLE_LINE = re.compile(r":.*#.*\bid=", re.IGNORECASE)  # From a phone's page.
_STRAY = re.compile(r"\([^)]*\)|[^axb?\s,;-]", re.IGNORECASE)
_ANSWERS = re.compile(r"\b(?:guess|free|change) ?= ?\w*", re.IGNORECASE)
_PREVIEW_ROWS = 10
_DRAFT = "Typed, but not added to the board:"


@dataclass(frozen=True)
class Adding:
    """The steps of adding groups. Until its games are saved, text is in `lesson.unsaved_text`."""

    app: LessonApp
    classroom: Classroom
    show: Callable[[Group], None]  # Called once groups have been added, with the first.

    async def type(self) -> None:
        left = self.app.lesson.unsaved_text.get(_DRAFT, "")
        await self._open(AddDialog(self.classroom, _DRAFT, left, _LEFT if left else _ABOUT))

    async def paste(self, text: str) -> None:
        lesson = self.app.lesson
        if left := lesson.unsaved_text.pop(_DRAFT, ""):
            lesson.exit_lines += [_DRAFT, left]
        await self._open(dialog := AddDialog(self.classroom, _DRAFT, "", _ABOUT))
        await dialog.paste(text)

    async def correct(self, bad: Unread) -> None:
        assert bad.row
        key = f"A correction of {bad.name} that was not added to the board:"
        text = self.app.lesson.unsaved_text.get(key) or _to_correct(bad)
        about = f"Correct the rounds of {bad.name}. They are saved in a new file."
        await self._open(dialog := AddDialog(self.classroom, key, text, about, bad), bad)
        dialog.go_to_mistake()

    async def _open(self, dialog: "AddDialog", bad: Unread | None = None) -> None:
        async def add(found: GameFile) -> None:
            save = partial(self._save, dialog.draft_key, found, bad)
            if namesakes := to_replace(self.classroom, found):
                await self.app.ask(ReplaceDialog(namesakes), save)
            else:
                await save(False)

        await self.app.ask(dialog, add)

    async def _save(self, key: str, found: GameFile, bad: Unread | None, replace: bool) -> None:
        added = add_games(self.classroom, found, replace, bad)
        left = "\n".join(f"{row.name}: {row.text}".removeprefix(": ") for row in found.bad_rows)
        self.app.lesson.unsaved_text[key] = left
        self.show(added.first)
        self.app.say(added.message)
        if left:
            about = f"{added.message} These could not be read: correct them."
            await self._open(dialog := AddDialog(self.classroom, key, left, about))
            dialog.go_to_mistake()


class _HideAnswers(Highlighter):
    """Shows a line's guess and truth as dots, since the dialog is on the projector."""

    def highlight(self, text: Text) -> None:
        text.plain = _ANSWERS.sub(lambda answer: "•" * len(answer[0]), text.plain)


class AddDialog(FormDialog[GameFile]):
    """Dismisses with the games that were typed. However it closes, it keeps their text."""

    quick_keys = ROUND_KEYS + "\n"

    def __init__(
        self, classroom: Classroom, draft_key: str, text: str, about: str, bad: Unread | None = None
    ) -> None:
        self._rounds = TextField("rounds", "Rounds", _one_row(text))
        self._rounds.highlighter = _HideAnswers()
        self._name_field = TextField("name", "Name", bad.name if bad else "")
        fields = [self._rounds, self._name_field]
        heading = "Correct a row" if bad else "Add or update groups"
        super().__init__(heading, about, fields, lambda _: self._games())
        self._classroom, self._preview = classroom, TextPanel(classes="fit")
        self.draft_key, self._in_a_file = draft_key, _to_correct(bad) if bad else ""
        self._reading: tuple[str, ReadOptions] = "", NO_OPTIONS  # As chosen for this very text.

    @property
    def draft(self) -> str:
        return self._rounds.value.translate(_FROM_ONE_ROW).strip()

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield self._preview

    def on_mount(self) -> None:
        self.watch(self._rounds, "value", self._keep_draft)

    def result_if_interrupted(self) -> None:
        self._keep_draft()

    def _keep_draft(self) -> None:
        unsaved = "" if self.draft == self._in_a_file else self.draft
        self.app.lesson.unsaved_text[self.draft_key] = unsaved

    def go_to_mistake(self) -> None:
        """Put the cursor after the first thing that is neither a name nor a round, mid-field."""
        text = self._rounds.value
        stray = _STRAY.search(text, text.partition("¶")[0].find(":") + 1)
        self._rounds.cursor_position = stray.end() if stray else len(text)
        self.call_after_refresh(self._centre_cursor)  # The field has no width until it is drawn.

    def _centre_cursor(self) -> None:
        field = self._rounds
        left = cell_len(field.value[: field.cursor_position]) - field.size.width // 2
        field.scroll_to(x=max(left, 0), animate=False, force=True)

    async def paste(self, text: str) -> None:
        if self.focused is self._name_field and not re.search(r"[:\n\t]", text.strip()):
            self._name_field.replace(one_line(text), *self._name_field.selection)
            return
        self.set_focus(self._rounds)
        try:
            PASTED.check(len(self._rounds.value) + len(text))
        except UserError as error:
            self.show_error(error)
            return
        text, (start, end) = re.sub(r"\r\n?", "\n", text), sorted(self._rounds.selection)
        after_rounds = re.search(r"[axb?-]{2} *$", self._rounds.value[:start], re.IGNORECASE)
        # Is this another group, and not more rounds?
        if (after_rounds and _NAMED_LINE.match(text)) or (start and _WHOLE_LINE.search(text)):
            text = f"\n{text}"
        self._rounds.replace(_one_row(text), start, end)

    async def action_submit(self) -> None:  # type: ignore[override]
        try:
            self._games()
        except AmbiguousSheet as question:
            from rps_tui.ui.dialogs.reading import ReadingDialog

            await self.app.ask(ReadingDialog(question), self._read_as)
            return
        except UserError:  # Submitting shows it.
            self._preview.show_text("")
            self.go_to_mistake()
        self._keep_draft()
        super().action_submit()

    def _read_as(self, options: ReadOptions) -> None:
        self._reading = self.draft, options
        self.on_input_changed()

    def _games(self) -> GameFile:
        text, options = self._reading
        found = read_typed(
            self._classroom, self.draft, options if text == self.draft else NO_OPTIONS
        )
        name = self._name_field.value.strip()
        NAME_LENGTH.check(len(name), "name")
        if name and len(found.games) == 1 and not found.bad_rows:
            return replace(found, games=(replace(found.games[0], name=name),))
        return found

    def on_input_changed(self) -> None:
        self.show_error(None)
        try:
            found = self._games()
        except AmbiguousSheet as question:
            self._preview.show_text(f"{wording.sentence(question.doubt)} Enter shows the choice.")
        except UserError as error:
            self._preview.show_text(Text(wording.sentence(str(error)), "bad") if self.draft else "")
        else:
            self._name_field.placeholder = found.games[0].name if len(found.games) == 1 else ""
            self._preview.show(partial(_preview, found))


class ReplaceDialog(Dialog[bool]):
    """Dismisses with whether new games replace the groups of the same names, or join them."""

    BINDINGS = [
        Binding("enter,k", "dismiss(False)", "Keep both"),
        Binding("r", "dismiss(True)", "Replace"),
    ]

    def __init__(self, groups: Sequence[Group]) -> None:
        super().__init__("Keep both?")
        self._groups = groups

    def compose_body(self) -> ComposeResult:
        lines = [f"{g.name}: {g.session.summary()} in {g.source}" for g in self._groups]
        heading = "A different game is on the board under the same name:"
        after = "A game that you replace is left out, and stays in its file."
        yield TextPanel(
            lambda width, _: [
                *wrapped(heading, width),
                *_listed(lines, width),
                *wrapped(after, width),
            ],
            classes="fit",
        )


def _to_correct(bad: Unread) -> str:
    """Return a bad row's text. A phone's line is read only together with its name."""
    assert bad.row
    text = bad.row.text.strip()
    return f"{bad.row.name}: {text}" if bad.row.line_id else text


def _one_row(text: str) -> str:
    return strip_controls(text.translate(_TO_ONE_ROW))


def _preview(found: GameFile, width: int, height: int) -> Picture:
    """Show what was read, and the reader's notes: one game in rows of ten, or a list of several."""
    doubts = [Text(wording.sentence(note)) for note in found.notes]
    doubts += [Text(f"Not added: {row.message}", "bad") for row in found.bad_rows[:3]]
    if len(found.games) > 1:
        lines = [f"{game.name}: {game.summary()}" for game in found.games]
        below = [row for doubt in doubts for row in wrapped(doubt, width)]
        listed = _listed(lines, width, max(_PREVIEW_ROWS - len(below), 2))  # The notes matter more.
        return [Text(wording.count(len(lines), "group"), "strong"), *listed, *below]
    game = found.games[0]
    grid = in_tens(game.outcomes, _PREVIEW_ROWS)
    left = grid[0].cell_len
    beside = [row for doubt in doubts for row in wrapped(doubt, width - left - 2)]
    return [Text(game.summary(), "strong"), *side_by_side((grid, left), (beside, width - left - 2))]


def _listed(lines: Sequence[str], width: int, rows: int = _PREVIEW_ROWS) -> Picture:
    if len(lines) > rows:
        lines = [*lines[: rows - 1], f"and {len(lines) - rows + 1:,} more"]
    return [fit_width(f"  {line}", width) for line in lines]
