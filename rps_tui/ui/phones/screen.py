"""The joining screen, which is projected during play: the QR code, and who has joined."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from ipaddress import ip_address

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from rps_tui import parsing, wording
from rps_tui.drawing.layout import Picture, wrapped
from rps_tui.files import disk
from rps_tui.phones import protocol
from rps_tui.phones.qr import qr_code
from rps_tui.phones.server import PhoneServer
from rps_tui.phones.store import PhoneGroup
from rps_tui.ui.dialogs.dialog import ConfirmDialog
from rps_tui.ui.dialogs.form import FormDialog
from rps_tui.ui.phones.table import PhoneTable
from rps_tui.ui.screen import LessonScreen
from rps_tui.ui.widgets.fields import TextField
from rps_tui.ui.widgets.text_panel import TextPanel

ADVISE_AFTER_SECONDS = 60
_DRAW_EVERY_SECONDS = 0.2
_ADDRESSES_EVERY_SECONDS = 3

_HELP = (
    "Observers scan the code, name their group and tap who won. This screen shows no outcome, so "
    "it can stay up during play, and phones go on logging when you leave it. A silent phone keeps "
    "its rounds, and sends them when it is back. If it cannot come back, paste the line from its "
    "“Show as text” on the board."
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
    "• Campus Wi-Fi often keeps phones from laptops. Put this laptop and the phones on one "
    "phone's hotspot.",
    "• Paper always works: a on the board.",
)
_NO_NETWORK = (
    "This laptop is on no network.",
    "Join the Wi-Fi that the phones use, or put everyone on one phone's hotspot. The code will "
    "then appear here.",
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
        Binding("n", "rename", "Rename", tooltip="rename this group"),
        Binding("x", "remove", "Remove", tooltip="remove this group"),
        Binding("h", "hand_over", "Hand over", tooltip="hand it to another phone, or cancel that"),
        Binding("j", "toggle_joining", "Joining", tooltip="close or open joining"),
        Binding("c", "change_code", show=False, tooltip="change the code"),
        Binding("r", "plan_rounds", show=False, tooltip="set the planned rounds"),
        Binding("a", "next_address", show=False, tooltip="the laptop's next address"),
    ]

    table = getters.query_one(PhoneTable)

    def __init__(
        self,
        server: PhoneServer,
        shown_names: Callable[[], Mapping[str, str]],
        rename: Callable[[str, str], object],
    ) -> None:
        super().__init__()
        self._server, self._store = server, server.store
        self._shown_names, self._rename = shown_names, rename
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
        names = self._shown_names()
        groups = [replace(g, name=names.get(g.id, g.name)) for g in self._store.groups()]
        self.table.show(groups)
        self.table.display = bool(groups)
        if groups and self.focused is None:
            self.set_focus(self.table)
        code, taken_over = next(iter(self._store.access.handovers.items()), (None, None))
        url = self._server.url(self._addresses[0].ip, code) if self._addresses else None
        name = next((group.name for group in groups if group.id == taken_over), None)
        if not (code or self._store.access.joining_open):
            self._paint("address", _heading, "Joining is closed.", "j opens it.")
            self._paint("code", _paragraphs, ())
        elif url is None:
            self._paint("address", _heading, "", "")
            self._paint("code", _paragraphs, _NO_NETWORK)
        else:
            lead = f"Only the new phone of {name}:" if name else "Scan the code, or type:"
            self._paint("address", _heading, lead, url)
            self._paint("code", _code_picture, url, self.app.chart_style.light)
        self._paint("advice", _paragraphs, self._advice(groups))
        if self._is_new("frame", (self.caption(), self.app.notices, self.own_notices())):
            self.draw_frame()

    def _paint(self, id: str, painter: Callable[..., Picture], *values: object) -> None:
        if self._is_new(id, values):
            self.query_one(f"#{id}", TextPanel).show(partial(painter, *values))

    def _is_new(self, part: str, values: object) -> bool:
        is_new = self._drawn.get(part) != values
        self._drawn[part] = values
        return is_new

    def _advice(self, groups: list[PhoneGroup]) -> tuple[str, ...]:
        """Return the paragraphs that go under the list of groups."""
        access = self._store.access
        if access.handovers:
            return ("This code works once. h cancels it.",)
        if aside := sum(group.rounds_set_aside for group in groups):
            rounds = wording.count(aside, "round")
            return (f"! A correction set aside {rounds}. To put back: l on the board, ctrl+e, u.",)
        if not (self._addresses and access.joining_open):
            return ()
        other: tuple[str, ...] = ()
        if len(self._addresses) > 1:
            other = (f"• This is the address on {self._addresses[0].adapter}. a shows the next.",)
        if ip_address(self._addresses[0].ip).is_loopback:
            other = ("• Only this laptop can reach this address. For phones, leave out --host.",)
        waited = time.monotonic() - self._server.started >= ADVISE_AFTER_SECONDS
        if waited and not self._store.any_phone_has_called:
            return (_NOBODY[0], *other, *_NOBODY[1:])
        return () if groups else (*_STEPS, *other)

    def caption(self) -> str:
        groups = self._store.groups()
        in_touch = sum(group.in_touch for group in groups)
        return f"{wording.count(len(groups), 'group')} · {in_touch} in touch" if groups else ""

    def own_notices(self) -> list[Text]:
        problems = [self._store.joining_problem, *(g.problem for g in self._store.groups())]
        problem = next(filter(None, problems), "").rstrip(".")
        if not problem:
            return []
        return [Text(f"NOT SAVED: {problem}. Phones keep their rounds.", "chosen_bad")]

    def help_text(self) -> str:
        return _HELP

    # Keys

    def looks_pasted(self, text: str) -> bool:
        return len(text) > 8 and ":" in text

    async def paste(self, text: str) -> None:
        self.app.say("Paste lines on the board, which p shows.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_address" or len(self._addresses) > 1

    def action_back(self) -> None:
        self._store.cancel_handover()
        self.dismiss()

    async def action_rename(self) -> None:
        if not (group := self.table.chosen):
            return

        def rename(values: dict[str, str]) -> bool:
            self._store.rename(group.id, values["name"])
            self._rename(group.id, "")  # Drop any name that was given on the board.
            return True

        about = f"A new name for {group.name}: here, on its phone, in its file and in reports."
        field = TextField("name", "Name", group.name)
        await self.app.ask(FormDialog("Rename", about, [field], rename))

    async def action_remove(self) -> None:
        if not (group := self.table.chosen):
            return

        def remove(_: bool) -> None:
            self.app.say(f"Moved to {disk.display_path(self._store.remove(group.id))}")

        rounds = wording.count(group.rounds, "round")
        question = f"{group.name} ({rounds}) leaves the class, and its phone is shut out."
        await self.app.ask(ConfirmDialog("Remove this group?", question), remove)

    def action_hand_over(self) -> None:
        if self._store.access.handovers:
            self._store.cancel_handover()
        elif group := self.table.chosen:
            self._store.offer_handover(group.id)

    def action_toggle_joining(self) -> None:
        self._store.remember(joining_open=not self._store.access.joining_open)

    async def action_change_code(self) -> None:
        question = "The old code will let nobody else join. Phones that have joined stay."
        dialog = ConfirmDialog("Change the code?", question)
        await self.app.ask(dialog, lambda _: self._store.change_code())

    async def action_plan_rounds(self) -> None:
        def read(values: dict[str, str]) -> int:
            return protocol.check_planned(parsing.whole(values["rounds"]))

        field = TextField("rounds", "Rounds", str(self._store.access.planned))
        dialog = FormDialog("Planned rounds", "Every phone signals this round.", [field], read)
        await self.app.ask(dialog, lambda n: asyncio.to_thread(self._store.set_planned, n))

    def action_next_address(self) -> None:
        self._store.remember(address=self._addresses[1].ip)
        self._addresses = self._server.addresses()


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
