"""Write a class's rounds and groups as CSV tables, and the report's figures as SVG files."""

import argparse
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rps_tui import wording
from rps_tui.analysis.fitting import prior_for, seeded
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.report import class_figures, group_sections
from rps_tui.classroom.results import ClassResult, analyse_class
from rps_tui.classroom.table import board_csv
from rps_tui.cli import arguments, class_inputs
from rps_tui.drawing.svg import SvgFigure
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.files.exports import rounds_csv
from rps_tui.inference.settings import Settings
from rps_tui.sheets.opening import only_group

_TABLES = ("rounds.csv", "groups.csv")
_FIGURES = "figures"
_LONGEST_NAME = 40  # Characters of a group's name in a file's name.


def add_arguments(parser: arguments.Parser) -> None:
    class_inputs.add_writing_arguments(parser, "FOLDER")


def run(args: argparse.Namespace) -> int:
    settings = seeded(arguments.settings(args))
    classroom = class_inputs.open_class(args)
    _check_folder(args.out, classroom)
    exit_code = class_inputs.describe(classroom)
    result = _analyse(classroom)
    if not result.counted:
        raise UserError("every group is left out, so there is nothing to export")
    figures = {}
    if args.group is not None:
        result = _only(result, args.group)
    elif not result.state.is_one_game:
        figures = {f"class-{name}": figure for name, figure in class_figures(result).items()}
    figures |= _group_figures(result, settings)

    tables = rounds_csv(each.group.session for each in result.counted), board_csv(result)
    files: dict[str, Iterable[bytes]] = dict(zip(_TABLES, tables, strict=True))
    files |= {f"{_FIGURES}/{name}.svg": [figure.wide.encode()] for name, figure in figures.items()}
    _write(args.out, files, args.force)
    wrote = f"{', '.join(_TABLES)} and {wording.count(len(figures), 'figure')}"
    print(f"Wrote {wrote} to {disk.display_path(args.out)} (seed {settings.seed})")
    return exit_code


def _check_folder(out: Path, classroom: Classroom) -> None:
    """Refuse a folder in which the tables would replace games, or be read as more of them."""
    if out.exists() and not out.is_dir():
        raise UserError(f"--out: {disk.display_path(out)} is a file. Give a folder's name.")
    written = {out.resolve(), *((out / name).resolve() for name in _TABLES)}
    if any(path.resolve() in written for path in classroom.paths):
        raise UserError(f"--out: the games are in {disk.display_path(out)}. Give another folder.")


def _analyse(classroom: Classroom) -> ClassResult:
    """Analyse the class under the prior that its report has: a lone game keeps its own."""
    state, prior = classroom.snapshot()
    if state.is_one_game:
        prior = prior_for(classroom.record(state.groups[0].id).game, classroom.class_prior.chosen)
    return analyse_class(state, prior)


def _only(result: ClassResult, name: str) -> ClassResult:
    """Keep one group's part of the class's result."""
    game = only_group([each.group.session for each in result.counted], name)
    return replace(result, groups=tuple(g for g in result.counted if g.group.session is game))


def _group_figures(result: ClassResult, settings: Settings) -> dict[str, SvgFigure]:
    """Each group's Figures 1 and 2. Its number in the report keeps like names apart."""
    figures, digits = {}, len(str(len(result.groups)))
    for section in group_sections(result, settings):
        if found := section.findings:
            name = re.sub(r"\W+", "-", section.name[:_LONGEST_NAME]).strip("-")
            for kind, figure in (("change", found.figure1), ("chances", found.figure2)):
                if figure:
                    figures[f"{section.number:0{digits}}-{name}-{kind}"] = figure
    return figures


def _write(folder: Path, files: dict[str, Iterable[bytes]], force: bool) -> None:
    """Write all of the files, or none if one of them is in the way."""
    with disk.naming_errors(folder):
        disk.check_name(folder)
        (folder / _FIGURES).mkdir(parents=True, exist_ok=True)
    for name in files:
        disk.check_new(folder / name, force)
    for name, chunks in files.items():
        disk.write_new(folder / name, chunks, force)
