"""Colours and glyphs. A chart names its styles, and a ChartStyle decides how they appear."""

from dataclasses import dataclass
from functools import cached_property

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from rich.theme import Theme

# On a dark and on a light screen. The hues are Okabe and Ito's, which colour-blind viewers tell
# apart, moved just enough to stay different on a terminal with 16 colours.
COLOURS = {
    "A": ("#ffb000", "#a85f00"),
    "X": ("#f078e6", "#b0309c"),
    "B": ("#56c8ff", "#0048c0"),
    "draws": ("#28d228", "#007a3c"),
    "truth": ("#ff6450", "#c81400"),
    "bad": ("#ff6450", "#c81400"),
    "faint": ("#b4b4b4", "#555555"),
}
PAPER = ("#000000", "#ffffff")
INK = ("#ffffff", "#000000")


def _plain_glyphs() -> dict[int, str]:
    """Map each glyph that old console fonts lack to the nearest that they have."""
    table = str.maketrans("▁▂▃▅▆▇▔▏▎▍▋▊▉━┃╷╵┊┈▶◆●▖▗▙▟", "_▄▄▄██─│▌▌▌██─│││:->**▄▄██")
    glyphs = {code: chr(nearest) for code, nearest in table.items()}
    for dots in range(256):
        glyphs[0x2800 + dots] = " ▀▄█"[bool(dots & 0x1B) + 2 * bool(dots & 0xE4)]
    return glyphs


_PLAIN = _plain_glyphs()


@dataclass(frozen=True)
class ChartStyle:
    light: bool = False
    plain: bool = False

    @cached_property
    def _console(self) -> Console:
        chosen = Style(color=INK[self.light], bgcolor=PAPER[self.light], bold=True, reverse=True)
        styles = {"strong": Style(bold=True), "chosen": chosen}
        for name, pair in COLOURS.items():
            colour = pair[self.light]
            styles[name] = Style(color=colour, bold=name != "faint")
            styles[f"on_{name}"] = Style(color=PAPER[self.light], bgcolor=colour)
            styles[f"ink_on_{name}"] = Style(color=INK[self.light], bgcolor=colour, bold=True)
            styles[f"chosen_{name}"] = chosen + styles[name]
        return Console(theme=Theme(styles))

    def segments(self, line: Text) -> list[Segment]:
        """Render a row, with its style names turned into colours."""
        whole = Text.assemble(line)  # Rich ignores a line's own style unless it is a span.
        parts = whole.render(self._console)
        if self.plain:
            return [Segment(part.text.translate(_PLAIN), part.style) for part in parts]
        return list(parts)
