"""Beginning the reveal, from the board or the joining screen."""

from collections.abc import Callable, Sequence

from rps_tui import wording
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.errors import UserError
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.dialogs.dialog import ConfirmDialog

_MOST_NAMES = 4


async def ask_to_reveal(app: LessonApp, classroom: Classroom, then: Callable[[], object]) -> None:
    """Ask once, save the reveal of the games that are there, and call `then`."""

    def reveal(_: bool) -> None:
        classroom.scan()
        classroom.reveal()
        app.lesson.verdict_hidden = False
        then()

    classroom.scan()
    games = [group for group in classroom.state.groups if not group.copy_of]
    hidden = [group for group in games if not group.revealed]
    if not hidden:
        raise UserError("every game is revealed already" if games else "there are no groups yet")
    about = (
        f"This shows the guesses for {wording.count(len(hidden), 'game')}, and lets the players "
        "tell what really happened. u takes it back."
    )
    if waiting := [group for group in hidden if group.counted and group.session.guess is None]:
        about += f"\n\n{_no_guess_yet(waiting)}"
    await app.ask(ConfirmDialog("Begin the reveal?", about), reveal)


def _no_guess_yet(groups: Sequence[Group]) -> str:
    names = ", ".join(group.name for group in groups[:_MOST_NAMES])
    if len(groups) > _MOST_NAMES:
        names += f" and {len(groups) - _MOST_NAMES:,} more"
    said = f"There is no guess yet from {wording.count(len(groups), 'group')}: {names}."
    if any(group.session.received for group in groups):
        said += " After the reveal, a phone that is connected to this laptop cannot send one."
    return said
