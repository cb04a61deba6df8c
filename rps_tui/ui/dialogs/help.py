"""The help and the menu. Each lists a screen's keys, and returns the key that was chosen."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import ItemGrid, VerticalGroup
from textual.content import Content
from textual.reactive import var
from textual.widgets import Label, Static

from rps_tui.errors import UserError
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.keyboard import TakesPastes
from rps_tui.ui.screen import LessonScreen

_FOR_SCREEN_READERS = (
    "With a screen reader, use the commands instead. “rps-tui analyze FILE” states the result "
    "for a game in words, and “rps-tui report” writes a web page on a game or a class."
)


class KeyList(Dialog[str]):
    """Lists the bindings that have a tooltip, and takes a click on one."""

    BINDINGS = [
        Binding("pagedown,space", "scroll_content(1)", "More"),
        Binding("pageup", "scroll_content(-1)", show=False),
        Binding("escape", "cancel", "Close"),
    ]

    def __init__(self, heading: str, screen: LessonScreen) -> None:
        super().__init__(heading)
        self._below, self._about = screen, screen.help_text()
        self.quick_keys = getattr(screen, "quick_keys", "")
        self._keys_passed_on = screen.KEYS_THROUGH_HELP
        for key in self._keys_passed_on:  # The game does not wait for an observer who is reading.
            self._bindings.bind(key, f"dismiss('{key}')", show=False, priority=True)
        by_action: dict[tuple[bool, str], list[Binding]] = {}
        for node, binding, _, tooltip in screen.active_bindings.values():
            if tooltip and node in (screen, screen.app):
                by_action.setdefault((node is screen, binding.action), []).append(binding)
        self._own = [bindings for (own, _), bindings in by_action.items() if own]
        self._everywhere = [bindings for (own, _), bindings in by_action.items() if not own]

    def compose_keys(self, numbered: bool) -> ComposeResult:
        with ItemGrid(min_column_width=24):
            first = 1
            for title, rows in (("On this screen", self._own), ("Everywhere", self._everywhere)):
                table = self._table(rows, first if numbered else None)
                yield VerticalGroup(Label(title, classes="heading"), table)
                first += len(rows)

    def _table(self, rows: Sequence[list[Binding]], first_number: int | None) -> Static:
        names = [" ".join(dict.fromkeys(map(self.app.get_key_display, row))) for row in rows]
        pad, lines = max(map(len, names), default=0) + 1, []
        for i, (name, (binding, *_)) in enumerate(zip(names, rows, strict=True)):
            number = "" if first_number is None else f"{first_number + i:2}. "
            markup = f"[@click=screen.pick('{binding.key}')]$number[b]$name[/b]$does[/]"
            parts = {"number": number, "name": name.ljust(pad), "does": binding.tooltip}
            lines.append(Content.from_markup(markup, **parts))
        table = Static(Content("\n").join(lines))
        table.auto_links = False
        return table

    async def paste(self, text: str) -> None:
        """Pass a paste on whole. As keys, its first letter would close this and log a round."""
        if not isinstance(self._below, TakesPastes):
            raise UserError("you cannot paste here")
        self.dismiss(None)
        await self._below.paste(text)

    def on_resize(self, event: events.Resize) -> None:
        self.call_after_refresh(self.refresh_bindings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        scrollers = self.query("#content")
        return action != "scroll_content" or any(each.max_scroll_y for each in scrollers)

    def action_pick(self, key: str) -> None:
        self.app.call_later(self._pick, key)  # A click, which takes its turn among the keys.

    def _pick(self, key: str) -> None:
        if self.is_current:
            self.dismiss(key)

    def on_key(self, event: events.Key) -> None:
        if self._keys_passed_on:
            self.app.bell()  # The observer may not have seen this open, and nothing was logged.


class Help(KeyList):
    BINDINGS = [
        Binding("down", "scroll_content(1)", show=False),
        Binding("up", "scroll_content(-1)", show=False),
        Binding("enter,question_mark", "cancel", show=False),
    ]
    DEFAULT_CSS = "Help #screen-readers { margin-top: 1; }"

    def __init__(self, screen: LessonScreen) -> None:
        super().__init__(f"Help: {screen.MODE.capitalize()}", screen)

    def compose_body(self) -> ComposeResult:
        yield Static(self._about, markup=False, id="about")
        yield from self.compose_keys(numbered=False)
        yield Static(_FOR_SCREEN_READERS, markup=False, id="screen-readers")


class Menu(KeyList):
    """Every function by its number, for terminals that keep function and control keys.

    It has no cursor, because on the observer screen the arrows log rounds.
    """

    BINDINGS = [
        *(Binding(digit, f"type('{digit}')", show=False) for digit in "0123456789"),
        Binding("backspace", "type('')", show=False),
        Binding("enter", "choose", "Choose"),
    ]
    number = var("")

    def __init__(self, screen: LessonScreen) -> None:
        super().__init__("Menu", screen)
        self._prompt = Label(markup=False, id="about")

    def compose_body(self) -> ComposeResult:
        yield self._prompt
        yield from self.compose_keys(numbered=True)

    def watch_number(self) -> None:
        self._prompt.update(f"Click a line, or type its number and press Enter: {self.number}_")

    def action_type(self, digit: str) -> None:
        self.number = (self.number + digit)[-2:] if digit else ""

    def action_choose(self) -> None:
        rows, number = self._own + self._everywhere, int(self.number or 0)
        if number > len(rows):
            self.number = ""
            raise UserError(f"type a number from 1 to {len(rows)}")
        self.dismiss(rows[number - 1][0].key if number else None)
