"""Opening and saving, which work from every screen."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rps_tui import parsing
from rps_tui.storage import files
from rps_tui.ui.dialogs.box import Question
from rps_tui.ui.widgets.form import Field

if TYPE_CHECKING:
    from rps_tui.ui.app import RpsApp


async def browse(app: "RpsApp") -> None:
    from rps_tui.ui.dialogs.browser import Browser  # The observer screen starts sooner without it.

    def open_it(path: Path) -> None:
        with files.naming_errors(path):
            path.stat()  # Here a name that does not exist is a slip, not a new session.
        app.call_later(app.perform, partial(app.go, app.desk.open(path)))

    await app.close_dialogs()
    await app.push_screen(Browser(app.desk.folder, open_it))


async def save(app: "RpsApp") -> None:
    desk = app.desk
    if desk.autosaver.problem:
        about = "A folder, or a new name that ends in .json. A memory stick will do."

        def accept(values: dict[str, str]) -> None:
            desk.move_to(parsing.path(values["place"], desk.folder))

        place = Field("place", "Save in", str(Path.home()))
        await app.ask(Question("Save in another place", about, accept, place))
    elif app.place == "observe":
        app.page.say("Rounds save themselves.")
    else:
        desk.keep_prior()
        if desk.autosaver.path and not desk.autosaver.problem:
            app.page.say(f"The prior is kept in {files.display_path(desk.autosaver.path)}")
        elif not desk.autosaver.problem:
            app.page.say("The prior is the default one, so there is nothing to keep.")
