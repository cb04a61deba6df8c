"""Splits one line of text into a group's name and its rounds."""

import re
from typing import NamedTuple

from rps_tui.sheets import words

ENOUGH_FOR_A_NAME = 30  # Before so many rounds, words are a name even without a colon.
NAME_AND_COLON = re.compile(r"(.{0,400}):([^:]*)")
# What ends the name of a part of a game, as in "Owls (1-50)" or "Owls second half".
PART_LABEL = re.compile(
    r"(?<![^\s,(\[])[(\[]?(?:(?P<span>(?:rounds? )?\d+(?: ?[-\u2013\u2014] ?| to )(?:\d+|end))"
    r"|(?:first|second|last|1st|2nd) (?:half|part|\d+)|(?:half|part) \d|cont(?:'?d|inued)?\.?"
    r"|(?:before|after) (?:the )?break)[)\]]?$",
    re.IGNORECASE,
)

_DASH = "[-\u2013\u2014]"
# In "Owls: - A X B" the dash could be a round like the others, so there it is not removed.
_PUNCTUATION = re.compile(rf"^(?:{_DASH}(?:\s|$)|\s+{_DASH}(?:\s+(?=\S\S)(?!\S[,;])|\s*$))")
# What may stand between a name and its rounds, the clearest first.
_DIVIDERS = {
    "\t": re.compile(r"\t"),
    "-": re.compile(rf"\s*(?:{_DASH}{{1,2}}>?|=>|\u2192)\s+"),
    ",": re.compile(r","),
    ";": re.compile(r";"),
    " ": re.compile(rf"\s+|(?={_DASH})"),
}
_STARTS_WITH_ROUNDS = re.compile(r"(?:[AXB?][ ,;\t]?){5}")
# Several cells, such as a row's number and a name, or code, such as "y =".
_NOT_A_NAME = re.compile(r'[\t:|]|[,;]\S|"[ ,]+"|^[\d-]+[\s,;"]|[=<(,;-]$')
_TIME = r"(?:[\d/.-]{6,10},? )?\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp]\.?[Mm]\.?)?(?:, [\d/.-]{6,10})?"
_CHAT_MESSAGE = re.compile(
    # After a bare time, a sender and a name must both follow, since "10:30 club" could be a name.
    rf"\u200e?(?:\[{_TIME}\] |{_TIME}(?: - |\s+(?P<zoom>From)\s+|\t| (?=[^:]+: [^:]+:)))"
    r"(?P<sender>[^:\t]{1,100}?)(?(zoom)(?: to [^:\t]{1,100})?) ?:(?:\s+(?P<text>.*))?"
    rf"|\[{_TIME}\] (?P<sender_alone>[^:\t]{{4,40}})"
)


class NamedLine(NamedTuple):
    name: str
    letters: str
    divider: str = ":"  # What stood between them.


class ChatMessage(NamedTuple):
    sender: str
    text: str  # Empty where the chat puts it on the next line.


def chat_message(line: str) -> ChatMessage | None:
    """Split a line from a chat: `[10:40] Iris: Owls: AXB` is from Iris and says `Owls: AXB`."""
    found = _CHAT_MESSAGE.fullmatch(line.strip())
    sender = found and (found["sender"] or found["sender_alone"])
    if not (found and sender) or words.kind(sender) in words.VALUES or words.first_round(sender):
        return None
    return ChatMessage(sender, found["text"] or "")


def split_at_colon(line: str) -> NamedLine | None:
    """Split `Table 1: AXB # a remark` into `Table 1` and its letters. A name may hold anything."""
    line = line.strip()
    before_remark = words.without_remark(line)
    # In "AXBAB # or: B" the colon is the remark's, and in "Bob # Ann: AXBAB" it is the name's.
    texts = [before_remark] if words.has_run(before_remark) else [before_remark, line]
    if words.has_run(line.rpartition(":")[2]):
        texts.reverse()
    for found in filter(None, map(NAME_AND_COLON.fullmatch, texts)):
        name, letters = found[1].strip(), found[2]
        if name and words.first_round(name) is None:  # After "7:", a dash is that round.
            letters = _PUNCTUATION.sub(" ", letters)
        if is_letters(letters) or words.starts_like_a_game(letters):
            return NamedLine(name, letters)
    return None


