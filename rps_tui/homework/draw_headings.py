"""Which columns of a student's draws hold k, the chain and each theta."""

import re
from dataclasses import dataclass
from itertools import pairwise

from rps_tui.errors import UserError
from rps_tui.game.outcomes import OUTCOMES

HOW_TO_SAVE = "save a row for each draw, under a first line such as chain,draw,k,theta1_A"

_COUNTERS = ("", "draw", "iteration", "iter", "index", "sample", "unnamed: 0")
_THETA = re.compile(r"(?:theta|θ|th)(?P<bracket>\W*)[\W_]*([\daxb])[\W_]*([\daxb])\W*")
_COUNTS = re.compile(r"counts?|freq\w*|frecuencia|fréquence|tally|anzahl|conteggio|effectif")
_SAMPLER = re.compile(r"__$|accept|step|diverg|energy|prob_|p_change|time")


class UnplacedTheta(UserError):
    """A column looks like a theta, but its heading does not say which. Not the sampler's fault."""

    def __init__(self, doubt: str) -> None:
        super().__init__(
            f"{doubt}. Head the thetas theta1_A, theta1_X, theta1_B (before the change) and "
            "theta2_A, theta2_X, theta2_B (after it)"
        )


@dataclass(frozen=True)
class Columns:
    k: list[int]  # Several are a chain each.
    chain: int | None
    theta: dict[tuple[int, int], int]  # (side, category) -> column.


def plain_name(heading: str) -> str:
    """A heading in lower case, without ArviZ's tuple: ('theta1[0]', 0) is theta1[0]."""
    name = heading.strip("#. ").lower()
    if name.startswith("(") and (quoted := re.findall(r"'([^']*)'", name)):
        name, *labels = quoted[1:] if quoted[0] == "posterior" and quoted[1:] else quoted
        if labels[-1:] in (["a"], ["x"], ["b"]):
            name = re.sub(r"\w(?=\]$)", labels[-1], name)
    return name


def find_columns(header: list[str], sample: list[list[str]], notes: list[str]) -> Columns:
    """The columns to read, judged from the headings and the first rows."""
    names = list(map(plain_name, header))
    cells = {at: [row[at] for row in sample if row[at:]] for at in range(min(len(names), 2000))}
    for name in ("k", "chain"):
        if names.count(name) > 1:
            raise UserError(f"more than one column is headed {name}; keep one of them")
    for heading in header[:20]:
        if _COUNTS.fullmatch(plain_name(heading)):
            raise _frequency_table(heading)
    theta = _thetas(header, names, notes)
    others = [at for at in cells if names[at] not in ("chain", *_COUNTERS)]
    others = [at for at in others if at not in theta.values()]
    k = _k_columns(header, names, {at: cells[at] for at in others}, notes)
    others = [at for at in others if at not in k]
    if k[1:] and theta:
        raise UnplacedTheta("with a column of k for each chain, the thetas belong to none of them")
    if others and not theta and 9 < len(sample) == len(set(cells[k[0]])):  # No k stands twice.
        raise _frequency_table(header[others[0]])
    chances = [at for at in others if _are_chances(cells[at]) and not _SAMPLER.search(names[at])]
    unplaced = [at for at in others if re.search("theta|θ", names[at])] + chances
    if unplaced and len(theta) < 2 * len(OUTCOMES):
        raise UnplacedTheta(f"which theta is column {shown(header[unplaced[0]])}? It does not say")
    if others:
        more = f" and {len(others) - 1:,} more" if others[1:] else ""
        notes.append(f"passed over: column {shown(header[others[0]])}{more}")
    return Columns(k, names.index("chain") if "chain" in names else None, theta)


def _frequency_table(heading: str) -> UserError:
    return UserError(
        f"with {shown(heading)} it looks like a table of frequencies, but the draws themselves "
        f"are needed; {HOW_TO_SAVE}"
    )


