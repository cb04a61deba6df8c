"""The joining screen, which is projected during play: the QR code, and who has joined."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from rps_tui import parsing, wording
from rps_tui.drawing.layout import Picture, wrapped
from rps_tui.errors import UserError
from rps_tui.phones import options
from rps_tui.phones.qr import qr_code
from rps_tui.phones.server import PhoneServer
from rps_tui.ui.dialogs.dialog import ConfirmDialog
from rps_tui.ui.dialogs.form import FormDialog
from rps_tui.ui.dialogs.late_changes import ask_about_late_changes
from rps_tui.ui.phones import advice
from rps_tui.ui.phones.link import BoardLink
from rps_tui.ui.phones.rows import PhoneRow, row_of
from rps_tui.ui.phones.table import PhoneTable
from rps_tui.ui.screen import LessonScreen
from rps_tui.ui.widgets.fields import TextField
from rps_tui.ui.widgets.text_panel import TextPanel

_DRAW_EVERY_SECONDS = 0.2
_ADDRESSES_EVERY_SECONDS = 3


class JoiningScreen(LessonScreen):
    MODE = "class"
    AUTO_FOCUS = "PhoneTable"
    DEFAULT_CSS = """
    JoiningScreen {
        #address { height: auto; }
        #code { width: 1fr; }
        #groups { width: 1fr; }
        #progress, #advice { margin-left: 1; }
        PhoneTable { height: 1fr; background: $background; }
        PhoneTable { scrollbar-size: 0 1; }
        PhoneTable:focus { background-tint: transparent; }
        PhoneTable > .datatable--header { background: $background; text-style: bold underline; }
        PhoneTable:focus > .datatable--header { background-tint: transparent; }
        PhoneTable > .datatable--cursor, PhoneTable:focus > .datatable--cursor {
            color: $foreground;
            background: $background;
            text-style: reverse;
        }
    }
    """
    BINDINGS = [
        Binding("p", "back", "Board", tooltip="back to the board, which shows outcomes"),
        Binding("e", "reveal", "Reveal", tooltip="begin the reveal"),
        Binding("h", "hand_over", "Hand over", tooltip="agree to a request, or give a game back"),
        Binding("x", "leave_out", "Leave out", tooltip="leave this group out, or put it back"),
        Binding("n", "rename", "Name", tooltip="rename this group"),
        Binding("j", "toggle_joining", "Joining", tooltip="close or open joining"),
        Binding("m", "late_changes", show=False, tooltip="apply, edit or drop late changes"),
        Binding("u,ctrl+z", "undo", show=False, tooltip="undo your last decision"),
        Binding("c", "change_code", show=False, tooltip="change the code"),
        Binding("r", "plan_rounds", show=False, tooltip="set the planned rounds"),
        Binding("a", "next_address", show=False, tooltip="show the laptop's next address"),
    ]

    table = getters.query_one(PhoneTable)

    def __init__(self, server: PhoneServer, board: BoardLink) -> None:
        super().__init__()
        self._server, self._store, self._board = server, server.store, board
        self._addresses = server.addresses()
        self._drawn: dict[str, object] = {}

    def compose_body(self) -> ComposeResult:
        yield TextPanel(id="address", classes="fit")
        with Horizontal():
            yield TextPanel(id="code")
            with Vertical(id="groups"):
                yield TextPanel(id="progress", classes="fit")
                yield PhoneTable()
                yield TextPanel(id="advice", classes="fit")

    def on_mount(self) -> None:
        self.set_interval(_DRAW_EVERY_SECONDS, self.draw)
        self.set_interval(_ADDRESSES_EVERY_SECONDS, self._look_for_addresses)
        self.watch(self.app, "notices", self.draw)

    async def _look_for_addresses(self) -> None:
        known = self._addresses
        found = await asyncio.to_thread(self._server.addresses)
        if self._addresses is not known:  # The instructor has just chosen another.
            return
        self._addresses = found
        if known and known[0] not in found and self._store.groups():
            self.app.say(
                "The laptop's address has changed. Phones keep their rounds: at the end, paste "
                "their “Show as text” lines on the board.",
                "bad",
            )

    # Drawing

    def draw(self) -> None:
        """Bring the screen up to date, painting only the parts that have changed."""
        rows = self._rows()
        self.table.show(rows)
        self.table.display = bool(rows)
        if rows and self.focused is None:
            self.set_focus(self.table)
        server, joining_open = self._server, self._store.access.joining_open
        if self._addresses:
            url = server.url(self._addresses[0].ip)
            lead = "Scan the code, or type:" if joining_open else "To replace a phone:"
            self._paint("address", _heading, lead, url)
            self._paint("code", _code_picture, url, self.app.chart_style.light)
        else:
            self._paint("address", _heading, "", "")
            self._paint("code", _paragraphs, advice.NO_NETWORK)
        self._paint("progress", _lines, advice.progress(rows, joining_open))
        warnings = advice.on_changed_address(server) + advice.on_rows(rows, self.table.chosen)
        paragraphs = advice.on_reveal(self._board.classroom.state.groups)
        paragraphs += warnings or advice.on_joining(server, self._addresses)
        self._paint("advice", _paragraphs, paragraphs)
        if self._is_new("frame", (self.caption(), self.app.notices, self.own_notices())):
            self.draw_frame()

    def _rows(self) -> list[PhoneRow]:
        """List the requests, which wait for the instructor, and then the groups."""
        on_board = self._store.view.groups
        rows = {group.id: row_of(group, on_board.get(group.id)) for group in self._store.groups()}
        requests = (each for each in self._server.joining.requests() if each.game_id in rows)
        return [*(replace(rows[each.game_id], request=each) for each in requests), *rows.values()]

    def _paint(self, id: str, painter: Callable[..., Picture], *values: object) -> None:
        if self._is_new(id, values):
            self.query_one(f"#{id}", TextPanel).show(partial(painter, *values))

    def _is_new(self, part: str, values: object) -> bool:
        is_new = self._drawn.get(part) != values
        self._drawn[part] = values
        return is_new

    def caption(self) -> str:
        groups = self._store.groups()
        in_touch = sum(group.in_touch for group in groups)
        return f"{wording.count(len(groups), 'group')} · {in_touch} in touch" if groups else ""

    def own_notices(self) -> list[Text]:
        problems = [self._server.joining.problem, *(g.problem for g in self._store.groups())]
        problem = next(filter(None, problems), "").rstrip(".")
        if not problem:
            return [Text(advice.PUBLIC_TIP if self._server.public_url else advice.DIRECT_TIP)]
        return [Text(f"NOT SAVED: {problem}. Phones keep their rounds.", "chosen_bad")]

    def help_text(self) -> str:
        return advice.HELP

    # Keys

    async def paste(self, text: str) -> None:
        self.app.say("Paste lines on the board. Press p to go there.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_address" or len(self._addresses) > 1

    def action_back(self) -> None:
        self.dismiss()

    def _chosen(self) -> PhoneRow:
        if self.table.chosen is None:
            raise UserError("no group has joined yet")
        return self.table.chosen

    async def action_reveal(self) -> None:
        await self._board.ask_to_reveal()

    async def action_rename(self) -> None:
        group = self._board.group(self._chosen().group.id)

        def rename(values: dict[str, str]) -> bool:
            self._board.classroom.rename(group.id, values["name"])
            return True

        about = "The group's phone shows this name too. Leave it empty to use the observer's own."
        dialog = FormDialog("Rename", about, [TextField("name", "Name", group.name)], rename)
        await self.app.ask(dialog, lambda _: self._board.after_decision())

    def action_leave_out(self) -> None:
        if (row := self._chosen()).request:
            raise UserError("this is a request. It goes away when that phone stops asking")
        group = self._board.group(row.group.id)
        self.app.say(self._board.classroom.toggle_left_out(group.id))
        self._board.after_decision()

    async def action_late_changes(self) -> None:
        group = self._board.group_to_change(self._chosen().group.id)
        await ask_about_late_changes(self.app, group, self._board.on_change)

    def action_undo(self) -> None:
        self.app.say(f"Undid {self._board.classroom.undo()}.")
        self._board.after_decision()

    def action_hand_over(self) -> None:
        row, waiting = self._chosen(), self._server.joining.requests()
        self._board.group_to_change(row.group.id)
        requests = (
            [row.request] if row.request else [r for r in waiting if r.game_id == row.group.id]
        )
        if len(requests) == 1:
            self._server.joining.agree(requests[0])
            self.app.say(f"Agreed: phone {requests[0].number} may log for {row.group.name}.")
        elif not (requests or row.group.session.phone_owns):
            self._store.hand_over(row.group.id)
            self.app.say(f"{row.group.name} has its game back.")
        elif waiting:
            self.table.choose_first_request()
            self.app.say("Choose the row with the number that the new phone shows, and press h.")
        else:
            raise UserError("no phone asks for this game. The new one must join under this name")

    def action_toggle_joining(self) -> None:
        self._store.remember(joining_open=not self._store.access.joining_open)

    async def action_change_code(self) -> None:
        question = "Nobody else can join with the old code. Phones that have joined keep working."
        dialog = ConfirmDialog("Change the code?", question)
        await self.app.ask(dialog, lambda _: self._store.change_code())

    async def action_plan_rounds(self) -> None:
        def read(values: dict[str, str]) -> int:
            return options.check_planned(parsing.whole(values["rounds"]))

        field = TextField("rounds", "Rounds", str(self._store.access.planned))
        dialog = FormDialog("Planned rounds", "Every phone finishes at this round.", [field], read)
        await self.app.ask(dialog, lambda n: asyncio.to_thread(self._store.set_planned, n))

    def action_next_address(self) -> None:
        self._store.remember(address=self._addresses[1].ip)
        self._addresses = self._server.addresses()


def _heading(lead: str, url: str, width: int, height: int) -> Picture:
    """Write the address. Its lead is dropped if both need two rows, which the code may need."""
    address = Text(url, "strong")
    whole = Text.assemble(lead, " ", address)
    return wrapped(whole if whole.cell_len <= width else address, width)


def _lines(lines: tuple[str, ...], width: int, height: int) -> Picture:
    return [row for line in lines for row in wrapped(Text(line, "strong"), width)]


def _paragraphs(paragraphs: tuple[str, ...], width: int, height: int) -> Picture:
    """Wrap paragraphs with a blank row before each. The first is their heading."""
    rows: Picture = []
    for i, paragraph in enumerate(paragraphs):
        rows += [Text(), *wrapped(Text(paragraph, "" if i else "strong"), width)]
    return rows


def _code_picture(url: str, light: bool, width: int, height: int) -> Picture:
    code = qr_code(url, width, height, light)
    if not code:
        return _paragraphs(("Enlarge the window to see the QR code.",), width, height)
    return [Text(), *code] if len(code) < height else code
