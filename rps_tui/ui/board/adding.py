"""Typing or pasting a group in from its paper sheet."""

from collections.abc import Callable
from dataclasses import replace

from rich.text import Text
from textual.widgets import Input

from rps_tui import typed
from rps_tui.charts.layout import Picture, wrapped
from rps_tui.charts.scoreboard import in_tens
from rps_tui.errors import UserError
from rps_tui.game.session import Session
from rps_tui.storage import games
from rps_tui.ui.dialogs.box import Question
from rps_tui.ui.widgets.form import Field

_ABOUT = "Type or paste a, x or b for each round, and - for a missed one."


class AddGroup(Question):
    def __init__(self, usual_name: str, keep: Callable[[Session], None]) -> None:
        def accept(values: dict[str, str]) -> None:
            if not values["rounds"] and self.form.current.key == "name":
                self.form.focus("rounds")
            game = _one_game(values["rounds"])
            keep(replace(game, name=values["name"] or usual_name, planned=game.n))

        fields = Field("name", "Name", usual_name), Field("rounds", "Rounds")
        super().__init__("Add a group", _ABOUT, accept, *fields)

    def pasted(self, text: str) -> None:
        """A field holds one line, so a sheet of several is read before it goes in."""
        if self.form.current.key == "name" and len(text) < 40 and len(text.splitlines()) < 2:
            super().pasted(text)
            return
        try:
            outcomes = _one_game(text).outcomes
        except UserError as error:
            self.form.complain([error])
            return
        field = self.form.fields["rounds"].entry
        assert isinstance(field, Input)
        self.set_focus(field)
        field.replace(outcomes, *field.selection)

    def paint(self, width: int, height: int) -> Picture:
        picture = super().paint(width, height)
        if text := self.form.values()["rounds"]:
            try:
                game = _one_game(text)
            except UserError as error:
                return picture + wrapped(Text(str(error), "bad"), width)
            self.form.complain([])
            picture += [Text(game.summary(), "strong"), *in_tens(game.outcomes, 10)]
        return picture


def _one_game(text: str) -> Session:
    with typed.in_field("rounds"):
        found = games.open_text(text, "typed").games
        if len(found) > 1:
            raise UserError(
                f"that is {len(found)} games. Add one at a time, or save them as a file"
            )
    return found[0]
