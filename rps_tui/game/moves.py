"""Rock, Paper and Scissors, and which beats which."""

MOVES = "RPS"  # Each beats the one before it, and Rock the last.
MOVE_NAMES = {"R": "Rock", "P": "Paper", "S": "Scissors"}
BY_LEAD = "XAB"  # The outcome when A's move is 0, 1 or 2 places after B's.


def outcome(move_a: str, move_b: str) -> str:
    return BY_LEAD[(MOVES.index(move_a) - MOVES.index(move_b)) % 3]


def beats(move: str) -> str:
    """The move that wins against this one."""
    return MOVES[(MOVES.index(move) + 1) % 3]
