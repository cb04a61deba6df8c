"""The opponent that weighs many small models of you by how well each has predicted.

Every model, or expert, is `frequency` over again: three counts on top of a Dirichlet(1, 1, 1)
prior. They differ in what they count and in how fast they forget.

* A context expert counts your moves in the rounds that began as this one does.
* A clue expert counts how often you played 0, 1 or 2 places after a clue, which is a move known
  before the round. If the clue is my own usual move and you keep playing one place after it, then
  you have worked me out, and this expert says so.
"""

from collections import defaultdict, deque
from collections.abc import Hashable
from functools import partial

import numpy as np

from rps_tui.game.moves import MOVES
from rps_tui.game.opponents.habits import Habits
from rps_tui.game.opponents.precedents import Precedents
from rps_tui.game.opponents.protocol import Floats, Round, code, expected_scores

# A context is this many of your last moves, with this many of mine.
CONTEXTS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (2, 2), (3, 0), (0, 3))
DEPTH = max(map(max, CONTEXTS))

# What is left of old counts each time that a new one is added. Each rate makes its own expert.
CONTEXT_DISCOUNTS = np.array([1, 0.9, 0.5])
CLUE_DISCOUNTS = np.array([1, 0.95, 0.8])
# The same for an expert's record, so that the last 50 rounds or so decide its weight.
RECORD_DISCOUNT = 0.98

# The number of clues: two for each context at each rate, each recent round and each precedent.
CLUES = 2 * (len(CONTEXTS) * len(CONTEXT_DISCOUNTS) + 2 + Precedents.KINDS)

ONE_COUNT = np.eye(3)
# [clue, move]: how many places after the clue the move comes.
PLACES = (np.arange(3) - np.arange(3)[:, None]) % 3


class Adaptive:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._recent: deque[Round] = deque(maxlen=DEPTH)  # The latest first.
        self._precedents = Precedents()
        self._habits = Habits()

        rates = len(CONTEXT_DISCOUNTS)
        # [player, discount, move], the players in the order of a Round.
        self._by_context: dict[Hashable, Floats] = defaultdict(partial(np.zeros, (2, rates, 3)))
        # [last round's result, discount, places after your last move]
        self._by_result = np.zeros((3, rates, 3))
        # [discount, clue, places after the clue]
        self._by_clue = np.zeros((len(CLUE_DISCOUNTS), CLUES, 3))

        self._prepare_experts()
        self._log_weights = np.zeros(len(self._alpha))

    def choose(self) -> str:
        scores = self._scores()
        return MOVES[self._rng.choice(np.flatnonzero(scores >= scores.max() - 1e-9))]

    def observe(self, own: str, theirs: str) -> None:
        played = Round(code(own), code(theirs))
        # What it would have played, since in a replayed match `own` was somebody else's choice.
        self._habits.add(played, intended=int(self._scores().argmax()))

        # Bayes' rule: multiply each weight by the probability that its expert gave to your move.
        self._log_weights *= RECORD_DISCOUNT
        self._log_weights += np.log(self._predictions[:, played.theirs])

        self._count(played)
        self._recent.appendleft(played)
        self._precedents.add(played)
        self._prepare_experts()

    def belief(self) -> tuple[Floats, Floats]:
        weights = np.exp(self._log_weights - self._log_weights.max())
        return weights / weights.sum(), self._alpha.copy()

    def habit(self) -> str | None:
        return self._habits.describe()

    def _scores(self) -> Floats:
        weights, _ = self.belief()
        return expected_scores(weights @ self._predictions)

    def _prepare_experts(self) -> None:
        """Find every expert's Dirichlet for the coming round."""
        mine = tuple(played.own for played in self._recent)
        yours = tuple(played.theirs for played in self._recent)
        self._contexts = [(i, j, yours[:i], mine[:j]) for i, j in CONTEXTS]
        self._seen = np.array([self._by_context[context] for context in self._contexts])

        # Until there are rounds to look back on, Rock stands in: a useless clue does no harm.
        last, before_last = [*self._recent, Round(0, 0), Round(0, 0)][:2]
        usual_moves = self._seen.argmax(axis=-1).ravel()
        self._clues = np.concatenate(
            [usual_moves, last, before_last, self._precedents.next_moves()]
        )

        counts = (
            self._seen[:, 1],
            self._by_result[last.result][:, PLACES[last.theirs]],
            self._by_clue[:, np.arange(CLUES)[:, None], PLACES[self._clues]],
        )
        self._alpha = 1 + np.concatenate([each.reshape(-1, 3) for each in counts])
        self._predictions = self._alpha / self._alpha.sum(axis=1, keepdims=True)

    def _count(self, played: Round) -> None:
        """Discount the counts that this round's experts used, and add this round to them."""
        seen = self._seen * CONTEXT_DISCOUNTS[:, None] + ONE_COUNT[list(played), None]
        self._by_context.update(zip(self._contexts, seen, strict=True))

        if self._recent:
            last = self._recent[0]
            self._by_result[last.result] *= CONTEXT_DISCOUNTS[:, None]
            self._by_result[last.result] += ONE_COUNT[PLACES[last.theirs, played.theirs]]

        self._by_clue *= CLUE_DISCOUNTS[:, None, None]
        self._by_clue += ONE_COUNT[PLACES[self._clues, played.theirs]]
