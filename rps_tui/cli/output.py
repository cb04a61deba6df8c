"""Results go to stdout; notes, progress and errors to stderr.

Rich is imported only where it is used, so that JSON does not wait for it.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from rps_tui.files.disk import strip_controls

if TYPE_CHECKING:
    from rich.text import Text

    from rps_tui.drawing.layout import Picture

T = TypeVar("T")


class Printer:
    """Prints text and charts to stdout, in colour on a terminal."""

    def __init__(self, args: argparse.Namespace) -> None:
        from rich.console import Console

        from rps_tui.drawing.style import ChartStyle

        class Stdout(Console):
            def on_broken_pipe(self) -> None:
                raise BrokenPipeError  # Rich would exit with 1, which `check` keeps for a result.

        self._console = Stdout()
        # The classic Windows console's fonts have no braille.
        classic = self._console.legacy_windows and sys.stdout.isatty()
        self._style = ChartStyle(args.light, args.plain or classic)
        self.width = min(max(self._console.width, 60), 120) if sys.stdout.isatty() else 80

    def say(self, line: "Text | str" = "") -> None:
        """Print a line, wrapped to the width."""
        from rps_tui.drawing.layout import wrapped

        self.show(wrapped(strip_controls(line) if isinstance(line, str) else line, self.width))

    def show(self, picture: "Picture") -> None:
        """Print rows as they are, but for spaces at their ends."""
        from rich.segment import Segment, Segments

        segments = []
        for row in picture:
            row = row.copy()
            row.rstrip()
            segments += [*self._style.segments(row), Segment.line()]
        self._console.print(Segments(segments), crop=False)


def strict_json(value: object) -> str:
    """Write a value, which may hold NumPy's arrays and numbers, as JSON. NaN raises ValueError."""
    return json.dumps(value, allow_nan=False, default=lambda array: array.tolist())


def note(message: str) -> None:
    """Print a note or an error to stderr, without control codes from the text that it quotes."""
    print(strip_controls(message), file=sys.stderr)


def with_progress(items: Sequence[T], doing: str) -> Iterator[T]:
    """Yield the items, with a bar on stderr unless results scroll past on the same terminal."""
    if len(items) < 2 or sys.stdout.isatty() or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, description=doing)
