"""Every word that the reader understands, and how a cell is matched against them."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rps_tui.game.outcomes import LETTERS, MISSED

# Kind -> meaning -> English | Italian | Spanish | French | Portuguese | German.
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
    """A cell's words and numbers, in lower case and without accents."""
    text = unicodedata.normalize("NFKD", cell[:200].translate(_LOOKALIKES))
    return tuple(_TOKEN.findall("".join(c for c in text if not unicodedata.combining(c)).lower()))


_MEANINGS = {
    kind: {
        "".join(tokens(w)): what for what, text in table.items() for w in text.split() if w != "|"
    }
    for kind, table in WORDS.items()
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


def meaning(kind: str, cell: str) -> str | None:
    """What a cell stands for among one kind of word, such as meaning("move", "Rock") == "R"."""
    return _MEANINGS[kind].get("".join(tokens(cell)))


@lru_cache(maxsize=4096)
def role(heading: str) -> str | None:
    """What a heading says that its column holds, such as "group" for "Group name"."""
    kept = "".join(word for word in tokens(heading) if meaning("filler", word) is None)
    return meaning("heading", heading) or meaning("heading", kept)


def mentions(heading: str, what: str) -> bool:
    """Whether a word for `what` stands anywhere in a heading, as in "Which table are you at?"."""
    parts = tokens(heading)
    phrases = ("".join(parts[at : at + n]) for at in range(len(parts)) for n in (1, 2, 3))
    return what in (role(heading), *map(_MEANINGS["heading"].get, phrases))


def sides(text: str) -> set[str]:
    """The players that a heading names: "B_choice" and "Player 2" name B, "Team B" none."""
    found, parts = set(), ("", *_pieces(text))
    for before, word in pairwise(parts):
        if word in ("a", "b") and role(before) != "group":
            found.add(word.upper())
        elif word in ("1", "2") and role(before) in ("player", "move"):
            found.add("AB"[int(word) - 1])
    return found


@lru_cache(maxsize=4096)
def outcome(cell: str) -> Outcome | None:
    """The outcome that a cell stands for, such as "A", "Draw", "Player B wins" or "2"."""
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
    """What stands before a remark that starts with #."""
    return _REMARK.split(text, maxsplit=1)[0].rstrip() if "#" in text else text


def strip_separators(text: str) -> str:
    """A run of letters without what stands between them. Strays stay in, to be reported."""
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
    """Whether there is nothing but rounds and what stands between them."""
    return not strip_separators(text).strip(LETTERS)


def is_run(cell: str) -> bool:
    """Whether a cell is many outcomes, if perhaps with a slip among them, rather than a word."""
    run = strip_separators(cell[:200])
    if len(run) < 2 or not run.strip(MISSED) or outcome(cell[:200]):
        return False
    others = re.findall(r"[C-WYZ]\w|\w[C-WYZ]", _NOT_AVAILABLE.sub("", cell[:200].upper()))
    worded = " " in cell and len(others) > max(1, len(run) // 5)  # As "a bad box" is.
    letters = 3 * sum(map(run.count, LETTERS)) >= 2 * len(run) and not worded
    return letters or bool(_OTHER_LETTERS.fullmatch(run))


def has_run(text: str) -> bool:
    """Whether five rounds in a row stand somewhere in a line, which is then no title or header."""
    return bool(_PLAIN_RUN.search(without_remark(_plain(text[:1000]))))


def starts_like_a_game(text: str) -> bool:
    """Whether a space comes first, and then five rounds or a game in other signs."""
    return text.startswith(" ") and bool(_PLAIN_RUN.match(text.lstrip()) or is_coded(text))


@lru_cache(maxsize=4096)
def kind(cell: str) -> str:
    """One of KINDS, or "missed", "text" or "" (empty). A lone 1 or 2 is a number."""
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
    """Whether a cell shows that its row holds a round. Digits and dashes could be anything."""
    return kind(cell) in VALUES


def explains_the_game(text: str) -> bool:
    """Whether a line is a title such as "Rock, Paper, Scissors", "A vs B" or "A = Ann wins"."""
    moves = [meaning("move", word) for word in tokens(text) if len(word) > 1]
    return sorted(filter(None, moves)) == ["P", "R", "S"] or bool(_KEY.match(text))


def is_coded(text: str) -> bool:
    """Whether a few signs or words keep coming back, as in a game that is not in A, X and B."""
    pieces = re.findall(r"\w+", text[:1000])
    return any(6 >= len(set(signs)) <= len(signs) / 3 > 3 for signs in (pieces, "".join(pieces)))


@lru_cache(maxsize=4096)
def is_totals(cell: str) -> bool:
    """Whether a cell labels a row of totals, as "Total A: 3" and "A = 3" do, not "Total Chaos"."""
    if (counts := _COUNTS.fullmatch(cell[:100])) and outcome(counts[1]):
        return True
    first, *rest = tokens(cell.partition(":")[0].lower().removeprefix("grand ")) or [""]
    counted = all(w.isdecimal() or w in ("of", "=") or outcome(w) or role(w) for w in rest)
    return role(first) in ("total", "count") and counted


def number(cell: str) -> int | None:
    """The whole number in 7, 7.0, 7), R's V7 and [7,], "Who won round 7?" or "Winner [7]"."""
    if cell.isdecimal() and len(cell) < 19:
        return int(cell)
    asked = re.fullmatch(r"\D*?([^\W\d]{4,})(?<!umber) (\d{1,6})\D*", cell[:100])
    if asked and role(asked[1]) == "round":
        return int(asked[2])
    label = _LABEL.fullmatch(cell.rpartition(" [")[2][:40])
    if not (label and _NUMBER.fullmatch(label[2])):
        return None
    known = label[1] in ("", "+") or meaning("prefix", label[1]) or role(label[1]) in _COUNTERS
    value = float(label[2].replace(",", "."))
    return int(value) if known and value.is_integer() else None


def numbers(cells: list[str]) -> list[int]:
    """The numbers among these cells."""
    return [found for found in map(number, cells) if found is not None]


def span(cell: str) -> tuple[int, int] | None:
    """The first and last round of a label such as 11-20 or "Rondas 11 a 20"."""
    match = _SPAN.fullmatch(cell[:60].translate(_LOOKALIKES))
    return (int(match[1]), int(match[2])) if match and int(match[1]) < int(match[2]) else None


def first_round(label: str) -> int | None:
    """The 11 in a row's label, 11-20 or 11."""
    return found[0] if (found := span(label)) else number(label)


def first_rounds(labels: list[str]) -> list[str | None]:
    """Where each row starts. Spreadsheets turn 1-10 into a date; that row follows the one above."""
    shift = 1 - min(numbers(labels), default=1)  # As in 0, 10.
    return [
        None if first is None else str(first if span(label) else first + shift)
        for label, first in zip(labels, map(first_round, labels), strict=True)
    ]


def month(cell: str) -> int | None:
    """The month that a date such as "2 March 2026" names."""
    if not re.search(r"\b20\d\d\b", cell[:100]):
        return None
    found = [meaning("month", word[:4]) or meaning("month", word[:3]) for word in tokens(cell)]
    return next(map(int, filter(None, reversed(found))), None)


def _plain(text: str) -> str:
    """The text with full-width and lookalike letters as ordinary ones."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)


def _is_game(cell: str) -> bool:
    """Whether a cell holds three rounds or more. With a slip it takes five, unlike "Max"."""
    return (is_run(cell) and len(cell) > (2 if only_letters(cell[:200]) else 4)) or has_run(cell)


def _goes_with_a_side(word: str) -> bool:
    """Whether a word adds nothing to a side, as in "Player A wins" and "Victoire de A"."""
    wins = len(word) > 1 and meaning("result", word) == "win"
    return wins or role(word) in ("player", "outcome") or word in ("de", "di")


def _pieces(cell: str) -> list[str]:
    """A cell's tokens, with a side parted from the word that it is joined to, as in moveB."""
    return [piece for word in tokens(cell) for piece in _JOINED.get(word, [word])]
