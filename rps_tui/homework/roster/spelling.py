"""Makes names and ids comparable, however they were typed."""

import re
import unicodedata

# The letters that Unicode does not split into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øØłŁđĐðÐħĦŧŦı", "oOlLdDdDhHtTi", strict=True))
    | {"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)


def without_accents(text: str) -> str:
    """A text with plain letters for those such as é, ø and ß."""
    letters = unicodedata.normalize("NFKD", text).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def words(text: str) -> list[str]:
    """The runs of letters and digits in a text, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", without_accents(text).casefold())
    bare = "".join(char for char in letters if not unicodedata.category(char).startswith("M"))
    # A long number is a word even where it touches letters, as in draws12345.
    parted = re.sub(r"\d{4,}", r" \g<0> ", unicodedata.normalize("NFC", bare))
    return re.findall(r"[^\W_]+", parted)


def match_key(text: str) -> str:
    """A text without its case, accents, spaces and punctuation: "Zoë O'Neil" gives "zoeoneil".

    Two numbers keep a space between them, so that "1-23" differs from "12-3".
    """
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words(text)))


def without_zeros(text: str) -> str:
    """A text's `match_key`, without leading zeros if it is a number: "007" gives "7"."""
    return re.sub(r"^0+(?=\d+$)", "", match_key(text))


def with_any_zeros(text: str) -> list[str]:
    """The ways to write a number with leading zeros: "07" gives "7", "07" and "007".

    A spreadsheet drops the zeros that a student still types. Any other text gives an empty list.
    """
    if not (bare := without_zeros(text)).isdecimal():
        return []
    # A short number stays short, since a long one is looked for anywhere in a file's name.
    widest = 3 if len(bare) <= 3 else len(bare) + 4
    return [bare.zfill(width) for width in range(len(bare), widest + 1)]
