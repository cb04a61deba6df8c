"""What `class --json` prints. Unlike the board, it gives guesses and truths before the reveal."""

from rps_tui.classroom.answers.claims import class_claims
from rps_tui.classroom.answers.results import ClassResult, GroupResult
from rps_tui.classroom.answers.three_answers import who_was_closer
from rps_tui.cli import records
from rps_tui.errors import UserError
from rps_tui.files import disk


def class_record(result: ClassResult) -> records.JsonObject:
    pooled = result.pooled
    if pooled is None:
        raise UserError(result.why_not_pooled or "the class could not be pooled")
    closer = who_was_closer(class_claims(result, "script"))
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
            "typical_change": pooled.typical_change,
            "groups": [
                {
                    "name": each.group.name,
                    "p_change": each.pooled.p_change,
                    "p_a_free": each.pooled.p_a_free,
                    "strategy": each.pooled.strategy,
                    "k_median": each.pooled.k_median,
                    "k_90": each.pooled.k_90,
                }
                for each in result.groups
                if each.pooled is not None
            ],
        },
        "closer": {"model": closer.model, "observers": closer.observers, "tie": closer.tie},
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
