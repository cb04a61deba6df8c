"""The dialog that asks the players what really happened."""

from dataclasses import replace
from functools import partial

from rps_tui import parsing
from rps_tui.errors import UserError
from rps_tui.game.session import Session, Truth
from rps_tui.ui.dialogs.form import FormDialog
from rps_tui.ui.widgets.fields import ChoiceField, TextField

_HOLDERS = {"unknown": None, "A": "I1,I2", "B": "I2,I1", "both": "I1,I1", "neither": "I2,I2"}


def truth_dialog(game: Session) -> FormDialog[Truth]:
    known, parse_change = game.truth or Truth(), partial(parsing.change, n=game.n)

    def read(values: dict[str, str]) -> Truth:
        change, cards = parse_change(values["change"]), _HOLDERS[values["holder"]]
        if change is None and cards is None:
            raise UserError("give a round, or none, or say who held the free card")
        # A simulated game's chances only hold for its own cards and round.
        return (
            known if replace(known, cards=cards, change=change) == known else Truth(cards, change)
        )

    holder = next(name for name, cards in _HOLDERS.items() if cards == known.cards)
    fields = (
        TextField("change", "Change after", str(known.change or ""), parse=parse_change),
        ChoiceField("holder", "Free card", tuple(_HOLDERS), holder),
    )
    about = (
        "Ask the players. Give the last round before play changed, or the word none. "
        "The free card is the one that allows every move."
    )
    return FormDialog("What really happened?", about, fields, read)
