"""The games that a command was given."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rps_tui import limits
from rps_tui.cli.output import note
from rps_tui.errors import UserError
from rps_tui.game.session import Session
from rps_tui.storage import files, games

STDIN = Path("-")


@dataclass(frozen=True)
class Inputs:
    games: tuple[Session, ...]
    read: tuple[str, ...]  # What each file held, in words.
    paths: tuple[Path, ...]
    errors: tuple[str, ...]  # Of bad files. They have been named, and the others are here.

    @property
    def exit_code(self) -> int:
        return 2 if self.errors else 0

    def check_output(self, path: Path, force: bool) -> None:
        if path.exists() and any(path.samefile(read) for read in self.paths):
            raise UserError(
                f"{files.display_path(path)} holds a game. Choose another name to write to."
            )
        files.check_new(path, force)


def load(paths: Sequence[Path], group: str | None = None) -> Inputs:
    scanner = games.FolderScanner(path for path in paths if path != STDIN)
    sources = list(scanner.read())
    if STDIN in paths:
        sources.append(games.open_stream(sys.stdin.buffer))
    for path in scanner.passed_over:
        note(f"{files.display_path(path)}: passed over, not a kind of file that holds games")
    errors = [source.error for source in sources if source.error]
    good = [source for source in sources if not source.error]
    if not sources:
        raise UserError("no sessions or score sheets in that folder")
    last = None if good else errors.pop()  # With nothing to go on with, it ends the command.
    for error in errors:
        note(f"rps-tui: {error}")
    if last:
        raise UserError(last)
    found = tuple(game for source in good for game in source.games)
    limits.GROUPS.check(len(found))
    return Inputs(
        found if group is None else (games.only_group(found, group),),
        tuple(
            f"Read {files.display_path(s.path) if s.path else 'stdin'}: {s.summary()}" for s in good
        ),
        tuple(source.path for source in good if source.path),
        tuple(errors),
    )


def only_game(inputs: Inputs, needed_by: str) -> Session:
    if len(inputs.games) > 1:
        raise UserError(
            f"{needed_by} takes one group, and there are {len(inputs.games)}. "
            f"Add --group with one of: {games.some_names(inputs.games)}"
        )
    return inputs.games[0]
