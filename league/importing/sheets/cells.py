"""Places, scores and names, as people write them in a cell."""

import hashlib
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from django.utils.translation import gettext as _

from league.rules import names

# A sheet has few different values, and very many cells.
remembered = lru_cache(maxsize=50_000, typed=True)
LONGEST = 60

_NOTHING = {"", "-", "–", "—", "−", "n/a", "N/A", "#N/A"}
_ABSENT = {"x", "dnp", "abs", "absent", "away"}
_UNFINISHED = {"dnf", "dq", "dsq", "did not finish", "disqualified"}
WIN, DRAW, LOSS = 1, 2, 3
_OUTCOME_WORDS = {
    WIN: "win won winner w victory yes y true x ✓ ✔ * 1 1.0 sieg 勝 勝ち ○",
    DRAW: "draw drew drawn d tie tied t 0.5 0,5 1⁄2 remis 分 引き分け △",
    LOSS: "loss lost lose loser l defeat no n false 0 0.0 niederlage 負 負け ●",
}
_OUTCOMES = {word: kind for kind, words in _OUTCOME_WORDS.items() for word in words.split()}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_PLACE_WORDS = {word: place for place, word in enumerate(_ORDINALS.split(), 1)}
_PLACE_WORDS |= {"winner": 1, "runner up": 2, "runner-up": 2}
_PLACE = re.compile(
    r"(?:t-?|tied? |=|#)? ?(\d+(?:[.,]\d+)?(?:e\+?\d\d?)?)"
    r" ?(?:st|nd|rd|th|\.|\)|o|°|位)? ?(?:=|t|\(tied?\))?"
)
_NUMBERS = {
    decimal: re.compile(
        rf"(?:[1-9]\d{{0,2}}(?:[{groups} '’]\d{{3}})+|\d+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?(?:e[+-]?\d{{1,2}})?"
    )
    for decimal, mark, groups in [("point", ".", ","), ("comma", ",", ".")]
}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Numeric(str):
    """A workbook's number. Its decimal mark is a point, whatever the text cells have."""

    __slots__ = ()


def plain(cell: str) -> str:
    """Lower case, with ordinary digits and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def is_blank(cell: str) -> bool:
    return cell in _NOTHING


def is_absent(cell: str) -> bool:
    """Under a player's name, where it cannot be a name itself."""
    return is_blank(cell) or cell.lower() in _ABSENT


@remembered
def is_unfinished(cell: str) -> bool:
    return plain(cell[:LONGEST]).replace(".", "") in _UNFINISHED


@remembered
def place(cell: str) -> Decimal | None:
    """3 from 3, 3.0, 3., 3rd, T3 and third. A tie may be written 2.5."""
    text = plain(cell[:LONGEST]).removeprefix("place ").removesuffix(" place")
    if text in _PLACE_WORDS:
        return Decimal(_PLACE_WORDS[text])
    match = _PLACE.fullmatch(text)
    value = Decimal(match[1].replace(",", ".")) if match else 0
    return Decimal(value) if value >= 1 else None


@remembered
def number(cell: str, decimal: str = "point") -> Decimal | None:
    """A score, where the decimal mark is a `point` or a `comma` and the other groups thousands."""
    if len(cell) > LONGEST:
        return None
    if isinstance(cell, Numeric):
        return Decimal(cell)
    text = re.sub("[−–—▲]", "-", plain(cell))
    text = re.sub(r"[$€£¥]| ?(?:pts?|points?|vp|%)$", "", text).strip()
    signed = re.fullmatch(r"- ?(.+)|(.+)-|\((.+)\)", text)
    digits = next(filter(None, signed.groups())) if signed else text.removeprefix("+")
    if not _NUMBERS[decimal].fullmatch(digits):
        return None
    digits = re.sub("[, '’]" if decimal == "point" else "[. '’]", "", digits)
    value = Decimal(digits.replace(",", "."))
    return -value if signed else value


@remembered
def outcome(cell: str) -> int:
    """WIN, DRAW or LOSS, which sort in that order. Otherwise 0."""
    return _OUTCOMES.get(plain(cell[:LONGEST]).rstrip(".!"), 0)


def both_scores(cell: str) -> tuple[str, ...]:
    """The two in `3-1`, `3:1` or `½-½`."""
    text = plain(re.sub(r"(\d*)½", r"0\1.5", cell[:LONGEST]))
    match = re.fullmatch(r"([\d.,]+) ?[-–—:] ?([\d.,]+)", text)
    return match.groups() if match else ()


def is_unset(cell: str) -> bool:
    """For a rank, which apps write as 0, -1 or null where there is none."""
    return is_blank(cell) or number(cell) in (0, -1) or cell.lower() in ("null", "none", "nan")


def is_number(cell: str) -> bool:
    return number(cell) is not None or number(cell, "comma") is not None


def is_result(cell: str) -> bool:
    return is_number(cell) or bool(place(cell)) or is_unfinished(cell)


@remembered
def label(cell: str) -> str:
    """A table's number, the same however the spreadsheet has formatted it."""
    value = number(cell) if number(cell) is not None else number(cell, "comma")
    whole = value is not None and value == value.to_integral_value()
    if whole and not re.fullmatch(r"\d+\.0*[1-9]\d*0", cell):
        return str(int(value or 0))
    return " ".join(cell.replace("\0", "").split())


def guard(text: str) -> str:
    """Keeps a spreadsheet from running a name such as =1+1 when it opens our CSV."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def quoted(cell: str) -> str:
    """A cell as a message shows it."""
    text = names.shown(cell[:40]) + ("…" if len(cell) > 40 else "")
    return _("“%(text)s”") % {"text": text}


def digest(text: str) -> str:
    """Knows a text again without keeping it, since it may be someone's name."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
