"""Scores as people type them, and the order that they give. `static/js/scores.js` reads alike."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise

from league.rules import scoring

MOST_DIGITS, MOST_DECIMALS = 11, 4

_SIGNED = re.compile(r"(?:(?P<minus>[-−–—▲])|\+)? ?(?P<digits>.*[0-9].*)")
_WITH_POINT = re.compile(r"([0-9]*|[1-9][0-9]{0,2}([, '’])[0-9]{3}(?:\2[0-9]{3})*)(?:\.([0-9]*))?")
_WITH_COMMA = re.compile(r"([0-9]*|[1-9][0-9]{0,2}([. '’])[0-9]{3}(?:\2[0-9]{3})*)(?:,([0-9]*))?")
# 42.300 is thousands to half of Europe.
_EITHER = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


class Unreadable(ValueError):
    pass


class TooLong(Unreadable):
    pass


class Ambiguous(Unreadable):
    """Holds the two readings, each written so that it has only one."""

    def __init__(self, number: Decimal) -> None:
        self.whole, self.fraction = written(number * 1000), written(number)


def read(text: str) -> Decimal:
    if len(text) > 40:
        raise TooLong
    if not (signed := _SIGNED.fullmatch(unicodedata.normalize("NFKC", text).strip())):
        raise Unreadable
    digits = signed["digits"]
    if not (parts := _WITH_POINT.fullmatch(digits) or _WITH_COMMA.fullmatch(digits)):
        raise Unreadable
    whole, decimals = re.sub("[^0-9]", "", parts[1]).lstrip("0"), (parts[3] or "").rstrip("0")
    if len(whole) > MOST_DIGITS or len(decimals) > MOST_DECIMALS:
        raise TooLong
    size = Decimal(f"0{whole}.{decimals}")
    number = -size if signed["minus"] else size
    if _EITHER.fullmatch(digits):
        raise Ambiguous(number)
    return number


def written(number: Decimal | None) -> str:
    """Text that `read` takes back without a question."""
    text = scoring.plainly(number)
    return f"{text}0" if _EITHER.fullmatch(text.lstrip("-")) else text


def out_of_order(
    places: Mapping[int, int], scores: Mapping[int, Decimal], lowest_wins: bool
) -> tuple[int, int] | None:
    """A player who is placed ahead of one with a better score, and that other player."""
    merit = {player: -score if lowest_wins else score for player, score in scores.items()}
    in_order = sorted(places.keys() & merit.keys(), key=lambda p: (places[p], -merit[p], p))
    return next((pair for pair in pairwise(in_order) if merit[pair[0]] < merit[pair[1]]), None)


def places(
    scores: Mapping[int, Decimal], lowest_wins: bool, tiebreak: Mapping[int, int]
) -> dict[int, int]:
    """By player. Equal scores tie, unless `tiebreak` gives one of them a better place."""
    merits = [
        (score if lowest_wins else -score, tiebreak.get(player, scoring.DNF))
        for player, score in scores.items()
    ]
    return dict(zip(scores, scoring.finishes(merits), strict=True))
