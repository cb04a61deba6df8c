"""Connects the phones' joining screen to the class, which has the last word on names."""

from collections.abc import Callable

from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.errors import UserError
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.phones.control import PhoneControl


def phone_control(
    app: LessonApp,
    classroom: Classroom,
    host: str | None,
    port: int | None,
    on_change: Callable[[], None],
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
