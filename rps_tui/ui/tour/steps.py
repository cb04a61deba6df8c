"""The tour's steps, in the order of the lesson: what each says and asks for. Spoilers."""

from collections.abc import Callable
from dataclasses import dataclass

from rps_tui.ui.tour import responses
from rps_tui.ui.tour.responses import NEVER, PRODUCT, Situation

ROUNDS, FEWEST_ROUNDS = 100, 30
GO_ON = "Press > to go on."


@dataclass(frozen=True)
class Question:
    text: str
    label: str
    options: tuple[str, ...] = ()  # With none, the answer is typed.


@dataclass(frozen=True)
class Step:
    """One step. It may have a `question` to answer, or a task that is done once `goal` is true."""

    name: str
    mode: str  # The screen that it opens...
    text: str
    task: str = GO_ON
    response: Callable[[Situation], str] = lambda now: ""
    question: Question | None = None
    goal: Callable[[Situation], bool] = lambda now: False
    view: str = ""  # ...and the key of the view there.

    def is_done(self, now: Situation) -> bool:
        return self.name in now.answers if self.question else self.goal(now)


STEPS = (
    Step(
        "predict",
        "play",
        "You and the computer each hold a secret card. Your card allows every move, but the "
        "computer's card limits its moves. How soon could a player work out the limit?",
        "Press > to predict.",
        responses.to_prediction,
        Question(
            f"In a game of {ROUNDS} rounds, after which round will a player work out the limit, "
            f"and change how they play? You may also type {NEVER}.",
            "After round",
        ),
    ),
    Step(
        "play",
        "play",
        "Try to win. If you change how you play, remember the round.",
        f"Play {ROUNDS} rounds with r, p and s.",
        lambda now: f"That was {ROUNDS} rounds. Keep whatever you noticed to yourself for now.",
        goal=lambda now: now.lesson.log.session.n >= ROUNDS,
    ),
    Step(
        "guess",
        "observe",
        "Now be the observer, who sees no moves or cards: only who won each round. From that "
        "alone, did play change, and when?",
        "Press > to guess.",
        responses.to_guess,
        Question(
            f"Going only by who won, after which round does play change? Or type {NEVER}.",
            "After round",
        ),
    ),
    Step(
        "model",
        "observe",
        "Suppose that one player never changes, the other changes at most once, and both pick at "
        "random among the moves that they use. Then A, X and B have one set of chances, θ1, up "
        "to some round k, the change point, and another, θ2, after it.",
    ),
    Step(
        "likelihood",
        "observe",
        "Which values of k, θ1 and θ2 fit these rounds? We measure the fit by the likelihood: how "
        "probable these rounds would be with those values.",
        "Press > to work one out.",
        responses.to_likelihood,
        Question(
            "Say that A, X and B have the chances 1/2, 1/4 and 1/4, and rounds are independent. "
            "How likely are the three rounds A, A, B?",
            "Likelihood",
            ("1/27", PRODUCT, "1/8", "5/4"),
        ),
    ),
    Step(
        "prior",
        "prior",
        "The prior is what we believed before seeing any round. Your prediction at the start was "
        "such a belief, about k.",
        "Press ctrl+f to fit the prior to your prediction, or type m and v.",
        responses.to_prior,
        goal=lambda now: "v" in now.lesson.viewed.chosen_prior and not now.lesson.prior_error,
    ),
    Step(
        "dirichlet",
        "prior",
        "θ1 and θ2 each get a Dirichlet prior, which acts like imagined rounds. With d1 = 100 we "
        "imagine 33.33 each of A, X and B, so we are sure that they start nearly equal. With "
        "d2 = 3 we imagine one of each, so real rounds soon count for more.",
    ),
    Step(
        "sweep",
        "analyse",
        "Prior times likelihood gives the posterior: what to believe now. A Gibbs sampler explores "
        "it by picking θ1, θ2 and k in turn, each given the others.",
        "Press s three times.",
        lambda now: (
            'That sweep made one sample. "Dirichlet of" adds the real rounds to the imagined ones, '
            "and θ is picked at random near their shares. Then a likely k is picked."
        ),
        goal=lambda now: now.view == 4 and now.sweep_steps == 3,
        view="4",
    ),
    Step(
        "samples",
        "analyse",
        "Over thousands of sweeps, each k comes up as often as the posterior says. The bars count "
        "these samples. They leave out the first few, which are called the burn-in.",
        "Press r, and watch to the end.",
        lambda now: (
            "The bars have settled on the posterior of k. This small model can also be solved "
            "exactly, as a check. Most cannot, which is why we sample. F1 defines the other words."
        ),
        goal=lambda now: now.finished,
        view="1",
    ),
    Step(
        "evidence",
        "analyse",
        "The bars say when, but did play change at all? The Bayes factor says how many times "
        "more probable your rounds are with a change than without one.",
        "Press > to guess.",
        responses.to_evidence,
        Question(
            "What evidence of a change will the model find in your game? It takes a Bayes factor "
            'of 3 for "moderate", and 10 for "strong". Below 1/3 is "no sign".',
            "Your guess",
            ("cannot tell", "no sign", "moderate", "strong"),
        ),
        view="1",
    ),
    Step(
        "verdict",
        "analyse",
        "The verdict has been hidden so far.",
        "Press v to show it.",
        responses.to_verdict,
        goal=lambda now: not now.lesson.verdict_hidden,
        view="1",
    ),
    Step(
        "secret",
        "analyse",
        "Here is the secret: the computer's card forbids Rock, so your Paper could never win. If "
        "you stop playing Paper, you win half the rounds, not a third. Yet few games show it.",
        "Try → for more rounds, then press >.",
        view="8",
    ),
    Step(
        "count",
        "class",
        "In a class, a dozen groups play. These twelve are simulated, and each is judged alone.",
        "Press > to guess how many changed.",
        responses.to_count,
        Question("How many of the twelve groups really changed?", "Groups"),
        view="1",
    ),
    Step(
        "pool",
        "class",
        "Every group played by the same rules, so each game shows us what to look for in the "
        "others. Looking at all the games together is called pooling.",
        "Press 2 to pool them.",
        responses.to_pooling,
        goal=lambda now: now.mode == "class" and now.view == 2,
        view="1",
    ),
    Step(
        "caught on",
        "analyse",
        "Last of all, the players tell what really happened. Only you know if you changed.",
        "Press > to tell.",
        responses.to_telling,
        Question(
            f"After which round did you change how you played? If you did not, type {NEVER}.",
            "After round",
        ),
        view="1",
    ),
    Step(
        "truth",
        "analyse",
        "Now compare the model's answer with what you told.",
        "Press t.",
        responses.to_truth,
        goal=lambda now: now.revealed,
        view="1",
    ),
    Step(
        "how many",
        "class",
        "One game cannot test a model, but a class can. Now the players of these twelve groups "
        "will tell what really happened.",
        "Press e and Enter.",
        responses.to_how_many,
        goal=lambda now: any(group.revealed for group in now.lesson.classroom.state.groups),
        view="2",
    ),
    Step(
        "closer",
        "class",
        "Each group's observer also guessed the round of the change, as you did. Can the model "
        "do better than that?",
        "Press 3 to see.",
        lambda now: (
            "In each group, the guess that is nearer to the true round wins. Twelve groups are "
            "few, so luck plays a part: in another class the score could be the other way round."
        ),
        goal=lambda now: now.mode == "class" and now.view == 3,
        view="2",
    ),
    Step(
        "when",
        "class",
        "Like you, these groups predicted the round of the change before they played. Were they "
        "right?",
        "Press 5 to see.",
        lambda now: (
            "The top row is what the class believed before it played: a prior. The middle row is "
            "what to believe after the games: a posterior. Enough data can correct a wrong prior."
        ),
        goal=lambda now: now.mode == "class" and now.view == 5,
        view="3",
    ),
    Step(
        "end",
        "analyse",
        "That is the lesson: a prior, a likelihood, and a sampler for their posterior. Views 1 to "
        "9 say more about your game, and ? explains each.",
        "F10 quits.",
        view="1",
    ),
)
STEP_NAMES = tuple(step.name for step in STEPS)
