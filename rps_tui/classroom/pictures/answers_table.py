"""The table behind view 3: a row for each group, in which the instructor can type its answers."""

from rich.text import Text

from rps_tui.classroom.answers.claims import Claims
from rps_tui.classroom.pictures.board import Widths
from rps_tui.drawing.layout import Picture
from rps_tui.game.session import Change

WHO_WAS_FREE = {"I1,I2": "A", "I2,I1": "B", "I1,I1": "both", "I2,I2": "neither"}
_CLOSER = {"model": ("model", "draws"), "observers": ("observer", "strong"), "tie": ("tie", "")}

# Each column's heading, and its width with the gap before it. Those that are typed come first,
# so that a narrow window still has them.
_COLUMNS = {
    "prediction": ("Prediction", 10),
    "guess": ("Guess", 7),
    "truth": ("Truth", 7),
    "free": ("Free", 8),
    "model": ("Model", 7),
    "interval": ("90% interval", 13),
    "closer": ("Closer", 9),
}
_TYPED_DIGITS = 6


def heading(widths: Widths) -> Picture:
    return [_line("Group", {key: (title, "") for key, (title, _) in _COLUMNS.items()}, widths)]


def row(group: Claims, cards: str | None, widths: Widths) -> Text:
    """Draw a group's row. Of a guess that waits for the reveal, it says only that there is one."""
    interval = group.interval
    cells = {
        "prediction": (_round(group.prediction), ""),
        "guess": ("hidden", "faint") if group.guess_is_hidden else (_round(group.observer), ""),
        "truth": (_round(group.truth), "truth"),
        "free": (WHO_WAS_FREE.get(cards or "", ""), group.holder or ""),
        "model": (_round(group.model), "draws"),
        "interval": (f"{interval.low} to {interval.high}" if interval else "", "faint"),
        "closer": _CLOSER.get(group.winner or "", ("", "")),
    }
    return _line(group.name, cells, widths)


def typing_column(widths: Widths, answer: str) -> int:
    """Return the column of the screen at which a "prediction", "guess" or "truth" is typed."""
    keys = list(_COLUMNS)
    end = sum(_COLUMNS[key][1] for key in keys[: keys.index(answer) + 1])
    return widths.names + end - _TYPED_DIGITS


def _line(name: str, cells: dict[str, tuple[str, str]], widths: Widths) -> Text:
    return Text.assemble(
        widths.name(name),
        *((text.rjust(_COLUMNS[key][1]), style) for key, (text, style) in cells.items()),
    )


def _round(change: Change | None) -> str:
    return "" if change is None else str(change)