def split_without_colon(text: str) -> NamedLine | None:
    """Split `Group 1 - AXB...` or `Group 1 AXB...`, if enough rounds follow the name."""
    if len(text) <= ENOUGH_FOR_A_NAME or _STARTS_WITH_ROUNDS.match(text):
        return None
    for divider, pattern in _DIVIDERS.items():
        for found in pattern.finditer(text, 1, 100):
            line = NamedLine(text[: found.start()].strip('" '), text[found.end() :], divider)
            if _is_a_game(line) and _is_a_name(line):
                return line
    return None


def without_label(name: str) -> str:
    """Return a name without the label of a part: `Owls (1-50)` and `Owls part 2` give `Owls`."""
    return PART_LABEL.sub("", name).rstrip(" ,:-\u2013\u2014")


def is_letters(text: str) -> bool:
    """Say whether a text is rounds. `AXSBA` counts too, so that its typing error is reported."""
    if words.only_letters(text):
        return True
    pieces = re.findall(r"#?[\w/]+", text[:200])
    odd = [piece for piece in pieces if not (words.only_letters(piece) or words.is_run(piece))]
    typos = all(piece[0] == "#" or (len(piece) == 1 and not words.outcome(piece)) for piece in odd)
    return typos and not re.match(r"\W*\d+\b|.*:", text) and words.is_run(text)


def _is_a_game(line: NamedLine) -> bool:
    """Say whether the text after a name is a whole game, with no word or other cell in it."""
    letters = line.letters.strip(" ,;\t")
    if len(words.strip_separators(letters[:1000])) < ENOUGH_FOR_A_NAME or not is_letters(letters):
        return False
    cells = [cell.strip('" ') for cell in re.split(r"[,;\t|]", line.letters.rstrip(" ,;\t"))]
    if len(cells) > 1:
        return all(len(cell) == 1 and words.only_letters(cell) for cell in cells)
    if words.is_hyphenated(letters):
        return True
    # In "Team A AXBAB..." the A belongs to the name. After a whole game, an A may be its winner.
    first, *others = map(len, re.sub(rf"^(\w){_DASH}", r"\1 ", letters[:1000]).split())
    winner_follows = first >= ENOUGH_FOR_A_NAME and others == [1]
    return not others or (first >= min(others[0], 5) and not winner_follows)


def _is_a_name(line: NamedLine) -> bool:
    """Say whether the text before a game is a name, and no number, time, code or mistyped round."""
    name, one_by_one = line.name, re.match(r"\W*\w[\s,;-]", line.letters)
    if words.has_run(name):
        return False
    if PART_LABEL.search(name):
        return not re.search(r'[\t:|"]|[,;]\S', name)
    if not name or _NOT_A_NAME.search(name):
        return False
    if words.kind(name) in ("numbers", "spans", "times", "missed"):
        return False
    if len(name) == 1:
        return line.divider in "-\t" and not one_by_one
    if words.outcome(name) or (line.divider == " " and re.search(r" [AXB?]{2,}$", name)):
        return False
    if words.is_run(name) or words.only_letters(name):  # "Max" is a name, and "AXS" is not.
        return name.istitle() and name.isalpha() and line.letters.isupper()
    return not (one_by_one and _could_share_a_letter(line))


def _could_share_a_letter(line: NamedLine) -> bool:
    """Say whether a letter could be the name's or a round, as the A in `Team A X B B...` could."""
    *others, last = line.name.split()
    if len(last) > 1 or last.isdecimal():
        return line.divider == " " and words.topic(last) == "group"
    return line.divider == " " or not (others and words.topic(others[-1]) == "group")
