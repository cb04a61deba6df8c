"""Simulates games: plays moves from the secret cards, and works out who won."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import numpy as np

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.moves import BY_LEAD, MOVES, outcome
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.session import DEALS, Change, Session, Truth

# A hand is the moves that a player picks evenly from; a move that stands twice is twice as likely.
CARDS = {"I1": "RPS", "I2": "PS"}

# The hands of the free and of the restricted player, once the free one has caught on.
STRATEGIES = {"textbook": ("RS", "PS"), "best": ("S", "PS"), "equilibrium": ("RSS", "PSS")}
MIXED = {"textbook": 5 / 8, "best": 2 / 8, "equilibrium": 1 / 8}  # How often "mixed" picks each.
RANDOM_CHANGE = (0.15, 0.8)  # A "random" change falls evenly between these shares of the game.
_PREDICT_NEVER = 1 / 6  # How often a made-up group expects that nobody will catch on.


@dataclass(frozen=True)
class Scenario:
    """How to simulate a game."""

    rounds: int = 100
    change: int | Literal["random"] | None = 50  # The last round of the old strategy.
    cards: str = "I1,I2"  # One of DEALS, or "random" for either player holding the free card.
    strategy: str = "textbook"  # One of STRATEGIES, or "mixed".

    def __post_init__(self) -> None:
        limits.ROUNDS.check(self.rounds)
        if self.rounds < 1:
            raise UserError("a game needs 1 round or more")
        if isinstance(self.change, int) and self.change < 1:
            raise UserError("the change must come after round 1 or later, or be none")

    @property
    def changes(self) -> bool:
        """Whether the game holds a change. With two cards alike there is nothing to notice."""
        if self.change is None or self.cards in ("I1,I1", "I2,I2"):
            return False
        earliest = 1 if self.change == "random" else self.change
        return earliest < self.rounds


def simulate(rng: np.random.Generator, scenario: Scenario, name: str = "") -> Session:
    """Play one game, and return it with its truth."""
    scenario = _draw_choices(rng, scenario)
    cards = scenario.cards
    card_a, card_b = cards.split(",")
    before = CARDS[card_a], CARDS[card_b]
    if scenario.changes and isinstance(scenario.change, int):
        free, restricted = STRATEGIES[scenario.strategy]
        after = (free, restricted) if card_a == "I1" else (restricted, free)
        outcomes = _play(rng, *before, scenario.change)
        outcomes += _play(rng, *after, scenario.rounds - scenario.change)
        truth = Truth(cards, scenario.change, chances(*before), chances(*after))
    else:
        outcomes = _play(rng, *before, scenario.rounds)
        truth = Truth(cards, "none", chances(*before))
    return Session(name, outcomes, planned=scenario.rounds, truth=truth)


def with_answers(rng: np.random.Generator, game: Session) -> Session:
    """Add a made-up prediction and, if the game is over, a guess. Neither looks at the truth."""
    prediction: Change = "none"
    if rng.random() >= _PREDICT_NEVER:
        prediction = _as_people_say(game.planned * rng.beta(3, 5), game.planned)
    guess = _guess_by_eye(game.outcomes) if game.finished else None
    return replace(game, prediction=prediction, guess=guess)


def _guess_by_eye(outcomes: str) -> Change:
    """Guess where A's lead bends furthest from a straight line, or "none" if it hardly bends."""
    n = len(outcomes)
    steps = np.array([(letter == "A") - (letter == "B") for letter in outcomes])
    bend = np.abs(np.cumsum(steps - steps.mean()))
    # Luck alone bends it this far in about half of all games: people see patterns in noise.
    return _as_people_say(int(bend.argmax()) + 1, n) if bend.max() > 0.6 * n**0.5 else "none"


def _as_people_say(change: float, n: int) -> Change:
    """Round a change to a multiple of five, and keep it within a game of n rounds."""
    return min(max(5 * round(change / 5), 1), n - 1) if n > 1 else "none"


def chances(hand_a: str, hand_b: str) -> tuple[float, ...]:
    """Return the probabilities of A, X and B when the two players choose from these moves."""
    results = [outcome(a, b) for a, b in product(hand_a, hand_b)]
    return tuple(results.count(letter) / len(results) for letter in OUTCOMES)


def demonstration() -> Session:
    """A game with a change that is clear to see."""
    return simulate(np.random.default_rng(8), Scenario(strategy="best"), "Demonstration")


def _draw_choices(rng: np.random.Generator, scenario: Scenario) -> Scenario:
    """Return the scenario with a random choice for everything that it leaves open."""
    if scenario.cards == "random":
        scenario = replace(scenario, cards=DEALS[rng.integers(2)])
    if scenario.change == "random":
        low, high = (max(int(share * scenario.rounds), 1) for share in RANDOM_CHANGE)
        scenario = replace(scenario, change=int(rng.integers(low, high, endpoint=True)))
    if scenario.strategy == "mixed":
        scenario = replace(scenario, strategy=str(rng.choice(list(MIXED), p=list(MIXED.values()))))
    return scenario


def _play(rng: np.random.Generator, hand_a: str, hand_b: str, rounds: int) -> str:
    """Play so many rounds, each player choosing from their moves, and return the outcomes."""
    moves_a, moves_b = (
        rng.choice([MOVES.index(move) for move in hand], rounds) for hand in (hand_a, hand_b)
    )
    letters = np.frombuffer(BY_LEAD.encode(), np.uint8)
    return letters[(moves_a - moves_b) % 3].tobytes().decode()
