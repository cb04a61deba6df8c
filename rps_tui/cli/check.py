"""Compare the draws of your own sampler with the exact posterior.

The exit code is 0 if they agree, and 1 if they disagree. It is 3 if they are
too few to judge, because they are worth under 100 independent draws or the
sampler looks stuck.
"""

import argparse
import math
from pathlib import Path

from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import mixing
from rps_tui.analysis.fitting import fit, prior_for
from rps_tui.cli import arguments, inputs
from rps_tui.cli.output import Printer, strict_json
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.homework.checking.check import Check, check
from rps_tui.homework.draws.reader import StudentDraws, read_draws
from rps_tui.homework.draws.saving import HEADINGS, saving_code
from rps_tui.homework.homework_file import is_safe_id
from rps_tui.views.change import against_exact

EXIT_CODES = {"agrees": 0, "disagrees": 1, "too few": 3}


def add_arguments(parser: arguments.Parser) -> None:
    parser.add_argument("game", type=Path, metavar="GAME", help="a session or a score sheet")
    parser.add_argument(
        "draws",
        type=Path,
        metavar="DRAWS.csv",
        help="a column headed k, and columns for the chain and the thetas if you have them",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    arguments.add_group(parser)
    inputs.add_reading(parser)
    arguments.add_style(parser)
    arguments.add_prior(parser)


def run(args: argparse.Namespace) -> int:
    chosen = arguments.chosen_prior(args)
    _refuse_class_games(args.game)
    given = inputs.load([args.game], args.group, inputs.read_options(args))
    game = inputs.only_game(given, "check")
    model = fit(game.outcomes, prior_for(game, chosen))
    draws = _read(args.draws)
    found = check(model, draws.k, draws.theta, draws.numbered)
    code = given.exit_code or EXIT_CODES[found.result]
    if args.json:
        print(strict_json({**record(found), "notes": [*given.notes, *draws.notes]}))
        return code

    out = Printer(args)
    chains, length = draws.k.shape
    size = f"{wording.count(chains, 'chain')} of {wording.count(length, 'draw')}"
    size += f", k and {wording.count(len(draws.theta), 'theta column')}"
    for line in given.read:
        out.say(line)
    out.say("; ".join([f"Read {disk.display_path(args.draws)}: {size}", *draws.notes]))
    out.say(f"Prior: {model.prior}")
    out.say()
    out.show(against_exact(model, found.k_pmf, None, out.width, 12))
    out.say()
    out.say(mixing.figures(found.diagnostics))
    out.say(Text(found.finding, "draws" if found.result == "agrees" else "bad"))
    if found.mistake:
        out.say(f"The likely mistake ({found.mistake.name}): {found.mistake.what}.")
    elif found.result == "disagrees":
        out.say(
            "No usual mistake fits. If your sampler used another prior than the one above, "
            "give it with --d1, --d2, --m, --v and --kmax."
        )
    if found.advice:
        out.say(f"What to do: {found.advice}")
    return code


def _read(path: Path) -> StudentDraws:
    """The draws in a file, or a UserError with the cause and the code that saves them rightly."""
    with disk.naming_errors(path):
        data = disk.read(path)
        try:
            return read_draws(data)
        except UserError as error:
            name = f"{path.stem}.csv" if is_safe_id(path.stem) else "draws.csv"
            lines = [
                f"{str(error).removesuffix('.')}.",
                "What to do: save about 20,000 draws, a row for each, under this first line:",
                ",".join(HEADINGS),
                "Put them in a matrix `draws` in just that order, k first:",
                "cbind(k, theta1, theta2) in R, or",
                "np.column_stack([k, theta1, theta2]) in Python.",
                "k alone is enough too: draws <- k in R, or draws = k in Python.",
                "Then this line saves the file.",
                *(f"In {language}: {code}" for language, code in saving_code(name).items()),
            ]
            raise UserError("\n".join(lines)) from None


def _refuse_class_games(path: Path) -> None:
    """Refuse the games.csv of a homework's zip, where no student could find their own game."""
    with disk.naming_errors(path):
        if path.is_file() and b"key,outcomes" in disk.read(path)[:20]:
            raise UserError(
                "this holds the games of the whole class. Run your starter script, which saves "
                "yours as game.csv, and give that file."
            )


def record(found: Check) -> dict[str, object]:
    """The result of a check, for JSON."""
    figures = found.diagnostics
    return {
        "result": found.result,
        "mistake": found.mistake.name if found.mistake else None,
        "finding": found.finding,
        "cure": found.advice,
        "draws": figures.draws,
        "ess": figures.ess,
        "rhat": figures.rhat if figures.rhat is not None and math.isfinite(figures.rhat) else None,
        "gap": figures.gap,
    }
