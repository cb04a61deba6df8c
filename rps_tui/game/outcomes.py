"""Who won a round. A game is a string with one letter a round."""

OUTCOMES = "AXB"
MISSED = "?"
LETTERS = OUTCOMES + MISSED
MEANINGS = {"A": "A wins", "X": "Draw", "B": "B wins", MISSED: "Missed"}


def codes(outcomes: str) -> list[int]:
    """A, X and B as 0, 1 and 2, and a missed round as -1: the form that inference takes."""
    return [OUTCOMES.find(letter) for letter in outcomes]


def tallies(outcomes: str) -> tuple[int, ...]:
    return tuple(outcomes.count(letter) for letter in OUTCOMES)
