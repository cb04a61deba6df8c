"""The board of all groups, and their pooled answer. New and growing files appear by themselves."""

import argparse

from rps_tui.analysis.classroom import ClassResult, GroupResult, analyse_class
from rps_tui.cli import arguments, class_inputs, inputs, records
from rps_tui.cli.output import strict_json
from rps_tui.errors import UserError
from rps_tui.storage import files


def add_arguments(parser: arguments.Parser) -> None:
    arguments.add_paths(parser)
    parser.add_argument("--json", action="store_true", help="print JSON and exit")
    class_inputs.add_arguments(parser)
    arguments.add_look(parser)
    arguments.add_prior(parser)
    arguments.add_sampler(parser)


def run(args: argparse.Namespace) -> int:
    if args.json:
        room = class_inputs.open_class(args)
        exit_code = class_inputs.describe(room)
        print(strict_json(_class_record(analyse_class(*room.snapshot()))))
        return exit_code
    if inputs.STDIN in args.paths:
        raise UserError("the board watches files, not stdin. Add --json, or give a file.")
    from rps_tui.cli import app

    desk = app.new_desk(args, arguments.chosen_prior(args))
    desk.open_class(args.paths)
    return app.launch(desk, "class", args, instead="rps-tui class PATH --json")


def _class_record(result: ClassResult) -> records.Record:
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


def _group_record(result: GroupResult) -> records.Record:
    group, truth = result.group, result.group.session.truth
    return records.group(group.session, result.own.model) | {
        "file": files.display_path(group.path) if group.path else None,
        "copy_of": group.copy_of and group.copy_of.name,
        "left_out": group.left_out,
        "truth": truth and {"cards": truth.cards, "change": truth.change},
    }
