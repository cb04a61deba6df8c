"""Pictures, and putting them together. Text is never parsed as markup here."""

from collections.abc import Callable, Sequence

from rich.console import Console
from rich.text import Text

from rps_tui.game.outcomes import MISSED

Picture = list[Text]  # One Text a row.
Painter = Callable[[int, int], Picture]  # Given a width and a height.

_RULER = Console()


def fit_width(line: Text | str, width: int) -> Text:
    """Pad a row to this width, or cut it there with an ellipsis."""
    text = Text.assemble(line)
    if width < 1:
        return Text()
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def centred(line: Text | str, width: int) -> Text:
    text = Text.assemble(line)
    return fit_width(Text.assemble(" " * ((width - text.cell_len) // 2), text), width)


def left_and_right(left: Text | str, right: Text | str, width: int) -> Text:
    """Put one text at each end of a row. If both do not fit, the right one is shortened."""
    first, last = Text.assemble(left), Text.assemble(right)
    room = width - first.cell_len - 1
    if last.cell_len > room:
        last = fit_width(last, room if room > 4 else 0)
    return Text.assemble(fit_width(first, width - last.cell_len), last)


def wrapped(line: Text | str, width: int) -> Picture:
    return list(Text.assemble(line).wrap(_RULER, max(width, 2), overflow="fold"))


def fit_height(picture: Picture, height: int) -> Picture:
    return (picture + [Text()] * height)[: max(height, 0)]


def side_by_side(*panels: tuple[Picture, int], gap: int = 2) -> Picture:
    """Join pictures side by side. Each is given with its width."""
    height = max(len(picture) for picture, _ in panels)
    columns = [
        [fit_width(row, width) for row in fit_height(picture, height)] for picture, width in panels
    ]
    return [Text(" " * gap).join(row) for row in zip(*columns, strict=True)]


def equal_columns(painters: Sequence[Painter], width: int, height: int) -> Picture:
    """Paint panels of equal width, and join them side by side."""
    each = (width + 2) // len(painters) - 2
    return side_by_side(*((paint(each, height), each) for paint in painters))


def centred_message(lines: Sequence[Text | str], width: int, height: int) -> Picture:
    """Wrap a few lines and put them in the middle of an empty space."""
    rows = [row for line in lines for row in wrapped(line, width)]
    for row in rows:
        row.rstrip()
    return [Text()] * ((height - len(rows)) // 2) + [centred(row, width) for row in rows]


def legend(*entries: tuple[str, str, str]) -> Text:
    """Write a plot's key. Each entry is a glyph, its style and its meaning."""
    return Text("  ").join(
        Text.assemble((glyph, style), f" {meaning}") for glyph, style, meaning in entries
    )


def letters(outcomes: str, between: str = "") -> Text:
    """Write outcomes, each in its own colour."""
    return Text(between).join(Text(o, "faint" if o == MISSED else o) for o in outcomes)
