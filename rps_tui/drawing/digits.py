"""Numbers and letters large enough for the back row."""

from rich.text import Text

from rps_tui.drawing.layout import Picture, centred

_GLYPHS = "0123456789/AXB?"
_FONT = """
### ##. ### ### #.# ### ### ### ### ### ..# .#. #.# ##. ###
#.# .#. ..# ..# #.# #.. #.. ..# #.# #.# ..# #.# #.# #.# ..#
#.# .#. ### ### ### ### ### ..# ### ### .#. ### .#. ##. .##
#.# .#. #.. ..# ..# ..# #.# ..# #.# ..# #.. #.# #.# #.# ...
### ### ### ### ..# ### ### ..# ### ### #.. #.# #.# ##. .#.
"""
_ROWS = [dict(zip(_GLYPHS, row.split(), strict=True)) for row in _FONT.strip().splitlines()]


def large(text: str, style: str, width: int, height: int, room_for: int = 0) -> Picture:
    """Draw text centred, in block letters as large as fit.

    They are sized for `room_for` characters, so that a growing count does not change size.
    """
    glyphs = max(len(text), room_for)
    across = min((width + 1 - glyphs) // (3 * glyphs), height // 5 * 2)
    if across < 1:
        return [centred(Text(text, style), width)]
    down, gap = (across + 1) // 2, (width - 3 * across * len(text)) // max(len(text) - 1, 1)
    rows = ((" " * min(gap, across)).join(row[glyph] for glyph in text) for row in _ROWS)
    drawn = (row.replace("#", "█" * across).replace(".", " " * across) for row in rows)
    return [centred(Text(row, style), width) for row in drawn for _ in range(down)]
