"""The games that a command was given."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rps_tui import limits
from rps_tui.cli.output import note
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import Session
from rps_tui.sheets import opening
from rps_tui.sheets.opening import NO_OPTIONS, GameFile, ReadOptions

STDIN = Path("-")


@dataclass(frozen=True)
class Inputs:
    """The games that could be read, and what went wrong with the rest."""

    games: tuple[Session, ...]
    read: tuple[str, ...]  # What each file held, in words.
    paths: tuple[Path, ...]
    errors: tuple[str, ...]  # Of bad files and bad rows. They have been named on stderr.
    notes: tuple[str, ...] = ()  # What the reader assumed, for a report.

    @property
    def exit_code(self) -> int:
        return 2 if self.errors else 0

    def check_output(self, path: Path, force: bool) -> None:
        """Refuse to write over a game that was read, or over any file without `force`."""
        if path.exists() and any(path.samefile(read) for read in self.paths):
            raise UserError(
                f"{disk.display_path(path)} holds a game. Choose another name to write to."
            )
        disk.check_new(path, force)


def add_reading(parser: argparse.ArgumentParser) -> None:
    """Add `--lines` and `--columns` to a command that reads score sheets."""
    flags = parser.add_argument_group("a score sheet whose headings do not settle how to read it")
    flags.add_argument(
        "--lines",
        choices=("groups", "rounds"),
        help="each line of letters is a group, or the lines are one game",
    )
    flags.add_argument(
        "--columns",
        metavar="ROLE=HEADING,...",
        help="which columns hold outcome, group, round, or the moves a and b, by heading or "
        "number; other columns are ignored",
    )


def read_options(args: argparse.Namespace) -> ReadOptions:
    """The values of the flags that `add_reading` added."""
    return ReadOptions(args.lines, args.columns)


def load(
    paths: Sequence[Path], group: str | None = None, options: ReadOptions = NO_OPTIONS
) -> Inputs:
    """Read files, folders and stdin. Bad files and rows are named, and the rest are returned."""
    scanner = opening.FolderScanner(path for path in paths if path != STDIN)
    sources = list(scanner.read(lambda _: options))
    if STDIN in paths:
        sources.append(opening.open_stream(sys.stdin.buffer, options))
    note_skipped(scanner.skipped)
    good = [source for source in sources if not source.error]
    errors = _errors(sources)
    note_errors(errors, any_game=bool(good))
    found = tuple(game for source in good for game in source.games)
    limits.GROUPS.check(len(found))
    return Inputs(
        found if group is None else (opening.only_group(found, group),),
        tuple(f"Read {_name(source)}: {source.summary()}" for source in good),
        tuple(source.path for source in good if source.path),
        tuple(errors),
        tuple(f"{_name(source)}: {text}" for source in good for text in source.notes),
    )


def note_skipped(paths: Sequence[Path]) -> None:
    for path in paths:
        note(f"{disk.display_path(path)}: skipped, since this kind of file holds no games")


def note_errors(errors: Sequence[str], any_game: bool) -> None:
    """Name the bad files and rows on stderr. If no game was read, raise the last as an error."""
    for error in errors if any_game else errors[:-1]:
        note(f"rps-tui: {error}")
    if not any_game:
        raise UserError(errors[-1] if errors else "no sessions or score sheets in that folder")


def _errors(sources: Sequence[GameFile]) -> list[str]:
    of_rows = (f"{_name(source)}: {row.message}" for source in sources for row in source.bad_rows)
    return [*(source.error for source in sources if source.error), *of_rows]


def _name(source: GameFile) -> str:
    return disk.display_path(source.path) if source.path else "stdin"


def only_game(inputs: Inputs, needed_by: str) -> Session:
    """The one game that was read, or a UserError that asks for `--group`."""
    if len(inputs.games) > 1:
        raise UserError(
            f"{needed_by} takes one group, and there are {len(inputs.games)}. "
            f"Add --group with one of: {opening.some_names(inputs.games)}"
        )
    return inputs.games[0]
