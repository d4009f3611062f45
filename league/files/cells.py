"""What a cell can mean: a place, a score, a date, a name. Each is worked out once."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache

from django.utils.functional import cached_property

from league.files import dates
from league.files.text import Numeric, unguard
from league.rules import names

LONGEST_NUMBER = 60


class Outcome(IntEnum):
    WIN = 1
    DRAW = 2
    LOSS = 3


_BLANK = {"", "-", "–", "—", "−", "n/a", "N/A", "#N/A"}
_ABSENT = {"x", "dnp", "dns", "abs", "absent", "away", "abwesend", "ausente", "欠席", "欠", "休"}
_UNFINISHED = {"dnf", "dq", "dsq", "did not finish", "disqualified"}
_OUTCOME_WORDS = {
    Outcome.WIN: "win won winner w victory yes y true x ✓ ✔ * 1 1.0 sieg ja vitória sim 勝 勝ち ○",
    Outcome.DRAW: "draw drew drawn d tie tied t 0.5 0,5 1⁄2 remis empate 分 引き分け △",
    Outcome.LOSS: "loss lost lose loser l defeat no n false 0 0.0 niederlage nein derrota não "
    "負 負け ●",
}
_OUTCOMES = {word: kind for kind, words in _OUTCOME_WORDS.items() for word in words.split()}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_PLACE_WORDS = {word: place for place, word in enumerate(_ORDINALS.split(), 1)}
_PLACE_WORDS |= {"winner": 1, "runner up": 2, "runner-up": 2, "🥇": 1, "🥈": 2, "🥉": 3}
_PLACE = re.compile(
    r"(?:t-?|tied? |=|#|place )? ?(\d+(?:[.,]\d+)?(?:e\+?\d\d?)?)"
    r" ?(?:st|nd|rd|th|\.|\)|o|°|位|着)? ?(?:=|t|\(tied?\)|place|platz|lugar)?"
)
_NUMBERS = {
    decimal: re.compile(
        rf"(?:[1-9]\d{{0,2}}(?:[{groups} '’]\d{{3}})+|\d+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?(?:e[+-]?\d{{1,2}})?"
    )
    for decimal, mark, groups in [("point", ".", ","), ("comma", ",", ".")]
}
_SET = re.compile(r"(\d+(?:[.,]5\b)?) ?[-–—:x/] ?(\d+(?:[.,]5\b)?)(?: ?\(\d+\))?")


def _number(text: str, decimal: str) -> Decimal | None:
    text = re.sub("[−–—▲△]", "-", text)
    text = re.sub(r"r?\$|[€£¥]|^±(?=0$)| ?(?:pts?|points?|vp|%|点)$", "", text).strip()
    signed = re.fullmatch(r"- ?(.+)|(.+)-|\((.+)\)", text)
    digits = next(filter(None, signed.groups())) if signed else text.removeprefix("+")
    if len(text) > LONGEST_NUMBER or not _NUMBERS[decimal].fullmatch(digits):
        return None
    digits = re.sub("[, '’]" if decimal == "point" else "[. '’]", "", digits)
    value = Decimal(digits.replace(",", "."))
    return -value if signed else value


class Cell(str):
    """A cell's text, and each thing that it could be. Its column's role says which it is."""

    is_numeric = False

    @cached_property
    def plain(self) -> str:
        """Lower case, with ordinary digits and single spaces."""
        return " ".join(unicodedata.normalize("NFKC", self[:400]).casefold().split())

    @cached_property
    def word(self) -> str:
        """`Played At`, `played_at` and `Played at (UTC):` are one word."""
        return re.sub(r"\(.*\)|[\W_]", "", self.plain)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Those of `Buy-in`, `team1_wins` or `cashOut`."""
        spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", self[:200])
        return tuple(re.findall(r"[^\W\d_]+|\d+", names.key(spaced)))

    @cached_property
    def key(self) -> str:
        """Equal for two spellings of one name."""
        return names.key(unguard(self))

    @cached_property
    def is_blank(self) -> bool:
        return self in _BLANK

    @cached_property
    def is_absent(self) -> bool:
        """Where a result would stand. As a name, it may be somebody's."""
        return self.is_blank or self.plain in _ABSENT

    @cached_property
    def is_unfinished(self) -> bool:
        return self.plain.replace(".", "") in _UNFINISHED

    @cached_property
    def place(self) -> Decimal | None:
        """3 from 3, 3.0, 3., 3rd, T3 and third. A tie may be written 2.5."""
        if place := _PLACE_WORDS.get(self.plain.removesuffix(" place")):
            return Decimal(place)
        match = _PLACE.fullmatch(self.plain)
        value = Decimal(match[1].replace(",", ".")) if match else 0
        return Decimal(value) if value >= 1 else None

    @cached_property
    def numbers(self) -> dict[str, Decimal | None]:
        """Its value if the decimal mark is a `point`, and if it is a `comma`."""
        if self.is_numeric:
            return dict.fromkeys(_NUMBERS, Decimal(self))
        return {decimal: _number(self.plain, decimal) for decimal in _NUMBERS}

    @cached_property
    def number(self) -> Decimal | None:
        """By whichever decimal mark reads it."""
        return self.numbers["comma"] if self.numbers["point"] is None else self.numbers["point"]

    @cached_property
    def outcome(self) -> Outcome | None:
        return _OUTCOMES.get(self.plain.rstrip(".!"))

    @cached_property
    def sets(self) -> list[tuple["Cell", "Cell"]]:
        """Two sides' scores, as in `3-1`, `3:1` or `½-½`. There are several in `6-4, 7-5`."""
        text = re.sub(r"(\d*)½", r"0\1.5", self[:LONGEST_NUMBER])
        text = re.sub(r"^1/2 ?[-–:] ?1/2$", "0.5-0.5", text)
        if _SET.sub("", text).strip(",;/ "):
            return []
        return [(parsed(one), parsed(other)) for one, other in _SET.findall(text)]

    @cached_property
    def date(self) -> dates.Written | None:
        return dates.parse(self.plain)

    @cached_property
    def is_date(self) -> bool:
        """Plainly so, with or without its year. 46085, 2.5 and 3-1 may be results."""
        return bool(self.date) and not re.fullmatch(r"\d+([.,]\d+)?|\d\d?-\d\d?", self)

    @cached_property
    def is_clock(self) -> bool:
        return dates.is_clock(self.plain)

    @cached_property
    def is_result(self) -> bool:
        return self.number is not None or bool(self.place) or self.is_unfinished

    @cached_property
    def is_name(self) -> bool:
        """Whether it has a letter, and is nothing else that we know."""
        is_other = self.is_result or self.is_absent or self.is_date
        return not is_other and any(map(str.isalpha, self))

    @cached_property
    def label(self) -> str:
        """As a table's number, the same however the spreadsheet has formatted it."""
        if re.fullmatch(r"[1-9][0-9]*", self):
            return str(self)
        is_whole = self.number is not None and self.number == self.number.to_integral_value()
        if is_whole and not re.fullmatch(r"\d+\.0*[1-9]\d*0", self):
            return str(int(self.number or 0))
        return " ".join(self.replace("\0", "").split())


@lru_cache(maxsize=50_000, typed=True)
def parsed(text: str) -> Cell:
    """A sheet has very many cells, and few different ones."""
    cell = Cell(text)
    cell.is_numeric = isinstance(text, Numeric)
    return cell


EMPTY = parsed("")


def fullest_date(cells: Iterable[Cell]) -> Cell:
    """By its digits, since `Week 1 - 13 March 2026` also has 1 March of the year 13."""
    return max(cells, key=lambda c: len("".join(c.date.numbers)) if c.date else 0, default=EMPTY)


def date_within(text: str) -> Cell:
    """The one in a title such as `Poker night 4 March 2026`, if it has one."""
    if re.fullmatch(r"20\d{6}|\d\d?[-.]\d\d?", text) and parsed(text).date:
        return parsed(text)
    parts = text[:200].replace("_", " ").split()[:12]
    spans = (parts[at : at + size] for size in (4, 3, 2, 1) for at in range(len(parts) - size + 1))
    return fullest_date(
        c for span in spans if (c := parsed(" ".join(span).strip("(),:-–— "))).is_date
    )


def digest(text: str) -> str:
    """Knows a text again without keeping it, since it may be someone's name."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
