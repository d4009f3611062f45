"""Takes a person's name out of prose, in any letter case and with or without accents."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from league.rules import names

# Thai, Chinese, Japanese and Korean put no space after a name.
_UNSPACED = r"\u0e00-\u0e7f\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W_{_UNSPACED}]"
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
_GAP = r"[\s_.-]*"  # As in gita_vale.csv, or GitaVale.

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:19|2[012])\d\d"
_FULL_DATE = rf"{_DAY}\.?[ /_-]?{_MONTH}[ ,./_-]*{_YEAR}|{_MONTH}\.? {_DAY},? {_YEAR}"
# These may be a person after all, so they are left for the organizer to judge.
_LIKELY_DATES = [
    rf"{_DAY}(?:[ /-]| of ){_MONTH}",  # But "1. Jan" is a place.
    rf"{_MONTH}\.? {_DAY}(?![-:.]\d)",  # But "Jan 2-0" is a score.
    rf"{_MONTH}[ /_-]{_YEAR}|{_YEAR}[ /_-]{_MONTH}",
    rf"{_MONTH}(?:-| to ){_MONTH}",
    rf"(?:in|since|until|during|last|next|mid|end of)[ -]{_MONTH}",
]


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


@cache
def _fold(character: str) -> str:
    return " " if character.isspace() else names.bare(character)


def _folded(text: str) -> str:
    return "".join(map(_fold, text))


def _whole(choices: Iterable[str]) -> re.Pattern[str]:
    """Finds whole words, the longest first."""
    either = "|".join(sorted(choices, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"{_EDGE}(?:{either}){_EDGE}")


def _spelled(name: str) -> str:
    """The pattern for a name, however its words are joined."""
    pieces = re.split(r"(?<=\w)[\s_-]+(?=\w)", _folded(name))
    return _GAP.join(map(re.escape, pieces))


def _spans(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    """Where in a text the pattern matches its folded form."""
    matches = list(pattern.finditer(_folded(text)))
    if not matches:
        return
    index_at, length = {}, 0
    for index, character in enumerate(text):
        index_at[length] = index  # A loose accent has no length, so it goes with its letter.
        length += len(_fold(character))
    index_at[length] = len(text)
    for match in matches:
        if match.start() in index_at and match.end() in index_at:
            yield Span(index_at[match.start()], index_at[match.end()])


_FULL_DATES = _whole([_FULL_DATE])
_DATES = [_FULL_DATES, *(_whole([date]) for date in _LIKELY_DATES)]


def is_month(name: str) -> bool:
    return bool(re.fullmatch(_MONTH, names.bare(name)))


class Scrubber:
    """`others` are names and phrases that stay whole: Ada Lovelace outlasts Ada."""

    def __init__(self, spellings: Iterable[str], others: Iterable[str]) -> None:
        spellings = [name for name in spellings if _folded(name)]
        self._names = _whole(map(_spelled, spellings))
        words = {word for name in spellings for word in re.findall(r"[^\W_]{2,}", _folded(name))}
        self._parts = _whole([*map(_spelled, spellings), *words])
        alike = [other for other in others if self._parts.search(_folded(other))]
        self._others = _whole(map(_spelled, alike))
        self._other_keys = set(map(names.key, alike))

    def _is_theirs(self, found: Span, text: str) -> bool:
        if names.key(text[found.start : found.end]) in self._other_keys:
            return False  # Zoe may be another player than Zoë.
        return not any(span.holds(found) and span != found for span in _spans(self._others, text))

    def _find(
        self, pattern: re.Pattern[str], text: str, dates: list[re.Pattern[str]]
    ) -> list[Span]:
        return [
            found
            for found in _spans(pattern, text)
            if self._is_theirs(found, text)
            and not any(span.holds(found) for date in dates for span in _spans(date, text))
        ]

    def scrub(self, text: str, replacement: str) -> str:
        for found in reversed(self._find(self._names, text, _DATES)):
            text = text[: found.start] + replacement + text[found.end :]
        return text

    def holds_a_part(self, text: str) -> bool:
        return bool(self._find(self._parts, text, [_FULL_DATES]))
