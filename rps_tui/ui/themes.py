"""The two themes: black on white and white on black, since a projector has little contrast."""

from textual.theme import Theme

from rps_tui.drawing.style import COLOURS, INK, PAPER, ChartStyle

THEMES = [
    Theme(
        name=name,
        primary=COLOURS["B"][light],
        foreground=INK[light],
        background=PAPER[light],
        surface=("#303030", "#e4e4e4")[light],
        panel=PAPER[light],
        dark=not light,
    )
    for light, name in enumerate(("rps-dark", "rps-light"))
]


def theme_for(style: ChartStyle, no_color: bool) -> str:
    """The theme's name. Under NO_COLOR it is Textual's own, which sets no colours."""
    return ("ansi" if no_color else "rps") + ("-light" if style.light else "-dark")
