"""Scores such as 2-1 or 11-7,9-11,11-5, first slot first. A score never decides a match."""

import re

from django.utils.translation import gettext as _

from league.errors import Refused
from league.rules import names

MAX_LENGTH = 100
_GAME = re.compile(r"(-?[0-9]+)[-:](-?[0-9]+)")


def games(score: str) -> list[tuple[str, str]]:
    return _GAME.findall(score)


def checked(typed: str) -> str:
    text = re.sub("[–—−]", "-", typed[: MAX_LENGTH + 1])
    text = re.sub(r"\s*([-:])\s*", r"\1", text)
    written = filter(None, re.split(r"[,;\s]+", text))
    if len(typed) > MAX_LENGTH or not all(map(_GAME.fullmatch, written)):
        message = _("“%(text)s” is not a score. Write it like 2-1, or 11-7,9-11,11-5.")
        raise Refused(message % {"text": names.shown(typed[:40])})
    return ",".join(f"{first}-{second}" for first, second in games(text))


def turned(score: str) -> str:
    return ",".join(f"{second}-{first}" for first, second in games(score))


def per_slot(score: str) -> tuple[str, str]:
    """What to show beside each name: the score of one game, or the games won of several."""
    played = games(score)
    if len(played) < 2:
        return played[0] if played else ("", "")
    margins = [int(first) - int(second) for first, second in played]
    return str(sum(margin > 0 for margin in margins)), str(sum(margin < 0 for margin in margins))


def ahead(score: str) -> int | None:
    """The slot that a score favours, 0 or 1. None if it is level."""
    first, second = (int(side or 0) for side in per_slot(score))
    if first == second:
        return None
    return 0 if first > second else 1


def winning(best_of: int) -> list[str]:
    """The scores that can end such a set, winner first."""
    needed = (best_of + 1) // 2
    return [f"{needed}-{lost}" for lost in range(needed)]


def shortened(figure: str, most: int = 7) -> str:
    """For where there is little room. A match's summary has it in full."""
    return figure if len(figure) <= most else figure[: most - 2] + "…"
