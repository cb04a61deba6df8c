"""A QR code in terminal cells, black on white in any theme."""

from itertools import zip_longest

import segno
from rich.style import Style
from rich.text import Text

_BLACK, _WHITE = "#000000", "#ffffff"
_BORDERS = (4, 3, 2)  # The standard asks for 4 modules of white. Phones manage with 2.


def qr_code(text: str, width: int, height: int, light: bool = False) -> list[Text]:
    """Return the largest code for `text` that fits, as lines; none if the smallest does not.

    A cell holds two modules, one above the other. The blocks stand for the modules that have the
    colour of the theme's text, so the code is also right on a terminal that shows no colours.
    """
    code = segno.make_qr(text, error="l")
    side = min(width, 2 * height)
    modules = len(code.matrix)
    scale = side // (modules + 2 * _BORDERS[-1])
    if scale == 0:
        return []
    border = next(each for each in _BORDERS if scale * (modules + 2 * each) <= side)
    ink, paper = (_BLACK, _WHITE) if light else (_WHITE, _BLACK)
    # A full block gets its own colour behind it, which fills any gap between a font's lines.
    cells = {
        (False, False): (" ", Style(color=ink, bgcolor=paper)),
        (True, False): ("▀", Style(color=ink, bgcolor=paper)),
        (False, True): ("▄", Style(color=ink, bgcolor=paper)),
        (True, True): ("█", Style(color=ink, bgcolor=ink)),
    }
    rows = [[bool(dark) == light for dark in row] for row in code.matrix_iter(scale, border)]
    white_row = [not light] * len(rows[0])
    return [
        Text.assemble(*(cells[pair] for pair in zip(upper, lower, strict=True)), no_wrap=True)
        for upper, lower in zip_longest(rows[::2], rows[1::2], fillvalue=white_row)
    ]
