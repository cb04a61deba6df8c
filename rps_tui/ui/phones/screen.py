"""The joining screen, which is projected during play: the QR code, and who has joined."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from rps_tui import parsing, wording
from rps_tui.drawing.layout import Picture, wrapped
from rps_tui.errors import UserError
from rps_tui.files import phone_games
from rps_tui.phones import options
from rps_tui.phones.qr import qr_code
from rps_tui.phones.server import PhoneServer
from rps_tui.phones.store import PhoneGroup
from rps_tui.ui.dialogs.dialog import ConfirmDialog
from rps_tui.ui.dialogs.form import FormDialog
from rps_tui.ui.phones.link import BoardLink
from rps_tui.ui.phones.table import PhoneRow, PhoneTable
from rps_tui.ui.screen import LessonScreen
from rps_tui.ui.widgets.fields import TextField
from rps_tui.ui.widgets.text_panel import TextPanel

ADVISE_AFTER_SECONDS = 60
_DRAW_EVERY_SECONDS = 0.2
_ADDRESSES_EVERY_SECONDS = 3

_HELP = (
    "Observers scan the code, name their group and tap who won. This screen shows who has "
    "answered, and no outcome or answer, so it can stay up during play. Phones go on when you "
    "leave it. A silent phone keeps its rounds, and sends them when it is back. If it cannot come "
    "back, paste the line from its “Show as text” on the board. To replace a phone, let the new "
    "one join under the group's name, and press h. If the code will not scan, enlarge the window."
)
_STEPS = (
    "Observers:",
    "1. Join the same Wi-Fi as this laptop.",
    "2. Scan the code with your camera.",
    "3. Name your group.",
    "4. After each round, tap who won.",
)
_NOBODY = (
    "No phone has got through.",
    "• Firewall: let Python accept connections, also on public networks.",
    "• Campus Wi-Fi often keeps phones from laptops. Use a router of your own, or a hotspot for a "
    "few groups.",
    "• Paper always works: a on the board.",
)
_NO_NETWORK = (
    "This laptop is on no network.",
    "Join the Wi-Fi that the phones use. The code will then appear here.",
)


class JoiningScreen(LessonScreen):
    MODE = "class"
    AUTO_FOCUS = "PhoneTable"
    DEFAULT_CSS = """
    JoiningScreen {
        #address { height: auto; }
        #code { width: 1fr; }
        #groups { width: 1fr; }
        #advice { margin-left: 1; }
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
        Binding("u,ctrl+z", "undo", show=False, tooltip="undo your last decision"),
        Binding("c", "change_code", show=False, tooltip="change the code"),
        Binding("r", "plan_rounds", show=False, tooltip="set the planned rounds"),
        Binding("a", "next_address", show=False, tooltip="the laptop's next address"),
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
        if not self._store.access.joining_open:
            self._paint("address", _heading, "Joining is closed.", "j opens it.")
            self._paint("code", _paragraphs, ())
        elif not self._addresses:
            self._paint("address", _heading, "", "")
            self._paint("code", _paragraphs, _NO_NETWORK)
        else:
            url = self._server.url(self._addresses[0].ip)
            self._paint("address", _heading, "Scan the code, or type:", url)
            self._paint("code", _code_picture, url, self.app.chart_style.light)
        advice = _advice_on_groups(rows, self.table.chosen) or self._advice_on_joining(bool(rows))
        self._paint("advice", _paragraphs, (*self._advice_on_reveal(), *advice))
        if self._is_new("frame", (self.caption(), self.app.notices, self.own_notices())):
            self.draw_frame()

    def _rows(self) -> list[PhoneRow]:
        """List the requests, which wait for the instructor, and then the groups."""
        groups = {group.id: group for group in self._store.groups()}
        requests = (each for each in self._server.joining.requests() if each.game in groups)
        return [*(PhoneRow(groups[r.game], r) for r in requests), *map(PhoneRow, groups.values())]

    def _paint(self, id: str, painter: Callable[..., Picture], *values: object) -> None:
        if self._is_new(id, values):
            self.query_one(f"#{id}", TextPanel).show(partial(painter, *values))

    def _is_new(self, part: str, values: object) -> bool:
        is_new = self._drawn.get(part) != values
        self._drawn[part] = values
        return is_new

    def _advice_on_reveal(self) -> tuple[str, ...]:
        """Return a prompt if the reveal has begun without some of the games."""
        revealed = [group.revealed for group in self._board.classroom.state.groups if group.counted]
        if all(revealed) or not any(revealed):
            return ()
        return (f"Press e again, to reveal {wording.count(revealed.count(False), 'late game')}.",)

    def _advice_on_joining(self, any_group: bool) -> tuple[str, ...]:
        """Return the paragraphs on how phones get in, until one has."""
        if not (self._addresses and self._store.access.joining_open):
            return ()
        other: tuple[str, ...] = ()
        if len(self._addresses) > 1:
            other = (f"• This is the address on {self._addresses[0].adapter}. a shows the next.",)
        if ip_address(self._addresses[0].ip).is_loopback:
            other = ("• Only this laptop can reach this address. For phones, leave out --host.",)
        waited = time.monotonic() - self._server.started >= ADVISE_AFTER_SECONDS
        if waited and not self._store.any_phone_has_called:
            return (_NOBODY[0], *other, *_NOBODY[1:])
        return () if any_group else (*_STEPS, *other)

    def caption(self) -> str:
        groups = self._store.groups()
        in_touch = sum(group.in_touch for group in groups)
        return f"{wording.count(len(groups), 'group')} · {in_touch} in touch" if groups else ""

    def own_notices(self) -> list[Text]:
        problems = [self._server.joining.problem, *(g.problem for g in self._store.groups())]
        problem = next(filter(None, problems), "").rstrip(".")
        if not problem:
            return []
        return [Text(f"NOT SAVED: {problem}. Phones keep their rounds.", "chosen_bad")]

    def help_text(self) -> str:
        return _HELP

    # Keys

    async def paste(self, text: str) -> None:
        self.app.say("Paste lines on the board, which p shows.")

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

        about = "For the class, and on its phone. An empty name brings back the observer's."
        dialog = FormDialog("Rename", about, [TextField("name", "Name", group.name)], rename)
        await self.app.ask(dialog, lambda _: self._board.after_decision())

    def action_leave_out(self) -> None:
        if (row := self._chosen()).request:
            raise UserError("this is a request. It lapses when that phone cancels, or falls silent")
        group = self._board.group(row.group.id)
        self._board.classroom.set_left_out(group.id, not group.left_out)
        self._board.after_decision()

    def action_undo(self) -> None:
        self.app.say(f"Undid {self._board.classroom.undo()}.")
        self._board.after_decision()

    def action_hand_over(self) -> None:
        row, waiting = self._chosen(), self._server.joining.requests()
        requests = [row.request] if row.request else [r for r in waiting if r.game == row.group.id]
        if len(requests) == 1:
            self._server.joining.agree(requests[0])
            self.app.say(f"Agreed: phone {requests[0].number} may log for {row.group.name}.")
        elif not (requests or phone_games.phone_owns(row.group.session)):
            self._store.hand_over(row.group.id)
            self.app.say(f"{row.group.name} has its game back.")
        elif waiting:
            self.table.move_cursor(row=0)
            self.app.say("Choose the row with the number that the new phone shows, and press h.")
        else:
            raise UserError("no phone asks for this game. The new one must join under its name")

    def action_toggle_joining(self) -> None:
        self._store.remember(joining_open=not self._store.access.joining_open)

    async def action_change_code(self) -> None:
        question = "The old code will let nobody else join. Phones that have joined stay."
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


def _advice_on_groups(rows: list[PhoneRow], chosen: PhoneRow | None) -> tuple[str, ...]:
    """Return what most needs saying under the list: a request, the chosen row, or the answers."""
    if chosen is None:
        return ()
    asking = chosen if chosen.request else rows[0]
    if asking.request:
        cure = "h agrees." if asking.group.id == chosen.group.id else "Choose it, and press h."
        return (f"? Phone {asking.request.number} asks to log for {asking.group.name}. {cure}",)
    if aside := chosen.group.session.set_aside:
        rounds = wording.count(len(aside), "round")
        return (f"! {rounds} from its phone set aside. To put back: l on the board, ctrl+e, u.",)
    return _answers([row.group for row in rows], chosen.group)


def _answers(groups: list[PhoneGroup], chosen: PhoneGroup) -> tuple[str, ...]:
    games = [group.session for group in groups]
    counts = {
        "predicted": sum(game.prediction is not None for game in games),
        "guessed": sum(game.guess is not None for game in games),
        "told": sum(game.has_told for game in games),
    }
    lines = [", ".join(f"{number} {verb}" for verb, number in counts.items() if number)]
    if chosen.copy:
        lines.append(f"= The same game as {chosen.copy}: x on either leaves out both.")
    if not phone_games.phone_owns(chosen.session):
        lines.append("h gives this game back to its phone.")
    return tuple(filter(None, lines))


def _heading(lead: str, rest: str, width: int, height: int) -> Picture:
    return wrapped(Text.assemble(lead, " ", (rest, "strong")), width)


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
