"""Lines of letters."""

from collections.abc import Sequence


def reads_as_groups(lengths: Sequence[int]) -> bool:
    """Whether unnamed lines of these lengths are read as a group each, with no question."""
    return len(lengths) == 1 or min(lengths) >= 80
