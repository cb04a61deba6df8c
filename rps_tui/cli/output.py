"""Results go to stdout; notes, progress and errors to stderr."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress
from rich.segment import Segment, Segments
from rich.text import Text

from rps_tui.charts.layout import Picture, wrapped
from rps_tui.charts.style import ChartStyle

T = TypeVar("T")


class Printer:
    def __init__(self, args: argparse.Namespace) -> None:
        self._console, self._look = Console(), ChartStyle(args.light, args.plain)
        self.width = min(max(self._console.width, 60), 120) if sys.stdout.isatty() else 80

    def say(self, line: Text | str = "") -> None:
        self.show(wrapped(line, self.width))

    def show(self, picture: Picture) -> None:
        with self._console.capture() as captured:
            for row in picture:
                row = row.copy()
                row.rstrip()
                self._console.print(
                    Segments([*self._look.segments(row), Segment.line()]), crop=False
                )
        sys.stdout.write(captured.get())


def strict_json(value: object) -> str:
    """NumPy's arrays and numbers become Python's. NaN is an error here, never output."""
    return json.dumps(value, allow_nan=False, default=lambda array: array.tolist())


def note(message: str) -> None:
    print(message, file=sys.stderr)


def with_progress(items: Sequence[T], doing: str) -> Iterator[T]:
    """A bar on stderr, unless results are scrolling past on the same terminal."""
    quiet = len(items) < 2 or sys.stdout.isatty() or not sys.stderr.isatty()
    if quiet:
        yield from items
        return
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, description=doing)
