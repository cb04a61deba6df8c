"""What the tour says once a step's task is done. Spoilers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from rps_tui import wording
from rps_tui.analysis import evidence, verdict
from rps_tui.analysis.fitting import fit
from rps_tui.classroom.answers import answer
from rps_tui.classroom.answers.claims import class_claims
from rps_tui.classroom.answers.results import analyse_class
from rps_tui.classroom.answers.three_answers import how_many
from rps_tui.game.session import Change
from rps_tui.inference.exact import Posterior
from rps_tui.ui.lesson.state import Lesson

NEVER = "never"
PRODUCT = "1/16"  # The answer to the question on the likelihood.


@dataclass(frozen=True)
class Situation:
    """What a step may look at: the lesson, the student's answers, and what is on screen."""

    lesson: Lesson
    answers: Mapping[str, str]
    mode: str = ""
    view: int = 0
    sweep_steps: int = 0
    finished: bool = False  # The sampler.
    revealed: bool = False  # The truth.

    @cached_property
    def model(self) -> Posterior:
        return fit(self.lesson.log.session.outcomes, self.lesson.prior())


def as_change(text: str | None) -> Change | None:
    """Read a saved answer to "after which round?"."""
    if text is None:
        return None
    return int(text) if text.isdecimal() else "none"


def _in_words(text: str) -> str:
    return "no change" if text == NEVER else f"a change after round {text}"


def to_prediction(now: Situation) -> str:
    return f"You expect {_in_words(now.answers['predict'])}. That will shape your prior."


def to_guess(now: Situation) -> str:
    return (
        f"You see {_in_words(now.answers['guess'])}. But the eye finds patterns in pure luck too, "
        "so next we build a model."
    )


def to_likelihood(now: Situation) -> str:
    opening = "Yes" if now.answers["likelihood"] == PRODUCT else "No, the chances multiply"
    return (
        f"{opening}: 1/2 x 1/2 x 1/4 = {PRODUCT}. With 1/3 each it is 1/27, so the first chances "
        "fit these rounds better. A whole game's likelihood uses θ1 up to round k, and then θ2."
    )


def to_prior(now: Situation) -> str:
    chance = wording.percent(now.model.prior_p_change)
    return (
        f"That is a prior: before seeing a round, you give a change in this game a {chance} "
        "chance. The games above are simulated from it."
    )


def to_evidence(now: Situation) -> str:
    return f'You guess "{now.answers["evidence"]}". Now see what the model says.'


def to_verdict(now: Situation) -> str:
    model, guess = now.model, now.answers.get("evidence")
    factor = model.log10_bayes_factor or 0.0
    label = evidence.LABELS[evidence.level(factor)]
    better, worse = ("a change", "none") if factor >= 0 else ("no change", "a change")
    return (
        f"Your rounds are {wording.bayes_factor(abs(factor))} times as likely with {better} as "
        f'with {worse}: "{label}"{", as you guessed" if guess == label else ""}. That takes the '
        f"probability of a change from {wording.percent(model.prior_p_change)}, the prior, to "
        f"{wording.percent(model.p_change)}, the posterior."
    )


def to_count(now: Situation) -> str:
    return (
        f'You guess {now.answers["count"]}. One game says little, so even "no sign" can hide a '
        "change."
    )


def to_pooling(now: Situation) -> str:
    result = analyse_class(*now.lesson.classroom.snapshot())
    alone = sum(group.own.level in evidence.REVEALED for group in result.counted)
    together = answer.changed_count(result.pooled).median if result.pooled else 0
    return (
        f"Judged alone, only {alone} games showed a change. Many weak signs add up, so with the "
        f"games pooled the model finds about {together}. You will soon see if it is right."
    )


def to_how_many(now: Situation) -> str:
    result = analyse_class(*now.lesson.classroom.snapshot())
    if not result.pooled:
        return "The players have told."
    found = how_many(result.pooled, class_claims(result, "board"))
    players, count = found.players or 0, found.model
    place = "inside" if count.low <= players <= count.high else "outside"
    guessed = f" You guessed {now.answers['count']}." if "count" in now.answers else ""
    return (
        f"The players say that {players} groups changed, which is {place} the model's 90% "
        f"interval. The model was never told this: it saw only who won each round.{guessed}"
    )


def to_telling(now: Situation) -> str:
    return f"The truth is {_in_words(now.answers['caught on'])}. The model is never told it."


def to_truth(now: Situation) -> str:
    """Compare the model's answer with what the student told."""
    truth, change = now.lesson.log.session.truth, verdict.change_round(now.model)
    told = truth.change if truth else None
    seen = evidence.level(now.model.log10_bayes_factor) in evidence.REVEALED
    if not isinstance(told, int) or change is None:
        if seen:
            return "You never changed, so the evidence is luck, or a habit that you did not notice."
        return "You never changed, and the model rightly finds no good evidence that you did."
    held, rounds = change.low <= told <= change.high, verdict.between(change.low, change.high)
    found = (
        f"If you changed, the model is 90% sure that it was {rounds}. "
        f"You said {told}, so it is {'right' if held else 'wrong'}."
    )
    if not held:
        return f"{found} Even a good model's 90% interval misses one time in ten."
    if seen:
        return f"{found} The list of who won was enough to show your change."
    return f"{found} The evidence is too weak to prove it, as is usual for one game."
