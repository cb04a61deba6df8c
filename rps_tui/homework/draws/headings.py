"""Which columns of a student's draws hold k, the chain and each theta."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

import numpy as np

from rps_tui.errors import UserError
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.homework.draws.cells import numbers, rises
from rps_tui.wording import shown

_COUNTERS = ("draw", "iteration", "iter", "index", "sample")
# What R and pandas put over a column that was given no heading.
_NO_HEADING = re.compile(r"(?:v|x|var|unnamed: )?\d*")
_THETA = re.compile(r"(?:theta|θ|th)(?P<bracket>\W*)[\W_]*([\daxb])[\W_]*([\daxb])\W*")
_ARVIZ = re.compile(r"\((?:'posterior', *)?'(?P<name>[^']*)'(?:.*'(?P<letter>[axb])'\))?")
_COUNTS = re.compile(r"counts?|fr[eé][qc]u?\w*|tally|anzahl|häufigkeit|conteggio|effectif")
_SAMPLER = re.compile(r"__$|accept|step|diverg|energy|prob_|p_change|time")
# The labels of the sides and of the outcomes, likeliest first.
_SIDE_IN_NAME = ("12", "123"), ("12", "012"), ("01", "012"), ("01", "123")
_IN_BRACKETS = ("12", "123"), ("01", "012"), ("12", "012"), ("01", "123")
_FEW_ROWS = 9  # So few draws may all differ, or rise, by chance.


@dataclass(frozen=True)
class DrawColumns:
    k: list[int]  # Several are a chain each.
    chain: int | None
    theta: dict[tuple[int, int], int]  # (side, outcome) -> column.
    numbered: bool  # Whether the thetas' headings give the outcomes by number, not by letter.


@dataclass(frozen=True)
class _Column:
    at: int
    heading: str
    name: str  # The heading, made plain.
    cells: Sequence[str]  # The first of them.

    def __str__(self) -> str:
        return f"column {shown(self.heading) if self.heading else self.at + 1}"

    def is_counter(self) -> bool:
        """Whether it numbers the rows. R and pandas write that column first, with no heading."""
        unheaded = self.name in ("", "unnamed: 0") and self.at == 0
        return self.name in _COUNTERS or (unheaded and not self.may_be_theta())

    def may_be_theta(self) -> bool:
        """Whether the heading mentions theta, or most of the cells are fractions."""
        values = numbers(self.cells)
        fractions = values[values > np.floor(values)]
        # A column with no heading may hold gamma draws, above 1, that were never normalised.
        if not _NO_HEADING.fullmatch(self.name):
            fractions = fractions[(fractions > 0) & (fractions < 1)]
        fractional = 2 * len(fractions) > len(values) and not _SAMPLER.search(self.name)
        return fractional or bool(re.search("theta|θ", self.name))


def plain_name(heading: str) -> str:
    """A heading in lower case, without ArviZ's tuple: ('theta1[0]', 0) is theta1[0]."""
    name = heading.strip("#. ").lower()
    if found := _ARVIZ.match(name):
        name = re.sub(r"\w(?=\]$)", found["letter"] or r"\g<0>", found["name"])
    return name


def find_columns(header: list[str], sample: list[Sequence[str]], notes: list[str]) -> DrawColumns:
    """The columns to read, judged from the headings and the first cells of each column."""
    columns = [
        _Column(at, heading, plain_name(heading), cells)
        for at, (heading, cells) in enumerate(zip(header, sample, strict=True))
    ]
    names = [column.name for column in columns]
    if max(names.count("k"), names.count("chain")) > 1:
        raise UserError("more than one column is headed k, or chain")
    theta, numbered = _thetas(columns, notes)
    chain = names.index("chain") if "chain" in names else None
    placed = {chain, *theta.values()}
    left = [column for column in columns if column.at not in placed and not column.is_counter()]
    k = _k_columns(left, chain is not None, notes)
    if len(k) > 1 and theta:
        raise UserError("it has several columns of k, so it is not clear which the thetas go with")
    others = [column for column in left if column.at not in k]
    _skip(others, columns[k[0]], len(theta), notes)
    return DrawColumns(k, chain, theta, numbered)


