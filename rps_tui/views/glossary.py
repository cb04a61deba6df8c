"""What each analysis view asks, and how to read it. Nothing here gives the secret away.

Index 0 is view 1. A question fits one row of 80 columns. An explanation fits 12 rows of 76 when
each of its lines is wrapped: first the paragraphs, then a line for each term.
"""

QUESTIONS = (
    "When did play change? Tall bars are likely rounds. They grow to meet the dots.",
    "Did this outcome's chance change? See if the humps are in different places.",
    "What were the chances in each round? A step up or down is the change.",
    "How is one sample made? In three steps, and each uses what the others picked.",
    "Can we trust the samples? Every chain should look like the exact answer.",
    "Does the prior matter? If the three bars in each set are alike, it does not.",
    "How did the answer grow? Read from the top: each row has seen more rounds.",
    "How often would a game like this reveal a change? Add the top two bars.",
    "If play changed, was it once or more often? Compare the two sets of bars.",
)

# The terms that several views use.
_K = {"k": "the last round before the change"}
_BAYES_FACTOR = {"Bayes factor": "how many times better a change explains the rounds than none"}
_NO_CHANGE_SEEN = {"No change seen": "the chance that play stayed the same until the game ended"}
_D1_D2 = {"d1, d2": "how sure we are that A, X, B are equally likely, before and after k"}


def _explanation(paragraphs: tuple[str, ...], terms: dict[str, str]) -> str:
    definitions = "\n".join(f"{term}: {meaning}." for term, meaning in terms.items())
    return "\n".join(paragraphs) + "\n\n" + definitions


