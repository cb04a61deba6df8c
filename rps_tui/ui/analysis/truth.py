"""Asking the players what really happened."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from rps_tui import parsing
from rps_tui.errors import UserError
from rps_tui.game.session import Session, Truth
from rps_tui.ui.dialogs.box import Question
from rps_tui.ui.widgets.form import Field

_HOLDERS = {"unknown": None, "A": "I1,I2", "B": "I2,I1", "both": "I1,I1", "neither": "I2,I2"}


def truth_question(game: Session, keep: Callable[[Truth], None]) -> Question:
    known = game.truth or Truth()

    def accept(values: dict[str, str]) -> None:
        with parsing.in_field("change"):
            change, cards = _change(values["change"], game.n), _HOLDERS[values["holder"]]
            if change is None and cards is None:
                raise UserError("give a round, or none, or say who held the free card")
        told = replace(known, cards=cards, change=change)
        # A simulated game's chances only hold for its own cards and round.
        keep(known if told == known else Truth(cards, change))

    holder = next(name for name, cards in _HOLDERS.items() if cards == known.cards)
    return Question(
        "What really happened?",
        "Ask the players. Give the last round of the old strategy, or the word none.",
        accept,
        Field("change", "Change after", str(known.change or "")),
        Field("holder", "Free card", holder, tuple(_HOLDERS)),
    )


def _change(text: str, n: int) -> int | Literal["none"] | None:
    if text.lower() in ("", "none"):
        return "none" if text else None
    if not 1 <= (change := parsing.whole(text)) <= n:
        raise UserError(f"the round must be from 1 to {n:,}")
    return change
