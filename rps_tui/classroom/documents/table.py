"""The board as a CSV file, with one row a group."""

from collections.abc import Iterator

from rps_tui.classroom.answers import answer as words
from rps_tui.classroom.answers.results import ClassResult, GroupResult
from rps_tui.files.exports import table_csv
from rps_tui.game.outcomes import MISSED, tallies


def board_csv(result: ClassResult) -> Iterator[bytes]:
    """Return the file's bytes. The class must have at least one group."""
    rows = [_row(group) for group in result.groups]
    return table_csv(rows[0], (row.values() for row in rows))


def _row(result: GroupResult) -> dict[str, object]:
    group, own, pooled = result.group, result.own, result.pooled
    a_wins, draws, b_wins = tallies(own.outcomes)
    truth = group.session.truth
    return {
        "name": group.name,
        "n": group.session.n,
        "a_wins": a_wins,
        "draws": draws,
        "b_wins": b_wins,
        "missed": own.outcomes.count(MISSED),
        "verdict": own.level,
        "log10_bayes_factor": own.model.log10_bayes_factor,
        "p_change": own.model.p_change,
        "k_mode": own.change and own.change.mode,
        "k_90_low": own.change and own.change.low,
        "k_90_high": own.change and own.change.high,
        "pooled_p_change": pooled and pooled.p_change,
        "p_a_free": pooled and pooled.p_a_free,
        "copy_of": group.copy_of and group.copy_of.name,
        "left_out": group.left_out,
        "file": group.file,
        "strategy": pooled and words.likeliest_strategy(pooled),
        "true_free_player": truth and truth.free_player,
        "true_change": truth and truth.change,
        "prediction": group.session.prediction,
        "guess": group.session.guess,
    }
