"""Further checks of the model against what the players say, for the report and the board's `i`."""

from collections.abc import Sequence
from statistics import mean

from rps_tui import wording
from rps_tui.classroom.answers.answer import likelier_holder
from rps_tui.classroom.answers.claims import Claims


def other_scores(groups: Sequence[Claims]) -> list[str]:
    """Return a sentence or two for each score that can be worked out so far."""
    playing = [each for each in groups if each.interval]
    scores = _average_miss(playing), _whether(playing), _intervals(playing), _holders(playing)
    return [score for score in scores if score]


def _average_miss(groups: Sequence[Claims]) -> str:
    """Compare both sides over the same groups. If nobody guessed, score the model alone."""
    scored = [each for each in groups if each.winner] or [each for each in groups if each.truth]
    if not scored:
        return ""
    model = mean(each.miss(each.model) or 0 for each in scored)
    over = wording.count(len(scored), "group")
    said = f"On average over {over}, the model was {model:,.1f} rounds from the truth"
    if scored[0].winner:
        said += f", and the observers {mean(each.miss(each.observer) or 0 for each in scored):,.1f}"
    return f"{said}."


def _whether(groups: Sequence[Claims]) -> str:
    told = [each for each in groups if each.truth]
    if not told:
        return ""
    model = [(each.model == "none") == (each.truth == "none") for each in told]
    observers = [(e.observer == "none") == (e.truth == "none") for e in told if e.observer]
    said = f"On whether a group changed at all, the model was right in {_share(model)}"
    return f"{said}, and the observers in {_share(observers)}." if observers else f"{said}."


def _intervals(groups: Sequence[Claims]) -> str:
    changed = [each for each in groups if each.interval_held is not None]
    if not changed:
        return ""
    held = _share([bool(each.interval_held) for each in changed])
    width = mean(each.interval.high - each.interval.low for each in changed if each.interval)
    return (
        f"Among the groups that changed, the model's 90% interval held the true round in {held}. "
        f"On average it was {wording.count(round(width), 'round')} wide."
    )


def _holders(groups: Sequence[Claims]) -> str:
    named = [each for each in groups if each.holder and likelier_holder(each.p_a_free)]
    if not named:
        return ""
    right = _share([likelier_holder(each.p_a_free) == each.holder for each in named])
    expected = sum(max(each.p_a_free, 1 - each.p_a_free) for each in named)
    return (
        f"The model named the free player correctly in {right}. "
        f"From how sure it was, we would expect about {expected:,.0f}."
    )


def _share(right: Sequence[bool]) -> str:
    return f"{sum(right):,} of {len(right):,}"
