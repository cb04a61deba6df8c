"""What the app expects of anything that takes keys: a screen or a dialog."""

from typing import TYPE_CHECKING, cast

from textual.screen import Screen
from textual.widgets import Input

from rps_tui.game.session import one_line
from rps_tui.ui.commands import Command
from rps_tui.ui.desk import Lesson

if TYPE_CHECKING:
    from rps_tui.ui.app import RpsApp


class Surface(Screen[None]):
    AUTO_FOCUS = ""

    @property
    def host(self) -> "RpsApp":
        return cast("RpsApp", self.app)

    @property
    def desk(self) -> Lesson:
        return self.host.desk

    def commands(self) -> list[Command]:
        """What the keys do just now. The first to answer a key gets it."""
        return []

    def enter(self) -> None:
        """It has come to the front."""

    def redraw(self) -> None:
        """Called after every key and click."""

    def pasted(self, text: str) -> object:
        """Like a command, it may return something to await."""
        if isinstance(self.focused, Input):
            self.focused.replace(one_line(text), *self.focused.selection)
        return None
