"""The tour's steps: what each says, what it asks for, and how it responds. Spoilers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from rps_tui import wording
from rps_tui.analysis import evidence, verdict
from rps_tui.analysis.fitting import fit
from rps_tui.classroom import answer
from rps_tui.classroom.results import analyse_class
from rps_tui.inference.exact import Posterior
from rps_tui.ui.lesson.state import Lesson

ROUNDS, FEWEST_ROUNDS = 100, 30
NEVER = "never"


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


@dataclass(frozen=True)
class Question:
    text: str
    label: str
    options: tuple[str, ...] = ()  # With none, the answer is typed.


@dataclass(frozen=True)
class Step:
    name: str
    mode: str  # The screen that it opens, and the key of the view there.
    view: str
    text: str
    task: str
    done: Callable[[Situation], bool]
    response: Callable[[Situation], str]
    question: Question | None = None


def _the_secret(now: Situation) -> str:
    secret = "Its card forbids Rock, so your Paper could never win."
    if now.answers["caught on"] == NEVER:
        return f"{secret} Many players never notice. Will an observer see that nothing changed?"
    return f"{secret} Dropping Paper lifts your wins from a third to half. Can an observer tell?"


def _the_prior(now: Situation) -> str:
    chance = wording.percent(now.model.prior_p_change)
    return (
        f"That is a prior: before seeing a round, you give a change in this game a {chance} "
        "chance. The games above are simulated from it."
    )


def _the_guess(now: Situation) -> str:
    return (
        f'You guess "{now.answers["guess"]}". To find out we need the posterior: the prior, '
        "updated by the rounds. A Gibbs sampler builds it from random samples."
    )


def _the_verdict(now: Situation) -> str:
    factor = now.model.log10_bayes_factor or 0.0
    label, guess = evidence.LABELS[evidence.level(factor)], now.answers.get("guess")
    better, worse = ("a change", "none") if factor >= 0 else ("no change", "a change")
    guessed = f', though you guessed "{guess}"' if guess else ""
    return (
        f"Your rounds are {wording.bayes_factor(abs(factor))} times as likely with {better} as "
        f'with {worse}. That is "{label}"{", as you guessed" if guess == label else guessed}. '
        "It takes 3 times for moderate evidence, and 10 for strong."
    )


def _the_comparison(now: Situation) -> str:
    told, change = now.answers.get("caught on", NEVER), verdict.change_round(now.model)
    seen = evidence.level(now.model.log10_bayes_factor) in evidence.REVEALED
    if told == NEVER or change is None:
        if seen:
            return "You never caught on, so this is luck, or a habit that you did not notice."
        return "You never caught on, and the observer rightly claims no change."
    inside = "holds" if change.low <= int(told) <= change.high else "misses"
    found = f"The model's best guess is {change}, which {inside} your round {told}."
    if seen:
        return f"{found} Who won was enough to give you away."
    return f"{found} Too weak to prove it, as is usual: one game is little data."


def _the_class(now: Situation) -> str:
    result = analyse_class(*now.lesson.classroom.snapshot())
    alone = sum(group.own.level in evidence.REVEALED for group in result.counted)
    truths = [group.group.session.truth for group in result.counted]
    really = sum(bool(truth and truth.change != "none") for truth in truths)
    together = answer.changed_count(result.pooled).median if result.pooled else 0
    guessed = f"; you guessed {now.answers['count']}" if "count" in now.answers else ""
    return (
        f"Alone, {alone} games showed a change. Pooled, each lends strength to the others, and the "
        f"model finds about {together}. Really {really} changed{guessed}."
    )


STEPS = (
    Step(
        "play",
        "play",
        "",
        "You and the computer each hold a secret card. Yours allows every move; its card limits "
        "it somehow. Try to win.",
        f"Play {ROUNDS} rounds with r, p and s.",
        lambda now: now.lesson.log.session.n >= ROUNDS,
        lambda now: f"That was {ROUNDS} rounds. Did you notice anything about its moves?",
    ),
    Step(
        "caught on",
        "play",
        "",
        "A player who notices the limit plays differently from then on. Only you know if you did.",
        "Press > to say when.",
        lambda now: "caught on" in now.answers,
        _the_secret,
        Question(
            f"After which round did you change how you played? If you did not, type {NEVER}.",
            "After round",
        ),
    ),
    Step(
        "observe",
        "observe",
        "",
        "Now be the observer, who sees no moves or cards: only who won each round. From that "
        "alone, did play change, and when?",
        "Press F3, or ctrl+n.",
        lambda now: now.mode == "prior",
        lambda now: "A Bayesian starts here, with what they believe before seeing the rounds.",
    ),
    Step(
        "prior",
        "prior",
        "",
        "When would a typical player catch on? Say it in words, such as about round 40, give or "
        "take 20.",
        "Press ↓ five times, then type both, with ↓ between.",
        lambda now: "v" in now.lesson.viewed.chosen_prior and not now.lesson.prior_error,
        _the_prior,
    ),
    Step(
        "guess",
        "observe",
        "",
        "Here are the rounds again. How strongly do they show a change?",
        "Press > to guess.",
        lambda now: "guess" in now.answers,
        _the_guess,
        Question(
            "What evidence of a change will the observer find in your game?",
            "Your guess",
            ("cannot tell", "no sign", "moderate", "strong"),
        ),
    ),
    Step(
        "sweep",
        "analyse",
        "4",
        "We know neither k, the last round before the change, nor θ1 and θ2, the chances before "
        "and after. A Gibbs sampler picks each in turn, given the others.",
        "Press s three times.",
        lambda now: now.view == 4 and now.sweep_steps == 3,
        lambda now: (
            "That sweep made one sample of k. One says little, but repeat it thousands of times "
            "and each k comes up as often as the posterior says. "
            "The first few, the burn-in, are dropped."
        ),
    ),
    Step(
        "samples",
        "analyse",
        "1",
        "The bars count the samples of k. The dots are the exact posterior, which this small "
        "model happens to have.",
        "Press r, and watch to the end.",
        lambda now: now.finished,
        lambda now: (
            "The bars met the dots. That is why we sample here: most real models have no dots, "
            "and you have now seen that the method finds them. F1 defines the other words here."
        ),
    ),
    Step(
        "verdict",
        "analyse",
        "1",
        "The bars say when, but did play change at all? The Bayes factor says how many times "
        "better a change explains the rounds than none.",
        "Press v.",
        lambda now: not now.lesson.verdict_hidden,
        _the_verdict,
    ),
    Step(
        "truth",
        "analyse",
        "1",
        "The observer's work is done. Hold it against your own account.",
        "Press t.",
        lambda now: now.revealed,
        _the_comparison,
    ),
    Step(
        "count",
        "class",
        "1",
        "In a class, a dozen groups play. These twelve are simulated, and each is judged alone.",
        "Press > to guess how many changed.",
        lambda now: "count" in now.answers,
        lambda now: (
            f"You guess {now.answers['count']}. One game is little data: "
            'even "no sign" can hide a change.'
        ),
        Question("How many of the twelve groups really changed?", "Groups"),
    ),
    Step(
        "pool",
        "class",
        "1",
        "Every group played under the same rules, so each tells us what to look for in the others.",
        "Press 2 to pool them.",
        lambda now: now.mode == "class" and now.view == 2,
        _the_class,
    ),
    Step(
        "end",
        "analyse",
        "1",
        "That is the lesson: a prior, the data, and a sampler that joins them. Views 1 to 9 say "
        "more about your game, and ? explains each.",
        "F10 quits.",
        lambda now: False,
        lambda now: "",
    ),
)
