"""What the joining screen says beside the code. Each function returns a tuple of paragraphs."""

import time
from collections.abc import Sequence
from ipaddress import ip_address

from rps_tui import wording
from rps_tui.classroom.groups import Group
from rps_tui.phones.addresses import Address
from rps_tui.phones.server import PhoneServer
from rps_tui.ui.phones.link import DIFFERS
from rps_tui.ui.phones.rows import PhoneRow

ADVISE_AFTER_SECONDS = 60

HELP = (
    "Observers scan the code, name their group and tap who won. This screen shows no outcome and "
    "no answer, so it can stay on the projector during play. The phones keep working when you "
    "leave it. Groups that are silent or behind come first, and the row that you have chosen "
    "stays where it is. A silent phone keeps its rounds, and sends them when it is back. If it "
    "cannot come back, paste the line from its “Show as text” on the board. To replace a phone, "
    "let the new one join under the group's name, and press h. That also works while joining is "
    "closed. If the code will not scan, enlarge the window."
)
NO_NETWORK = (
    "This laptop is on no network.",
    "Join the Wi-Fi that the phones use. The code will then appear here.",
)
# For students, in one row of 80 columns. The scanner in an iPhone's Control Centre loses the page
# when it is left, and Android uses mobile data in place of a Wi-Fi that has no internet.
DIRECT_TIP = "iPhone: use the Camera app. Android: if no page opens, turn mobile data off."
PUBLIC_TIP = "iPhone: scan with the Camera app, and not from the Control Centre."

_LATER_STEPS = (
    "2. Scan the code with your camera.",
    "3. Name your group.",
    "4. After each round, tap who won.",
)
_NOBODY = "No phone has got through."
_DIRECT_FAULTS = (
    "• Firewall: let Python accept connections, also on public networks.",
    "• Campus Wi-Fi often keeps phones from laptops. Use your own router or hotspot, or a public "
    "address (--url).",
)
_PAPER = "• Paper always works: press p, then a."


def progress(rows: Sequence[PhoneRow], joining_open: bool) -> tuple[str, ...]:
    """Count how far the groups have got, apart from those that are left out."""
    closed = () if joining_open else ("Joining is closed. j opens it.",)
    if not rows:
        return closed
    rows = [row for row in rows if not (row.request or row.group.left_out)]
    games = [row.group.session for row in rows]
    finished, silent = sum(row.has_finished for row in rows), sum(row.is_silent for row in rows)
    predicted = sum(game.prediction is not None for game in games)
    guessed = sum(game.guess is not None for game in games)
    told = sum(game.has_told for game in games)
    return (
        *closed,
        f"{finished} of {len(rows)} finished, {silent} silent",
        f"{predicted} predicted, {guessed} guessed, {told} told",
    )


def on_reveal(groups: Sequence[Group]) -> tuple[str, ...]:
    """Prompt the instructor if the reveal has begun without some of the games."""
    revealed = [group.revealed for group in groups if group.counted]
    if all(revealed) or not any(revealed):
        return ()
    return (f"Press e again, to reveal {wording.count(revealed.count(False), 'late game')}.",)


def on_changed_address(server: PhoneServer) -> tuple[str, ...]:
    """Warn if phones joined at another address, which they will go on calling."""
    if not (earlier := server.earlier_addresses()):
        return ()
    url, phones = earlier.most_common(1)[0]
    where, flag = (url, "with that --url") if url else ("this laptop's address", "without --url")
    return (
        f"The address has changed. {wording.count(phones, 'phone')} joined at {where}",
        f"Start again {flag}. Or paste their “Show as text” lines, so that no round is lost, "
        "before they scan this code.",
    )


def on_rows(rows: Sequence[PhoneRow], chosen: PhoneRow | None) -> tuple[str, ...]:
    """Explain a request for a hand-over, or else late changes, or else the chosen row's mark."""
    if chosen is None:
        return ()
    group, asking = chosen.group, chosen if chosen.request else rows[0]
    if asking.request:
        then = "Press h to agree." if asking.group.id == group.id else "Choose it, and press h."
        return (f"? Phone {asking.request.number} asks to log for {asking.group.name}. {then}",)
    if group.session.late_turns:
        return (DIFFERS,)
    if late := [row.group.name for row in rows if row.group.session.late_turns]:
        who, which = (
            (f"{late[0]} has", "it") if len(late) == 1 else (f"{len(late)} groups have", "one")
        )
        return (f"! {who} late changes. Choose {which} and press m.",)
    if group.copy:
        return (f"= This game is also there as {group.copy}. The class counts it once.",)
    if not group.session.phone_owns:
        return ("h gives this game back to its phone.",)
    return ()


def on_joining(server: PhoneServer, addresses: Sequence[Address]) -> tuple[str, ...]:
    """Say how phones get in, until one has. After a minute, say what may be keeping them out."""
    if not (addresses and server.store.access.joining_open):
        return ()
    about_address = _on_address(server, addresses)
    waited = time.monotonic() - server.started >= ADVISE_AFTER_SECONDS
    if waited and not server.store.any_phone_has_called:
        return (_NOBODY, *about_address, *(() if server.public_url else _DIRECT_FAULTS), _PAPER)
    if server.store.groups():
        return ()
    network = "Use any Wi-Fi, or mobile data" if server.public_url else "Join this laptop's Wi-Fi"
    return ("Observers:", f"1. {network}.", *_LATER_STEPS, *about_address)


def _on_address(server: PhoneServer, addresses: Sequence[Address]) -> tuple[str, ...]:
    ip, adapter = addresses[0]
    if server.public_url:
        return (f"• Your proxy or tunnel must pass requests on to {server.direct_url(ip)}",)
    if ip_address(ip).is_loopback:
        return ("• Only this laptop can reach this address. For phones, leave out --host.",)
    if len(addresses) > 1:
        return (f"• This is the address on {adapter}. Press a to show the next one.",)
    return ()