def _k_columns(
    header: list[str], names: list[str], others: dict[int, list[str]], notes: list[str]
) -> list[int]:
    """The column headed k, the only one that is left, or a column a chain: k1, k2 or V1, V2."""
    stems = {at: re.sub(r"[\W_\d]|chain", "", names[at]) for at in others}
    chains = [at for at, stem in stems.items() if stem == "k"]
    if "k" in names and (chains == [names.index("k")] or "chain" in names):
        return [names.index("k")]
    if not chains and len(set(stems.values())) == 1:
        chains = list(others)
    if len(chains) == 1:  # R heads a lone vector x, V1 or var1.
        notes.append(f"column {shown(header[chains[0]])} was read as k")
        return chains
    counters = [at for at in chains if len(others[at]) > 9 and rises(others[at], strictly=False)]
    if not chains or counters or any(_are_chances(others[at]) for at in chains):
        raise UserError(f"no column is headed k; {HOW_TO_SAVE}")
    notes.append(f"{len(chains)} columns were read as a chain of k each")
    return chains


def _thetas(header: list[str], names: list[str], notes: list[str]) -> dict[tuple[int, int], int]:
    """Place headings such as theta1_A, theta2[0], theta[2,3] and theta[3,2]."""
    matches = {at: match for at, name in enumerate(names) if (match := _THETA.fullmatch(name))}
    if not matches:
        return {}
    indices = [{match[group] for match in matches.values()} for group in (2, 3)]
    # The categories have letters or three values. In theta1[2], the name itself says the side.
    category_axes = [axis for axis in (0, 1) if len(indices[axis]) > 2 or indices[axis] & {*"axb"}]
    in_name = not any(match["bracket"] for match in matches.values())
    if not category_axes and (in_name or "3" in indices[1]):
        category_axes = [1]
    example = shown(header[next(iter(matches))])
    if len(category_axes) != 1:
        raise UnplacedTheta(f"which index of {example} is the outcome? The headings do not say")
    axis = category_axes[0]
    digits, sides = indices[axis] - {*"axb"}, indices[1 - axis]
    numbering = "012" if "0" in digits else "123"
    from_0 = "0" in sides or (sides == {"1"} and "0" in digits and not in_name)
    side_numbering = "01" if from_0 else "12"
    if not (digits <= {*numbering} and sides <= {*side_numbering}):
        found = sorted(digits if digits - {*numbering} else sides)
        raise UnplacedTheta(f"thetas such as {example} are numbered from {found[0]} to {found[-1]}")
    if digits:
        notes.append(f"theta's {', '.join(numbering)} were read as {', '.join(OUTCOMES)}")
    columns: dict[tuple[int, int], int] = {}
    for at, match in matches.items():
        label = match[2 + axis]
        category = numbering.index(label) if label in digits else OUTCOMES.index(label.upper())
        key = side_numbering.index(match[3 - axis]), category
        if columns.setdefault(key, at) != at:
            both = f"{shown(header[columns[key]])} and {shown(header[at])}"
            raise UnplacedTheta(f"columns {both} are the same theta")
    return columns


def _are_chances(cells: list[str]) -> bool:
    """Whether cells are numbers from 0 to 1, not all of them whole."""
    fractions = [re.fullmatch(r"0?[.,]\d*[1-9]\d*|[\d.,]+e-\d+", cell, re.I) for cell in cells]
    return 2 * sum(map(bool, fractions)) > len(cells)


def rises(cells: list[str], strictly: bool) -> bool:
    """Whether whole numbers never fall, as those of a counter."""
    numbers = [int(cell) if cell.isdecimal() else 0 for cell in cells]
    return all(b - a >= strictly for a, b in pairwise(numbers))


def shown(value: str) -> str:
    """A user's value, short and printable enough to stand in a message."""
    text = "".join(char if char.isprintable() else "\ufffd" for char in value[:30])
    return f"'{text}...'" if len(value) > 30 else f"'{text}'"
