"""Write a class's rounds and groups as CSV tables, and its figures as SVG and PNG slides."""

import argparse
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from rps_tui import wording
from rps_tui.analysis.fitting import seeded
from rps_tui.classroom.answers.results import ClassResult, analyse_class
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.documents.slides import class_slides, group_slides
from rps_tui.classroom.documents.table import board_csv
from rps_tui.cli import arguments, class_inputs, reported_class
from rps_tui.cli.output import note, with_progress
from rps_tui.drawing.slides import missing_letters, png
from rps_tui.errors import UserError
from rps_tui.files import disk, figure_folder
from rps_tui.files.exports import rounds_csv
from rps_tui.sheets.opening import only_group

_TABLES = ("rounds.csv", "groups.csv")
_FIGURES = "figures"


def add_arguments(parser: arguments.Parser) -> None:
    reported_class.add_arguments(parser, "FOLDER")


def run(args: argparse.Namespace) -> int:
    settings = seeded(arguments.settings(args))
    classroom = class_inputs.open_class(args)
    _check_folder(args.out, classroom)
    exit_code = class_inputs.describe(classroom)
    result = analyse_class(*reported_class.snapshot(classroom, args.reveal))
    svgs = {}
    if args.group is not None:
        result = _only(result, args.group)
    elif not result.state.is_one_game:
        svgs = class_slides(result)
    svgs |= group_slides(result, settings)

    tables = rounds_csv(each.group.session for each in result.counted), board_csv(result)
    _write(args.out, dict(zip(_TABLES, tables, strict=True)), svgs, args.force)
    wrote = f"{', '.join(_TABLES)} and {wording.count(len(svgs), 'figure')}"
    print(f"Wrote {wrote} to {disk.display_path(args.out)} (seed {settings.seed})")
    return exit_code


def _check_folder(out: Path, classroom: Classroom) -> None:
    """Refuse a folder in which the tables would replace games, or be read as more of them."""
    if out.exists() and not out.is_dir():
        raise UserError(f"--out: {disk.display_path(out)} is a file. Give a folder's name.")
    written = {out.resolve(), *((out / name).resolve() for name in _TABLES)}
    if any(path.resolve() in written for path in classroom.paths):
        raise UserError(f"--out: the games are in {disk.display_path(out)}. Give another folder.")


def _only(result: ClassResult, name: str) -> ClassResult:
    """Keep one group's part of the class's result."""
    game = only_group([each.group.session for each in result.counted], name)
    return replace(result, groups=tuple(g for g in result.counted if g.group.session is game))


def _write(
    out: Path, tables: Mapping[str, Iterable[bytes]], svgs: Mapping[str, str], force: bool
) -> None:
    """Write all of the files, or none if one of them is in the way."""
    folder = out / _FIGURES
    with disk.naming_errors(out):
        disk.check_name(out)
        folder.mkdir(parents=True, exist_ok=True)
    figures = [folder / f"{name}.{kind}" for name in svgs for kind in ("svg", "png")]
    for path in [*(out / name for name in tables), *figures]:
        disk.check_new(path, force)
    for name, chunks in tables.items():
        disk.write_new(out / name, chunks, force)
    if force:
        figure_folder.remove_figures(folder)
    others = sorted(set(figure_folder.figures_in(folder)) - set(figures))
    figure_folder.write_figures(folder, _figure_files(svgs), force)
    if others:
        note(
            f"{disk.display_path(folder)} also holds {wording.count(len(others), 'picture')} that "
            f"this export did not write, such as {disk.strip_controls(others[0].name)}."
        )
    if letters := sorted(set().union(*map(missing_letters, svgs.values()))):
        note(
            f"No font on this computer has {' '.join(letters[:10])}, so the PNG files show a box "
            "there. Install a font that does, or rename the group. The SVG files are complete."
        )


def _figure_files(svgs: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
    for name in with_progress(list(svgs), "Drawing the figures"):
        yield f"{name}.svg", svgs[name].encode()
        yield f"{name}.png", png(svgs[name])