EXPLANATIONS = (
    _explanation(
        (
            "A Gibbs sampler guesses each unknown in turn, using its latest guesses for the "
            "others. Each guess is a sample. The bars count the samples of k, and the rows below "
            "them show who won each round.",
            "The dots are the exact answer. For most models it cannot be calculated. Here it "
            "can, so you can see that the samples are right.",
        ),
        {
            **_K,
            "Prior, posterior": "what we believe before, and after, we see the rounds",
            **_NO_CHANGE_SEEN,
            "Trace": "the samples of one chain (one run of the sampler), in order",
            "Burn-in": "a chain's first samples, dropped because its start is a guess",
            **_BAYES_FACTOR,
        },
    ),
    _explanation(
        (
            "Each hump shows what we believe about one outcome's chance. The top one is before "
            "the change, and the bottom one is after it. If they are in different places, the "
            "chance changed. A wide hump means that we are unsure.",
            "The bottom hump assumes that there was a change. The verdict above the plots says "
            "whether there was.",
        ),
        {
            "θ1, θ2 (theta)": "the chances of A, X and B before and after the change",
            "Samples, exact": "the sampler's answer (bars) and the exact answer (dots)",
            "90% sure": "the chance is in this range, with a probability of 90%",
            "Trace": "the latest samples of one run, in order; they should jump about",
            "Mean": "the average of a hump, and our best single guess",
        },
    ),
    _explanation(
        (
            "Each panel follows one outcome's chance through the game. A flat band means that "
            "play stayed the same. A step is a change, and a slope is a change whose round we "
            "are unsure of. The taller the band, the less we know.",
            "The chance in each round is worked out from the whole game.",
        ),
        {
            "Median": "half of the samples are above it, and half are below",
            "Middle half": "the box of a box plot, which holds half of the samples",
            "Whiskers": "lines to the furthest samples within 1.5 box heights of the box",
            "Outliers": "samples beyond the whiskers; only a tall window shows them",
            "Panel titles": "the chance in the first round, and in the last round",
            "Seen": "how often the outcome really happened in those rounds",
        },
    ),
    _explanation(
        (
            "If we knew k, we could find the chances: cut the game at k, and count the outcomes "
            "on each side (steps 1 and 2). If we knew the chances, we could find k: try every "
            "cut, and see how well it fits (step 3). A Gibbs sampler does each in turn.",
            "Each step picks at random, so the sampler tries all the likely answers.",
        ),
        {
            "Sweep": "the three steps, which make one sample; its k is the next cut",
            "θ1 | k": "θ1, if k is known. θ1 and θ2 are the chances before and after k",
            "Dirichlet": "a belief about three chances; larger numbers make it surer",
            "d1/3, d2/3": "the prior, as imagined rounds that are added to the real ones",
            "A fresh k": "one picked from the exact answer, so the sampler cannot stick",
        },
    ),
    _explanation(
        (
            "The chains start far apart. If the sampler works, every row soon looks like the "
            "exact one. If the rows differ, some chains are stuck. A larger window shows traces "
            "and more checks.",
            "Chains can also agree and all be wrong. Only an exact answer can show that.",
        ),
        {
            "Chain": "one run of the sampler",
            "R-hat": "near 1 when the chains agree; above 1.1, they do not",
            "ESS": "effective sample size, or how many independent samples ours are worth",
            "Gap": "the samples' largest error in the chance of a change by any round",
            "Autocorrelation": "how like an earlier sample each one is; lag is how far back",
            "Samplers": '"paper" has only the three steps; the others also pick a fresh k',
        },
    ),
    _explanation(
        (
            "The same rounds are analysed three times: with the picked number lower (left bars), "
            "as it is (middle), and higher (right). If the bars and the verdicts match, that "
            "number hardly matters. If they differ, your answer depends on it.",
            "Choose the prior that says what you believed before the game. Do not choose it for "
            "the verdict that it gives.",
        ),
        {
            **_D1_D2,
            "m, v": "the mean and the variance of k, the last round before the change",
            **_BAYES_FACTOR,
            "Verdict": "above 10 is strong, 3 to 10 moderate, and below 1/3 no sign",
            **_NO_CHANGE_SEEN,
        },
    ),
    _explanation(
        (
            "Each row shows what we would have said if the game had stopped after that many "
            "rounds. The top row is the prior, before any round. Further down, a hump forms at "
            "the change, if the rounds can show it.",
            "Evidence can fall as well as rise. It also comes late: a change shows only when "
            "enough rounds have been played after it.",
        ),
        {
            "Right of the |": "rounds not played yet, where the change could still come",
            **_BAYES_FACTOR,
            "Its bar": "to the right for a change, to the left against; 4 blocks is 10 times",
            "θ1, θ2": "the chances in % before and after; only a wide window shows them",
        },
    ),
    _explanation(
        (
            "The computer plays 1,000 games in which we know the truth, and gives each one a "
            "verdict, using your prior. The bars count those verdicts. Adding rounds moves "
            "neither the change nor the prior.",
            "If there is a real change, more rounds reveal it more often. If there is none, "
            "every game that shows evidence of one is a false alarm.",
        ),
        {
            "Revealed": "the verdict was moderate or strong evidence of a change",
            **_BAYES_FACTOR,
            "Uneven": "A, X and B are not equally likely. The prior expects them to start equal, "
            "so a game that is uneven from round 1 can look like a change",
        },
    ),
    _explanation(
        (
            "The verdict above says whether play changed. This view assumes that it did, and "
            "asks how many times. Before the rounds, one, two and three changes are equally "
            "likely, so the chance of more than one starts at 67%. If it stays near 67%, the "
            "rounds have told us nothing.",
            "If the rounds multiply the odds by 3, that is moderate evidence of more than one "
            "change. If they multiply them by 10, it is strong evidence.",
        ),
        {
            "Odds": "the chance of two or three changes, divided by the chance of one",
            "The plot": "each separate peak is a likely change. With several changes, the bars "
            "add up to more than 100%",
        },
    ),
)

PRIOR_QUESTION = "What do we believe before any round? The games below should look realistic."
PRIOR_EXPLANATION = _explanation(
    (
        "A prior is what you believe before you see the rounds. The bars show when you expect "
        "play to change. The last lines show how far A's chance may be from 1 in 3, with 90% "
        "certainty. The same goes for X and B.",
        "The games are simulated from your prior. If they do not look like games that could "
        "really happen, change the prior.",
    ),
    {
        **_K,
        **_D1_D2,
        "m, v": "the mean and variance of k. The mean can be later than the likeliest k",
        "kmax": "the largest k allowed; it can be after the end of the game",
        **_NO_CHANGE_SEEN,
    },
)
