"""Connects the phones' joining screen to the class, which has the last word on names."""

from collections.abc import Awaitable, Callable

from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.classroom.results import ClassResult
from rps_tui.errors import UserError
from rps_tui.files import disk, phone_games
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.dialogs.dialog import ConfirmDialog
from rps_tui.ui.phones.control import PhoneControl


def phone_control(
    app: LessonApp,
    classroom: Classroom,
    host: str | None,
    port: int | None,
    rounds: int | None = None,
    *,
    on_change: Callable[[], None],
    after_decision: Callable[[], None] = lambda: None,
    pooled: Callable[[], ClassResult | None] = lambda: None,
) -> PhoneControl:
    """The control for this class's phones. Nothing listens until it is shown."""
    if classroom.folder not in classroom.paths:
        raise UserError("phones need a folder for their games. Open one with ctrl+o")

    def by_phone() -> dict[str, Group]:
        groups = sorted(classroom.state.groups, key=lambda group: group.copy_of is None)
        return {group.session.phone: group for group in groups if group.session.phone}

    def rename(phone: str, name: str) -> None:
        classroom.scan()
        if phone not in by_phone():
            raise UserError("that group is no longer in the class's folder")
        classroom.rename(by_phone()[phone].id, name)

    return PhoneControl(
        app,
        classroom.folder,
        host=host,
        port=port,
        on_change=on_change,
        shown_names=lambda: {phone: group.name for phone, group in by_phone().items()},
        rename=rename,
    )


async def take_from_phone(
    app: LessonApp, group: Group, then: Callable[[], Awaitable[None]]
) -> None:
    """Go on to `then`. If a phone owns the group's game, first ask, and take it."""

    async def take(_: bool) -> None:
        assert group.path
        with disk.naming_errors(group.path):
            phone_games.take(group.path)
        await then()

    if not (group.path and phone_games.phone_owns(group.session)):
        await then()
        return
    question = (
        f"The phone of {group.name} will stop taking rounds. To give the game back, press h on "
        "the phones' screen. An observer can also mend a round on the phone, under Edit."
    )
    await app.ask(ConfirmDialog("Take this game from its phone?", question), take)