def _skip(others: list[_Column], k: _Column, thetas: int, notes: list[str]) -> None:
    """Add a note about the columns that are not read, or refuse one that ought to be.

    A column "Freq" is refused, since it shows that the rows are not draws. So is a column of
    probabilities whose heading does not say which theta it is.
    """
    no_k_twice = not thetas and len(set(k.cells)) == len(k.cells) > _FEW_ROWS
    for column in others:
        if no_k_twice or _COUNTS.fullmatch(column.name):
            raise UserError(f"with {column} it looks like a table of frequencies, not the draws")
        if thetas < 2 * len(OUTCOMES) and column.may_be_theta():
            raise UserError(f"{column} looks like a theta, but no heading says which")
    if others:
        notes.append(f"not used: {shorten(', '.join(map(str, others)), 70, placeholder=' ...')}")


def _k_columns(columns: list[_Column], has_chain: bool, notes: list[str]) -> list[int]:
    """The places of the columns of k.

    That is the column headed k, or the only column there is, or a column for each chain, with
    headings such as k1, k2 or V1, V2.
    """
    by_stem: dict[str, list[_Column]] = {}
    for column in columns:
        by_stem.setdefault(re.sub(r"[\W_\d]|chain", "", column.name), []).append(column)
    chains = columns if len(by_stem) == 1 else by_stem.get("k", [])
    headed_k = [column.at for column in chains if column.name == "k"]
    if headed_k and (len(chains) == 1 or has_chain):
        return headed_k
    if len(chains) == 1:  # R heads a lone vector x, V1 or var1.
        notes.append(f"{chains[0]} was read as k")
    elif chains and all(map(_may_be_chain, chains)):
        notes.append(f"{len(chains)} columns were read as a chain of k each")
    else:
        raise UserError("no column is headed k")
    return [column.at for column in chains]


def _may_be_chain(column: _Column) -> bool:
    counts_up = len(column.cells) > _FEW_ROWS and rises(column.cells, by=0)
    return not (counts_up or column.may_be_theta())


def _thetas(columns: list[_Column], notes: list[str]) -> tuple[dict[tuple[int, int], int], bool]:
    """The column of each theta, and whether the headings give the outcomes by number.

    A heading may be like theta1_A, theta2[0] or theta[3,2]. With theta1_X in column 2, the result
    is ({(0, 1): 2}, False).
    """
    matches = {each.at: match for each in columns if (match := _THETA.fullmatch(each.name))}
    if not matches:
        return {}, False
    brackets, firsts, seconds = zip(*map(re.Match.groups, matches.values()), strict=True)
    # In theta1[2] the name says the side. In theta[1,2] either index may be the side.
    numberings = _IN_BRACKETS if any(brackets) else _SIDE_IN_NAME
    side_first = _places(firsts, seconds, numberings)
    side_last = _places(seconds, firsts, numberings)
    places = side_first or side_last
    if not places or all([side_first, side_last, any(brackets)]):
        raise UserError(f"the headings do not say which theta {columns[min(matches)]} is")
    if len(set(places)) < len(places):
        raise UserError("two columns are headed as the same theta")
    numbered = "".join(firsts + seconds).isdecimal()
    if numbered:
        notes.append("the thetas' outcomes are numbered, and were read in the order A, X, B")
    return dict(zip(places, matches, strict=True)), numbered


def _places(
    sides: Sequence[str], outcomes: Sequence[str], numberings: Sequence[tuple[str, str]]
) -> list[tuple[int, int]]:
    """Each theta's (side, outcome), by the first numbering that has all these labels.

    Sides "1", "2" with outcomes "1", "3" give [(0, 0), (1, 2)]. If no numbering has them all, the
    list is empty.
    """
    for side_labels, numbers_of_outcomes in numberings:
        labels = "axb" + numbers_of_outcomes
        if set(sides) <= set(side_labels) and set(outcomes) <= set(labels):
            pairs = zip(sides, outcomes, strict=True)
            return [(side_labels.index(side), labels.index(outcome) % 3) for side, outcome in pairs]
    return []
