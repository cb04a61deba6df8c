"""Lists every word that the reader knows, and tests what a cell holds."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rps_tui.game.outcomes import LETTERS, MISSED

# Category -> meaning -> English | Italian | Spanish | French | Portuguese | German.
# Letter case, accents and punctuation do not count, and _ joins the words of a phrase.
WORDS = {
    "result": {
        "win": "win wins won w | vince vinto vinta vittoria | gana gano ganado victoria | gagne "
        "victoire | ganha ganhou vence venceu vitoria | gewinnt gewonnen sieg siegt",
        "lose": "lose loses loss lost l | perde perso persa sconfitta | pierde perdio derrota | "
        "perd perdu defaite | perdeu | verliert verloren niederlage",
        "X": "x draw draws drawn drew tie ties tied d t | pareggio pari patta | empate | nul "
        "match_nul egalite | empate | unentschieden remis u",
        MISSED: "na n/a #n/a <na> nan null missed miss missing | #n/d mancante saltato | falta | "
        "manque manquant | faltou | #nv fehlt verpasst",
    },
    "move": {
        "R": "r rock stone | sasso pietra | piedra | pierre caillou | pedra | stein",
        "P": "p paper | carta | papel | papier feuille | papel | papier",
        "S": "s scissors scissor | forbici forbice | tijera tijeras | ciseaux | tesoura | schere",
    },
    "tick": {
        "yes": "x 1 ✓ ✔ y yes true * / | si vero | verdadero | oui vrai | sim verdadeiro "
        "| ja wahr",
        "no": "0 n no false - | falso | non faux | nao | nein falsch",
    },
    "heading": {
        "index": "# n no nr number id index",
        "round": "round rounds rnd trial turn throw | turno turni mano giro | "
        "ronda rondas | tour manche | rodada | runde runden",
        "outcome": "outcome outcomes result results winner winners who_won who_wins a/x/b sequence "
        "letters | esito esiti risultato risultati vincitore chi_vince chi_ha_vinto sequenza "
        "lettere | resultado resultados ganador quien_gano quien_gana secuencia letras | resultat "
        "resultats gagnant vainqueur qui_a_gagne qui_gagne lettres | vencedor ganhador quem_ganhou "
        "quem_ganha quem_venceu sequencia | ergebnis ergebnisse sieger gewinner wer_hat_gewonnen "
        "wer_gewinnt buchstaben",
        "guess": "guess guessed prediction predicted forecast expected bet | previsione pronostico "
        "| prediccion apuesta | prevision pronostic | previsao palpite | vorhersage tipp",
        "loser": "loser losers losing who_lost | perdente sconfitto chi_perde chi_ha_perso | "
        "perdedor quien_perdio quien_pierde | perdant qui_a_perdu qui_perd | quem_perdeu | "
        "verlierer wer_hat_verloren wer_verliert",
        "group": "group groups team table pair | gruppo squadra tavolo coppia | grupo equipo mesa "
        "pareja | groupe equipe binome | equipa dupla | gruppe gruppenname tisch paar",
        "name": "name names game session observer | nome partita osservatore | nombre partida | "
        "nom partie | jogo | spiel",
        "player": "player p side who whose | giocatore giocatrice | jugador jugadora | joueur "
        "joueuse | jogador jogadora | spieler spielerin",
        "move": "move moves choice plays played | mossa scelta | jugada | coup choix | jogada "
        "escolha | zug wahl",
        "count": "count counts score freq frequency tally | frequenza conteggio | frecuencia | "
        "frequence effectif | frequencia | anzahl haufigkeit",
        "total": "total totals subtotal grand_total sum mean average overall | totale totali "
        "somma | suma | somme | soma | summe gesamt",
        "notes": "note notes comment comments remark remarks observation observations | nota "
        "commento commenti osservazione osservazioni annotazioni | notas comentario comentarios "
        "observacion observaciones | remarque remarques commentaire commentaires | observacao "
        "observacoes anotacoes obs | notiz notizen bemerkung bemerkungen anmerkung anmerkungen "
        "kommentar kommentare",
        "time": "time timestamp date | ora orario data | hora fecha | heure horodateur | horario | "
        "zeit uhrzeit datum zeitstempel",
        "email": "email e_mail email_address username | indirizzo_email posta_elettronica | "
        "correo | courriel",
    },
    # These add nothing to a heading: "Nome del gruppo" is "gruppo".
    "filler": {"": "name number no nr id index # the of your s | nome numero n del di | nombre de "
        "| nom du | do da | nummer der"},
    "match": {"winner": "winner overall_winner who_won | vincitore | ganador | gagnant vainqueur | "
        "vencedor ganhador | sieger gewinner"},
    "prefix": {"row": "r v x q row line | riga | fila linea | ligne | linha | zeile"},
    "month": {
        "1": "jan gen ene", "2": "feb fev", "3": "mar", "4": "apr abr avr", "5": "may mag mai",
        "6": "jun giu juin", "7": "jul lug juil", "8": "aug ago aou", "9": "sep set",
        "10": "oct ott out okt", "11": "nov", "12": "dec dic dez",
    },
    "tab": {"default": "sheet | foglio | hoja | feuil feuille | folha planilha | tabelle blatt"},
}  # fmt: skip

VALUES = ("moves", "runs", "outcomes")  # The kinds of cell that hold rounds.
KINDS = (*VALUES, "numbers", "spans", "times")
_COUNTERS = ("round", "index")

# Dashes, and the Cyrillic and Greek lookalikes of A, X and B.
_LOOKALIKES = str.maketrans(
    "\u2013\u2014\u00d7\u0410\u0425\u0412\u0391\u03a7\u0392\u0430\u0445\u0432\u03b1\u03c7\u03b2",
    "--XAXBAXBaxbaxb",
)
_BETWEEN_LETTERS = str.maketrans("-", MISSED, " \t\n\xa0\u200b\ufeff,;|\"'“”\u2018\u2019")
_TOKEN = re.compile(r"[#<]?n/?[adv]\b>?|a/x/b|[^\W\d_]+|\d+|[#*/✓✔+=-]")
_NOT_AVAILABLE = re.compile(r"<NA>|#N/[AD]\b|#NV\b|\bN/?A\b|\bNAN\b")
_ONLY_LETTERS = re.compile(r" ?[AXB?]*")
_HYPHENATED = re.compile(r"[AXB?](?: ?- ?[AXB?]){2,}|(?:[AXB?]{5}-|[AXB?]{10}-){2,}[AXB?]{1,10}")
_OTHER_LETTERS = re.compile(r"[WDTL]{5,}|(?=.*X)[12X]{5,}", re.I)  # Refused, but not as titles.
_PLAIN_RUN = re.compile(r"(?<![\w?])(?=\?*\w)(?:[AXB?]{5,}|[axb?]{5,})(?![\w?])")
# Five rounds in a row, or ten with a space, comma or dash between them.
ROUNDS_IN_TEXT = re.compile(
    rf"{_PLAIN_RUN.pattern}|\b[AXB](?:[ ,;\t-]{{0,3}}[AXB?]){{9,}}", re.IGNORECASE
)
# Not "Team #2", and not a spreadsheet's error value in any language: #N/D, #REF!, #¿NOMBRE?, ###.
_REMARK = re.compile(r"#(?!\d|(?i:n/\w\b|nv\b)|[¡¿]?[\w/]{3,12}[!?]|#*(?:[,;\t]|$))|^#+$")
_KEY = re.compile(
    r"[AXB] ?= ?[AXB]?[^\W\dAXB]|A (?:vs?\.?|versus|against|contr[aoe]|gegen) B$", re.I
)
_COUNTS = re.compile(r"(?:(\D{1,20}?) ?[:=] ?\d{1,4}(?: ?\([\d.]+ ?%\))?\W{0,3}){1,4}")
_LABEL = re.compile(r"\[?,?([^\W\d_]*|[#+])[ _.]*(\d.*?),?[\]):+.]?")
_NUMBER = re.compile(r"\d{1,18}(?:[.,](?!000$)\d*)?(?:e\+?\d\d?)?", re.I)  # 1.000 may be 1000.
_SPAN = re.compile(r"\D{0,20}(\d{1,9})(?: ?-+ ?|\.\.+| [a-zà]{1,3} )(\d{1,9})\D{0,12}", re.I)


class Outcome(NamedTuple):
    letter: str
    style: str  # How it names the winner: "side", "win" or "pools"; "" if it names none.


@lru_cache(maxsize=4096)
def tokens(cell: str) -> tuple[str, ...]:
    """Split a cell into lower-case words and numbers without accents: `Équipe 2` has two."""
    text = unicodedata.normalize("NFKD", cell[:200].translate(_LOOKALIKES))
    return tuple(_TOKEN.findall("".join(c for c in text if not unicodedata.combining(c)).lower()))


_MEANINGS = {
    category: {
        "".join(tokens(w)): what for what, text in table.items() for w in text.split() if w != "|"
    }
    for category, table in WORDS.items()
}
_RESULTS = {
    "win": Outcome("A", "win"),
    "lose": Outcome("B", "win"),
    "X": Outcome("X", ""),
    MISSED: Outcome(MISSED, ""),
}
_KNOWN = _MEANINGS["heading"] | _MEANINGS["result"]
_JOINED = {
    joined: [word, side]
    for word, what in _KNOWN.items()
    for side in "ab"
    for joined in (word + side, side + word)
    if what in ("player", "move", "win") and len(word) > 2 and joined not in _KNOWN
}


def meaning(category: str, cell: str) -> str | None:
    """Return what a cell means in one category of WORDS: meaning("move", "Rock") is "R"."""
    return _MEANINGS[category].get("".join(tokens(cell)))


@lru_cache(maxsize=4096)
def topic(heading: str) -> str | None:
    """Return what a heading says that its column holds: `Group name` gives "group"."""
    kept = "".join(word for word in tokens(heading) if meaning("filler", word) is None)
    return meaning("heading", heading) or meaning("heading", kept)


def mentions(heading: str, what: str) -> bool:
    """Say whether a heading has a word for a topic: `Which table are you at?` names a group."""
    parts = tokens(heading)
    phrases = ("".join(parts[at : at + n]) for at in range(len(parts)) for n in (1, 2, 3))
    return what in (topic(heading), *map(_MEANINGS["heading"].get, phrases))


def sides(text: str) -> set[str]:
    """Return the players that a heading names: B for `Player 2`, and none for `Team B`."""
    found, parts = set(), ("", *_pieces(text))
    for before, word in pairwise(parts):
        if word in ("a", "b") and topic(before) != "group":
            found.add(word.upper())
        elif word in ("1", "2") and topic(before) in ("player", "move"):
            found.add("AB"[int(word) - 1])
    return found


@lru_cache(maxsize=4096)
def outcome(cell: str) -> Outcome | None:
    """Return the outcome that a cell such as `A`, `Draw` or `Player B wins` means, or None."""
    cell = without_remark(cell)
    mark = _plain(cell).strip("\"'")
    if mark == "-" or "?" in mark:
        return Outcome(MISSED, "") if len(mark) == 1 else None
    if result := meaning("result", cell):
        return _RESULTS[result]
    if cell[:1].isdigit() and (value := number(cell)) in (1, 2):
        return Outcome("AB"[value == 2], "pools")
    rest = [word for word in _pieces(cell) if not _goes_with_a_side(word)]
    return Outcome(sides(cell).pop(), "side") if len(rest) == 1 and sides(cell) else None


def is_win_or_loss(cell: str) -> bool:
    return outcome(cell) in (_RESULTS["win"], _RESULTS["lose"])


def without_remark(text: str) -> str:
    """Return the text before a remark: `AXB # slow start` gives `AXB`."""
    return _REMARK.split(text, maxsplit=1)[0].rstrip() if "#" in text else text


def strip_separators(text: str) -> str:
    """Return a run in capitals without its separators: `a, x, NA` gives `AX?`.

    Any other character stays, so that it can be reported.
    """
    if _ONLY_LETTERS.fullmatch(text):
        return text.strip()
    text = _NOT_AVAILABLE.sub(MISSED, _plain(text).upper())
    if _HYPHENATED.fullmatch(text):  # A-X-B-A: here the dashes are not missed rounds.
        text = text.replace("-", "")
    return text.translate(_BETWEEN_LETTERS)


def is_hyphenated(text: str) -> bool:
    """Say whether dashes only separate the rounds, as in `A-X-B` or in blocks of five."""
    return bool(_HYPHENATED.fullmatch(_plain(text).upper().strip()))


def only_letters(text: str) -> bool:
    """Say whether a text holds nothing but rounds and separators, as `A, X, ?` does."""
    return not strip_separators(text).strip(LETTERS)


def is_run(cell: str) -> bool:
    """Say whether a cell is many outcomes and not a word. A typing error is allowed: `AXSBA`."""
    run = strip_separators(cell[:200])
    if len(run) < 2 or not run.strip(MISSED) or outcome(cell[:200]):
        return False
    others = re.findall(r"[C-WYZ]\w|\w[C-WYZ]", _NOT_AVAILABLE.sub("", cell[:200].upper()))
    worded = " " in cell and len(others) > max(1, len(run) // 5)  # As "a bad box" is.
    letters = 3 * sum(map(run.count, LETTERS)) >= 2 * len(run) and not worded
    return letters or bool(_OTHER_LETTERS.fullmatch(run))


def has_run(text: str) -> bool:
    """Say whether a line has five rounds in a row somewhere, as `Owls AXBAB` has."""
    return bool(_PLAIN_RUN.search(without_remark(_plain(text[:1000]))))


def starts_like_a_game(text: str) -> bool:
    """Say whether the text after a colon is a space and then rounds, as ` AXBAB oops` is."""
    return text.startswith(" ") and bool(
        _PLAIN_RUN.match(text.lstrip()) or looks_like_other_notation(text)
    )


@lru_cache(maxsize=4096)
def kind(cell: str) -> str:
    """Return what a cell looks like: one of KINDS, "missed", "text", or "" if it is empty.

    On its own, 1 or 2 counts as a number and not as an outcome.
    """
    if (found := outcome(cell)) and found.style != "pools":
        return "missed" if found.letter == MISSED else "outcomes"
    if meaning("move", cell):
        return "moves"
    if _is_game(cell):
        return "runs"
    if number(cell) is not None:
        return "numbers"
    if re.search(r"\d:\d\d|\d[-/.]\d\d?[-/.]\d", cell) or month(cell):
        return "times"
    return "spans" if span(cell) else "text" if cell else ""


def is_value(cell: str) -> bool:
    """Say whether a cell is an outcome, a move or a run. A digit or a dash does not count."""
    return kind(cell) in VALUES


def explains_the_game(text: str) -> bool:
    """Say whether a line is a title such as `Rock, Paper, Scissors` or `A = Ann wins`."""
    moves = [meaning("move", word) for word in tokens(text) if len(word) > 1]
    return sorted(filter(None, moves)) == ["P", "R", "S"] or bool(_KEY.match(text))


def looks_like_other_notation(text: str) -> bool:
    """Say whether a text could be a game in other signs, such as `1 2 0 1 1 2 0 2 1 0`."""
    pieces = re.findall(r"\w+", text[:1000])
    return any(
        len(signs) >= 10 and len(set(signs)) <= min(6, len(signs) / 3)
        for signs in (pieces, "".join(pieces))
    )


@lru_cache(maxsize=4096)
def is_totals(cell: str) -> bool:
    """Say whether a cell starts a row of totals: `Total A: 3` does, and `Total Chaos` not."""
    if (counts := _COUNTS.fullmatch(cell[:100])) and outcome(counts[1]):
        return True
    first, *rest = tokens(cell.partition(":")[0].lower().removeprefix("grand ")) or [""]
    counted = all(w.isdecimal() or w in ("of", "=") or outcome(w) or topic(w) for w in rest)
    return topic(first) in ("total", "count") and counted


def number(cell: str) -> int | None:
    """Return the whole number in a label such as `7`, `7)`, `V7` or `Who won round 7?`."""
    if cell.isdecimal() and len(cell) < 19:
        return int(cell)
    asked = re.fullmatch(r"\D*?([^\W\d]{4,})(?<!umber) (\d{1,6})\D*", cell[:100])
    if asked and topic(asked[1]) == "round":
        return int(asked[2])
    label = _LABEL.fullmatch(cell.rpartition(" [")[2][:40])
    if not (label and _NUMBER.fullmatch(label[2])):
        return None
    known = label[1] in ("", "+") or meaning("prefix", label[1]) or topic(label[1]) in _COUNTERS
    value = float(label[2].replace(",", "."))
    return int(value) if known and value.is_integer() else None


def numbers(cells: list[str]) -> list[int]:
    """Return the numbers in those cells that hold one."""
    return [found for found in map(number, cells) if found is not None]


def span(cell: str) -> tuple[int, int] | None:
    """Return the first and last round of a label such as `11-20` or `Rondas 11 a 20`."""
    match = _SPAN.fullmatch(cell[:60].translate(_LOOKALIKES))
    return (int(match[1]), int(match[2])) if match and int(match[1]) < int(match[2]) else None


def first_round(label: str) -> int | None:
    """Return the first round of a label: both `11-20` and `11` give 11."""
    return found[0] if (found := span(label)) else number(label)


def first_rounds(labels: list[str]) -> list[str | None]:
    """Return the round at which each labelled row starts, counted from 1.

    A spreadsheet may turn `1-10` into a date. Such a label gives None, and its row then follows on
    from the one above.
    """
    shift = 1 - min(numbers(labels), default=1)  # As in 0, 10.
    return [
        None if first is None else str(first if span(label) else first + shift)
        for label, first in zip(labels, map(first_round, labels), strict=True)
    ]


def month(cell: str) -> int | None:
    """Return the number of the month in a date such as `2 March 2026`, or None."""
    if not re.search(r"\b20\d\d\b", cell[:100]):
        return None
    found = [meaning("month", word[:4]) or meaning("month", word[:3]) for word in tokens(cell)]
    return next(map(int, filter(None, reversed(found))), None)


def _plain(text: str) -> str:
    """Replace full-width letters, and Greek or Cyrillic lookalikes, with ordinary ones."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)


def _is_game(cell: str) -> bool:
    """Say whether a cell holds three rounds or more.

    With a typing error it needs five, so that a name such as `Max` does not count.
    """
    return (is_run(cell) and len(cell) > (2 if only_letters(cell[:200]) else 4)) or has_run(cell)


def _goes_with_a_side(word: str) -> bool:
    """Say whether a word may stand beside A or B in an outcome, as in `Player A wins`."""
    wins = len(word) > 1 and meaning("result", word) == "win"
    return wins or topic(word) in ("player", "outcome") or word in ("de", "di")


def _pieces(cell: str) -> list[str]:
    """Return a cell's tokens, with a joined word such as `moveB` split in two."""
    return [piece for word in tokens(cell) for piece in _JOINED.get(word, [word])]
