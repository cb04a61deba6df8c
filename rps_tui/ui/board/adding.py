"""Typing or pasting a group in from its paper sheet."""

from collections.abc import Callable
from dataclasses import replace

from rich.text import Text
from textual.widgets import Input

from rps_tui import parsing
from rps_tui.charts.layout import Picture, wrapped
from rps_tui.charts.scoreboard import in_tens
from rps_tui.errors import UserError
from rps_tui.game.session import Session
from rps_tui.storage import games
from rps_tui.ui.dialogs.box import Question
from rps_tui.ui.widgets.form import Field

_ABOUT = "Type or paste a, x or b for each round, and - for a missed one."
_LEFT = "These rounds were left here. Type to replace them, or press End to go on."


class AddGroup(Question):
    """`draft` holds the rounds until they are saved, so that a stray Escape loses none."""

    def __init__(self, name: str, draft: dict[str, str], keep: Callable[[Session], None]) -> None:
        def accept(values: dict[str, str]) -> None:
            game = _one_game(values["rounds"], name)
            keep(replace(game, name=values["name"] or game.name, planned=game.n))
            draft.clear()

        rounds, named = Field("rounds", "Rounds", draft.get("rounds", "")), Field("name", "Name")
        named.fill(draft.get("name", ""), name)
        super().__init__(
            "Add a group", _LEFT if draft.get("rounds") else _ABOUT, accept, rounds, named
        )
        self._name_offered, self._draft = name, draft

    def enter(self) -> None:
        self.form.focus("rounds")
        self._draft.update(self.form.values())

    @property
    def _rounds(self) -> Input:
        entry = self.form.fields["rounds"].entry
        assert isinstance(entry, Input)
        return entry

    def pasted(self, text: str) -> None:
        """A field holds one line, so a sheet of several is read before it goes in."""
        if self.form.current.key == "name":
            super().pasted(text)
            return
        try:
            game = _one_game(text, self._name_offered)
            start, end = sorted(self._rounds.selection)
            if game.name != self._name_offered and end - start < len(self._rounds.value):
                raise UserError(f"that is {game.name}. First add this group, with Enter", "rounds")
        except UserError as error:
            self.form.complain([error])
            return
        self._rounds.replace(game.outcomes, *self._rounds.selection)
        if game.name != self._name_offered:
            self.form.fields["name"].fill(game.name, self._name_offered)

    def redraw(self) -> None:
        if self.form.values() != self._draft:
            self._draft.update(self.form.values())
            self.form.complain([])
        super().redraw()

    def paint(self, width: int, height: int) -> Picture:
        picture = super().paint(width, height)
        if text := self.form.values()["rounds"]:
            try:
                game = _one_game(text, self._name_offered)
            except UserError as error:
                return picture + wrapped(Text(str(error), "bad"), width)
            picture += [Text(game.summary(), "strong"), *in_tens(game.outcomes, 10)]
        return picture


def _one_game(text: str, name: str) -> Session:
    with parsing.in_field("rounds"):
        found = games.open_text(text, name).games
        if len(found) > 1:
            raise UserError(
                f"that is {len(found)} games. Add one at a time, or save them as a file"
            )
    return found[0]
