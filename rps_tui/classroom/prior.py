"""The rule for a class's prior: flags, then the class file, then the defaults.

A session's own prior is ignored. The defaults depend only on the games that are counted.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

from rps_tui.inference.prior import FIELDS, Prior, format_number, with_defaults


@dataclass(frozen=True)
class ClassPrior:
    """What a class's prior is made from. With `--d1 30` and a saved d1 of 5, d1 is 30."""

    flags: Mapping[str, float]
    saved: Mapping[str, float]
    lengths: Sequence[int]  # Of the games that count.

    @property
    def median_length(self) -> int:
        return median_low(self.lengths or [0])

    @property
    def longest_length(self) -> int:
        return max(self.lengths, default=0)

    @property
    def chosen(self) -> dict[str, float]:
        """The values that are not left to defaults."""
        saved = dict(self.saved)
        if saved.get("kmax", 0) < self.longest_length:  # A longer game came after it was saved.
            saved.pop("kmax", None)
        return saved | dict(self.flags)

    def with_defaults(self, chosen: Mapping[str, float]) -> dict[str, float]:
        """All five values: the median game's defaults, with the longest game's kmax."""
        kmax = with_defaults(self.longest_length, {})["kmax"]
        return with_defaults(self.median_length, {"kmax": kmax, **chosen})

    def prior(self) -> Prior:
        """The prior, or a UserError if the chosen values do not go together."""
        return Prior.for_game(self.longest_length, self.with_defaults(self.chosen))

    def origin(self, brief: bool = False) -> str:
        """Where the values came from, as in "d1 = 30 from flags" or, briefly, "d1=30 (flags)"."""
        chosen, parts = self.chosen, []
        for source, word, is_flag in (("flags", "flags", True), ("the class file", "saved", False)):
            names = [n for n in FIELDS if n in chosen and (n in self.flags) == is_flag]
            values = [f"{name} = {format_number(chosen[name])}" for name in names]
            if values and brief:
                parts.append(f"{' '.join(values).replace(' = ', '=')} ({word})")
            elif values:
                parts.append(f"{', '.join(values)} from {source}")
        return "; ".join(parts) or f"defaults for {max(self.median_length, 100):,} rounds"
