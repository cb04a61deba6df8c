"""A command is declared once, and feeds the keys, the footer and the help."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

T = TypeVar("T")

_SHOWN = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "escape": "Esc",
    "enter": "Enter",
    "backspace": "Bksp",
    "delete": "Del",
    "insert": "Ins",
    "pageup": "PgUp",
    "pagedown": "PgDn",
}


@dataclass(frozen=True)
class Command:
    keys: str  # Textual's names, or the characters in lower case, with spaces between.
    run: Callable[[], object]  # May return something to await.
    help: str = ""  # Without it the command is left out of the help,
    label: str = ""  # and without this, out of the footer.
    shown: str = ""  # For a label that speaks for a pair of commands, such as "+/-".

    def answers(self, key: str) -> bool:
        return key in self.keys.split()

    def names(self) -> list[str]:
        if self.shown:
            return [self.shown]
        return [
            key.upper() if key[1:].isdigit() else _SHOWN.get(key, key) for key in self.keys.split()
        ]


def view_commands(views: Mapping[str, T], switch: Callable[[T], object]) -> list[Command]:
    """A digit for each view, labelled with its tab."""
    about = f"the views are 1 to {len(views)}"
    return [
        Command(str(number), partial(switch, view), about * (number == 1), tab)
        for number, (tab, view) in enumerate(views.items(), 1)
    ]


def following(options: Sequence[T], current: T, step: int = 1) -> T:
    """The option so many places on, going round at the ends."""
    return options[(options.index(current) + step) % len(options)]
