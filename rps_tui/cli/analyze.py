"""Was there a change, and where? The verdict and the plots, or JSON, for each game."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from rps_tui import limits
from rps_tui.analysis import mixing
from rps_tui.analysis.fitting import fit, prior_for, seeded, start_chains
from rps_tui.analysis.several import several_for
from rps_tui.cli import arguments, inputs, records
from rps_tui.cli.output import Printer, note, strict_json, with_progress
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import Session
from rps_tui.inference.diagnostics import diagnose
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings


def add_arguments(parser: arguments.Parser) -> None:
    arguments.add_paths(parser)
    arguments.add_group(parser)
    inputs.add_reading(parser)
    parser.add_argument(
        "--rounds", type=arguments.count, metavar="N", help="only the first N rounds"
    )
    parser.add_argument("--several-changes", action="store_true", help="allow up to three changes")
    parser.add_argument("--json", action="store_true", help="print JSON instead")
    parser.add_argument("--draws-csv", type=Path, metavar="FILE", help="write the draws there")
    arguments.add_force(parser)
    arguments.add_style(parser)
    arguments.add_prior(parser)
    arguments.add_sampler(parser)


def run(args: argparse.Namespace) -> int:
    chosen, settings = arguments.chosen_prior(args), seeded(arguments.settings(args))
    given = inputs.load(args.paths, args.group, inputs.read_options(args))
    if args.draws_csv:
        inputs.only_game(given, "--draws-csv")
        given.check_output(args.draws_csv, args.force)
        if not settings.draws:
            raise UserError("--draws-csv needs draws. Leave out --draws 0.")

    ready, refused = [], []
    for game in given.games:
        try:
            with disk.naming_errors(game.name):
                ready.append(_prepare(game, chosen, settings, args))
        except UserError as error:
            refused.append(error)
    if not ready:
        raise refused[0]
    for refusal in refused:
        note(f"rps-tui: {refusal}")

    printer = None if args.json else Printer(args)
    for line in given.read:
        (printer.say if printer else note)(line)
    # One group at a time, so that memory does not grow with the class.
    for i, (game, prior) in enumerate(with_progress(ready, "Analysing")):
        if record := _analyse(game, prior, settings, args, printer):
            print(",\n" if i else '{"groups": [', strict_json(record), sep="", end="")
    if args.json:
        print("]}")
    return 2 if refused else given.exit_code


def _prepare(
    game: Session, chosen: dict[str, float], settings: Settings, args: argparse.Namespace
) -> tuple[Session, Prior]:
    """Cut a game to --rounds, find its prior, and check it against the limits."""
    prior = prior_for(game, chosen)
    game = replace(game, outcomes=game.outcomes[: args.rounds])
    if args.several_changes:
        limits.SEVERAL_CHANGES_ROUNDS.check(game.n)
    if settings.draws:
        limits.CHAIN_ROUNDS.check(settings.chains * game.n)
    return game, prior


def _analyse(
    game: Session,
    prior: Prior,
    settings: Settings,
    args: argparse.Namespace,
    printer: Printer | None,
) -> records.JsonObject | None:
    """Analyse one game. Print it if there is a printer, and otherwise return its JSON record."""
    model, chains, found = fit(game.outcomes, prior), None, None
    several = several_for(model) if args.several_changes else None
    if settings.draws:
        chains = start_chains(model, settings)
        chains.advance(settings.sweeps)
        found = diagnose(chains.draws.k, model.k_cdf)
        if args.draws_csv:
            from rps_tui.files import exports

            rows = exports.draws_csv(np.random.default_rng(settings.seed), chains.draws, model)
            disk.write_new(args.draws_csv, rows, args.force)
    if printer:
        from rps_tui.cli.summary import print_summary  # JSON need not wait for the charts.

        print_summary(printer, game, model, chains, found, several)
        return None
    if found and (warning := mixing.warning(found)):
        note(f"{game.name}: {warning}")
    return records.group(
        game, model, records.draws(found, settings.seed) if found else None, several
    )
