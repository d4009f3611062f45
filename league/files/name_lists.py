"""A list of players or entrants, pasted or saved: a name a line, or one column of a sheet."""

import re

from django.utils.translation import gettext as _

from league.errors import Refused
from league.files import spreadsheets, text
from league.files.cells import parsed
from league.files.limits import HEADER_WITHIN
from league.files.text import Rows, quoted
from league.formats import thousands
from league.rules import names

MAX_LINES = 50_000
# What a column of names is headed, in a list or a sheet of results. The first is the likeliest.
NAME_HEADERS = (
    "player playername name fullname participant entrant nickname member username gamertag who "
    "spieler spielername teilnehmer jogador jogadora nome participante 名前 氏名 選手 選手名 "
    "プレイヤー プレイヤー名 参加者 spiller navn joueur nom jugador nombre "
    "players names entrants participants playernames yourname firstname team teamname"
)
_HEADERS = set(NAME_HEADERS.split())
_SURNAMES = ("lastname", "surname")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_BULLET = re.compile(r"(?:\d+[.)]|[-*•])\s+")
_TITLE_WORDS = re.compile(
    r"\b(?:bracket|cup|entrants|league|list|open|players|playoffs?|seeds|season|tournament|20\d\d)\b"
)


def _under_header(rows: Rows) -> list[str] | None:
    for index in [index for index, row in enumerate(rows) if any(row)][:HEADER_WITHIN]:
        words = [parsed(cell).word for cell in rows[index]]
        # A word like "Player" far down an unbroken list is somebody's name.
        is_top = index < 2 or not any(rows[index - 1]) or sum(map(bool, words)) > 1
        column = next((c for c, word in enumerate(words) if word in _HEADERS), None)
        if is_top and column is not None:
            body = [row for row in rows[index + 1 :] if column < len(row) and row[column]]
            if seeds := [words.index(word) for word in ("seed", "rank") if word in words]:
                body.sort(key=lambda row: _seed(row, seeds[0], column))
            if len(words) == 1:
                return [_whole_name(row) for row in body]
            parts = [column, *(c for c, word in enumerate(words) if word in _SURNAMES)]
            return [" ".join(row[part] for part in parts if part < len(row)) for row in body]
    return None


def _seed(row: list[str], column: int, name_column: int) -> float:
    """Those who have none come last."""
    cell = parsed(row[column] if column < len(row) else "")
    if not (cell.place or cell.is_blank):
        message = _("The seed of %(name)s is %(cell)s. Write a number from 1, or leave it empty.")
        raise Refused(message % {"name": quoted(row[name_column]), "cell": quoted(cell)})
    return float(cell.place or "inf")


def _whole_name(row: list[str]) -> str:
    """Numbers and addresses beside a name are not part of it. Words are: "Lovelace, Ada"."""
    filled = [cell for cell in row if cell]
    words = [cell for cell in filled if parsed(cell).number is None and not _EMAIL.fullmatch(cell)]
    return ", ".join(words or filled)


def _without_header(rows: Rows) -> list[str]:
    lines = list(map(_whole_name, rows))
    first = next((index for index, line in enumerate(lines) if line), 0)
    title, rest = "".join(lines[first : first + 1]), lines[first + 1 :]
    if title.endswith(":") or title.startswith("# "):
        return rest
    sounds_like_one = [bool(_TITLE_WORDS.search(line.lower())) for line in [title, *rest]]
    stands_out = " " in title and sounds_like_one[0] and not any(sounds_like_one[1:])
    is_long = len(title.split()) > max((len(line.split()) for line in rest), default=0) + 1
    if any(rest) and (stands_out or (not rest[0] and (is_long or sounds_like_one[0]))):
        raise Refused(
            # Translators: keep “Name” in English, which is the header that is understood.
            _(
                "Is %(line)s a title or a name? Delete that line if it is a title, "
                "and put the line “Name” above it if not."
            )
            % {"line": quoted(title)}
        )
    return lines


def _names(rows: Rows) -> list[str]:
    if text.height(rows) > MAX_LINES:
        message = _("The list has more than the limit of %(most)s lines.")
        raise Refused(message % {"most": thousands(MAX_LINES)})
    found = _under_header(rows)
    if found is None:
        found = _without_header(rows)
    lines = [line for line in found if not names.is_blank(line)]
    lines = [line for line in lines if not line.startswith(("```", "sep="))]
    if all(_BULLET.match(line) for line in lines):
        lines = [_BULLET.sub("", line, count=1) for line in lines]
    return [names.checked(text.unguard(line)) for line in lines]


def from_text(pasted: str) -> list[str]:
    return _names(text.split(pasted))


def from_file(content: bytes, encoding: str = "", separator: str = "") -> list[str]:
    book = spreadsheets.read(content, encoding, separator)
    return _names(next(rows for name, rows in book.worksheets.items() if name not in book.hidden))
