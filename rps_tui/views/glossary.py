"""What each analysis view asks, and how to read it. Nothing here gives the secret away.

Index 0 is view 1. A question fits one row of 80 columns. An explanation fits 12 rows of 76 when
each of its lines is wrapped: first the paragraphs, then a line for each term.
"""

QUESTIONS = (
    "When did play change? Tall bars are likely rounds; watch them meet the dots.",
    "Did this outcome's chance change? See if the hump moves from top to bottom.",
    "What were the chances in each round? A step up or down is the change.",
    "How is one sample made? Three steps, each using the result of the others.",
    "Can we trust the samples? Every chain should look like the exact answer.",
    "Does the prior matter? Only where three bars side by side differ in height.",
    "How did the answer grow? Read down: the rounds take over from the prior.",
    "How often would a game like this reveal a change? Add the top two bars.",
    "If play changed, was it once or more often? See how far the bars moved.",
)


def _explanation(paragraphs: tuple[str, ...], terms: dict[str, str]) -> str:
    definitions = "\n".join(f"{term}: {meaning}." for term, meaning in terms.items())
    return "\n".join(paragraphs) + "\n\n" + definitions


EXPLANATIONS = (
    _explanation(
        (
            "A Gibbs sampler guesses each unknown in turn, at random, given its latest guesses "
            "at the others. The guesses, called samples, pile up into the posterior: these bars. "
            "Under them is who won each round.",
            "Why sample, when the verdict is exact? Most real models have no exact answer. This "
            "one has (the dots), so you can watch the method get it right.",
        ),
        {
            "k": "the last round before the change",
            "Prior, posterior": "what we believe before, and after, seeing the rounds",
            "No change seen": "the chance that play stayed the same to the end",
            "Trace": "the samples of one chain (one run of the sampler), in order",
            "Burn-in": "a chain's first samples, dropped because its start was a guess",
            "Bayes factor": "how many times better a change explains the rounds than none",
        },
    ),
    _explanation(
        (
            "Each hump is what we believe about one outcome's chance: before the change at the "
            "top, and after it below, on the same axis. Humps that stand apart mean that the "
            "chance moved. A wide hump means that we are unsure.",
            "The lower hump assumes that there was a change. Whether there was is the verdict's "
            "question.",
        ),
        {
            "θ1, θ2 (theta)": "the chances of A, X and B before and after the change",
            "Samples, exact": "the sampler's answer (bars) and the true posterior (dots)",
            "90%": "a range that holds the chance with probability 90%",
            "Trace": "one chain's latest samples, in order; it should jump about",
            "Mean": "the average of the posterior, our best single guess",
        },
    ),
    _explanation(
        (
            "Each panel follows one outcome's chance through the game. A flat band means that "
            "play stayed the same; a step is a change, and a slope means that we are unsure when "
            "it came. The taller the band, the less we know.",
            "Every round is judged on the whole game, later rounds included.",
        ),
        {
            "Median": "half of the samples lie above it, and half below",
            "Middle half": "the box of a box plot, from the lower to the upper quartile",
            "Whiskers": "they reach the furthest samples within 1.5 box heights of the box",
            "Outliers": "samples beyond the whiskers, shown in a tall window",
            "Panel titles": "the chance in the first round and in the last",
            "Seen": "how often the outcome really came up in those rounds",
        },
    ),
    _explanation(
        (
            "If we knew k, the chances would be easy: count the outcomes on each side of the cut "
            "(steps 1 and 2). If we knew the chances, k would be easy: try every cut and see how "
            "well it fits (step 3). A Gibbs sampler takes turns.",
            "Each step picks at random, so the chain explores and does not just climb.",
        ),
        {
            "Sweep": "the three steps, which make one sample; its k is the next cut",
            "θ1 | k": "θ1 given k. θ1 and θ2 are the chances before and after the cut",
            "Dirichlet": "a distribution of three chances; bigger numbers make it surer",
            "d1/3, d2/3": "the prior, as imaginary rounds added to the real counts",
            "Collapsed": "k taken afresh from its exact posterior, so no chain stays stuck",
        },
    ),
    _explanation(
        (
            "The chains start far apart. If the sampler works they forget where they began, and "
            "every row looks like the exact one. Rows that differ mean that chains are stuck. A "
            "larger window adds traces and more checks.",
            "Chains can also agree and all be wrong. Only an exact answer shows that.",
        ),
        {
            "Chain": "one run of the sampler",
            "R-hat": "near 1 when the chains agree; above 1.1 they do not",
            "ESS": "effective sample size, how many independent samples these are worth",
            "Gap": "the largest error of the samples in P(k is at most some round)",
            "Autocorrelation": "how much a sample resembles the one a lag of steps before",
            "Samplers": "paper has three steps; gibbs and collapsed also take k afresh",
        },
    ),
    _explanation(
        (
            "The same rounds are analysed three times: with the picked number lower (left bars), "
            "as it is, and higher (right). Where bars and verdicts match, the rounds decide. Where "
            "they differ, your answer rests on that part of the prior.",
            "Choose a prior for what you believed beforehand, not for its verdict.",
        ),
        {
            "d1, d2": "how firmly A, X and B are even before and after, in rounds' worth",
            "m, v": "the mean and the variance of k, the last round before the change",
            "Bayes factor": "how many times better a change explains the rounds than none",
            "Verdict": "above 10 strong, 3 to 10 moderate, below 1/3 no sign",
            "No change seen": "the chance that play stayed the same to the end",
        },
    ),
    _explanation(
        (
            "Each row is the answer had we stopped after so many rounds, all under the same "
            "prior. The top row is the prior alone. Further down, the hump gathers where the "
            "change is, if the rounds can tell.",
            "Evidence can fall as well as rise, and it lags: a change shows only once enough "
            "rounds have been played after it.",
        ),
        {
            "Still to come": "the change may lie in rounds that had not been played yet",
            "Bayes factor": "how many times better a change explains the rounds than none",
            "Its bar": "right for a change, left against; four blocks are a factor of 10",
            "θ1, θ2": "mean chances in % before and after, shown in a wide window",
        },
    ),
    _explanation(
        (
            "The computer plays 1,000 games in which we know the truth, and gives each a verdict "
            "under your prior, which stays the same at every length. The bars count those "
            "verdicts.",
            "With a real change, every game short of moderate evidence is a miss: add rounds and "
            "see the misses fall. With no change, every game with evidence is a false alarm.",
        ),
        {
            "Revealed": "the verdict was moderate or strong evidence of a change",
            "Bayes factor": "how many times better a change explains the rounds than none",
            "Lopsided": "A, X and B not equally common. The prior expects an even start, so a "
            "game that is lopsided throughout can look like a change",
        },
    ),
    _explanation(
        (
            "Whether play changed is the verdict's question. This view supposes that it did, and "
            "allows one, two or three changes, each as likely beforehand. So more than one starts "
            "at 67%, and ending near that is no evidence for it.",
            "What counts is how far the rounds move the odds: 3 times is moderate evidence, and "
            "10 times is strong.",
        ),
        {
            "Odds": "the chance of two or three changes against that of one",
            "Chance of a change after each round": "each separate peak is a likely change. With "
            "several changes, the bars add up to more than 100%",
        },
    ),
)

PRIOR_QUESTION = "What do we believe before any round? The games below should look plausible."
PRIOR_EXPLANATION = _explanation(
    (
        "A prior is what you believe before seeing the rounds: when play might change (the "
        "bars), and how even it is before and after. What it says of A goes for X and B too.",
        "The games under them are simulated from your prior. If they look unlike any game that "
        "you could imagine, change it. Ranges hold with 90% chance.",
    ),
    {
        "k": "the last round before the change",
        "d1, d2": "how firmly A, X and B are even before and after, in rounds' worth",
        "m, v": "the mean and variance of k; the bars peak before m, as k has a long tail",
        "kmax": "the largest k allowed; it can lie past the end of the game",
        "No change seen": "the chance that the game ends before any change",
    },
)
