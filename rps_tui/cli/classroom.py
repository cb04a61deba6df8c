"""The board of all groups, and their pooled answer. New and growing files appear by themselves."""

import argparse
from typing import TYPE_CHECKING

from rps_tui.classroom.results import ClassResult, GroupResult, analyse_class
from rps_tui.cli import app, arguments, class_inputs, inputs, records
from rps_tui.cli.output import strict_json
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.phones import options as phone_options
from rps_tui.sheets import opening

if TYPE_CHECKING:
    from rps_tui.ui.app import RpsApp


def add_arguments(parser: arguments.Parser) -> None:
    arguments.add_paths(parser)
    parser.add_argument("--json", action="store_true", help="print JSON and exit")
    class_inputs.add_arguments(parser)
    phone_options.add_arguments(parser)
    app.add_hide_verdict(parser)
    arguments.add_style(parser)
    arguments.add_prior(parser)
    arguments.add_sampler(parser)


def run(args: argparse.Namespace) -> int:
    return _print_json(args) if args.json else _open_board(args)


def _open_board(args: argparse.Namespace) -> int:
    if inputs.STDIN in args.paths:
        raise UserError("the board watches files, not stdin. Add --json, or give a file.")
    first = args.paths[0]
    may_be_new = args.phones and not first.name.lower().endswith(opening.SUFFIXES)
    for path in args.paths[1:] if may_be_new else args.paths:
        with disk.naming_errors(path):
            path.stat()
    app.require_terminal("rps-tui class PATH --json")
    with disk.naming_errors(first):
        if may_be_new and not first.exists():
            first.mkdir(parents=True)
    classroom = class_inputs.open_class(args)
    phone_options.check(args, next((path for path in args.paths if path.is_dir()), first))
    lesson = app.new_lesson(args, arguments.chosen_prior(args))
    lesson.use_class(classroom)

    async def start(running: "RpsApp") -> None:
        from rps_tui.ui.board.screen import BoardScreen

        board = running.main_screen
        assert isinstance(board, BoardScreen)
        board.phones_flags = args.host, args.port, args.rounds
        if args.phones:
            with running.reporting_errors():
                await board.action_phones(ask=False)

    return app.launch(lesson, "class", args, start)


def _print_json(args: argparse.Namespace) -> int:
    classroom = class_inputs.open_class(args)
    phone_options.check(args, classroom.folder)
    exit_code = class_inputs.describe(classroom)
    print(strict_json(_class_record(analyse_class(*classroom.snapshot()))))
    return exit_code


def _class_record(result: ClassResult) -> records.JsonObject:
    pooled = result.pooled
    if pooled is None:
        raise UserError(result.why_not_pooled or "the class could not be pooled")
    return {
        "title": result.state.title or None,
        "date": result.state.date or None,
        "groups": [_group_record(group) for group in result.groups],
        "pooled": {
            "log10_bayes_factor": pooled.log10_bayes_factor,
            "changed_pmf": pooled.changed_pmf,
            "pi_mean": pooled.pi_mean,
            "theta2_mean": pooled.theta2_mean,
            "caveats": pooled.caveats,
            "p_no_rock": pooled.p_no_rock,
            "strategy_shares": pooled.strategy_shares,
            "groups": [
                {
                    "name": each.group.name,
                    "p_change": each.pooled.p_change,
                    "p_a_free": each.pooled.p_a_free,
                    "strategy": each.pooled.strategy,
                }
                for each in result.groups
                if each.pooled is not None
            ],
        },
    }


def _group_record(result: GroupResult) -> records.JsonObject:
    group, truth = result.group, result.group.session.truth
    return records.group(group.session, result.own.model) | {
        "file": disk.display_path(group.path) if group.path else None,
        "copy_of": group.copy_of and group.copy_of.name,
        "left_out": group.left_out,
        "truth": truth and {"cards": truth.cards, "change": truth.change},
        "prediction": group.session.prediction,
        "guess": group.session.guess,
    }
