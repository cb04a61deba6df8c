"""Connects the board to its class's phones."""

from collections.abc import Awaitable, Callable
from functools import partial

from rps_tui.classroom.adding import save_lines_from_files
from rps_tui.classroom.answers.results import ClassResult
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.errors import UserError
from rps_tui.files import disk, phone_games
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.board.reveal import ask_to_reveal
from rps_tui.ui.dialogs.dialog import ConfirmDialog
from rps_tui.ui.phones.control import PhoneControl
from rps_tui.ui.phones.link import BoardLink


def phone_control(
    app: LessonApp,
    classroom: Classroom,
    *,
    on_change: Callable[[], None],
    after_decision: Callable[[], None],
    pooled: Callable[[], ClassResult | None],
) -> PhoneControl:
    """The control for this class's phones. Nothing listens until it is shown."""
    if classroom.folder not in classroom.paths:
        raise UserError("phones need a folder for their games. Open one with ctrl+o")
    reveal = partial(ask_to_reveal, app, classroom, after_decision)
    board = BoardLink(classroom, on_change, after_decision, pooled, reveal)
    return PhoneControl(app, board)


async def take_from_phone(
    app: LessonApp, classroom: Classroom, group: Group, then: Callable[[], Awaitable[None]]
) -> None:
    """Go on to `then`. If a phone owns the group's game, first ask, and take it."""
    group = save_lines_from_files(classroom, group)

    async def take(_: bool) -> None:
        assert group.path
        with disk.naming_errors(group.path):
            phone_games.take(group.path)
        await then()

    if not (group.path and group.session.phone_owns):
        await then()
        return
    question = (
        f"The phone of {group.name} will stop taking rounds. To give the game back, press h on "
        "the phones' screen. An observer can also correct a round on the phone, under Edit."
    )
    await app.ask(ConfirmDialog("Take this game from its phone?", question), take)
