"""A draw, made ready for the templates that show it."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from brackets.engine import drawing, scores
from brackets.engine.play import Draw, Entrant, Pairing, State
from brackets.engine.structure import Slot
from league import names

NAME_ROOM = 20.5  # In ordinary letters.
TITLE_HEIGHT = 36


class SlotPicture(NamedTuple):
    top: int
    player: Entrant | None
    label: str
    source: int
    score: str
    css: str


class MatchPicture(NamedTuple):
    x: int
    y: int
    pairing: Pairing
    line: str
    slots: list[SlotPicture]
    playable: bool


@dataclass
class PanelPicture:
    title: str
    width: int
    height: int
    top: int  # In the one picture that is downloaded.
    headings: list[tuple[int, int, str]]
    matches: list[MatchPicture]


def _width(letter: str) -> float:
    is_wide = unicodedata.east_asian_width(letter) in ("W", "F")
    if is_wide or letter in "MW":
        return 1.85
    if letter in "@mw":
        return 1.55
    if letter in " .'ijlrtfI":
        return 0.55
    return 1.3 if letter.isupper() else 1.1


def fitted(name: str) -> str:
    """SVG text does not wrap or clip, so cut a long name by an estimate of its width."""
    fits = sum(width <= NAME_ROOM for width in accumulate(map(_width, name)))
    return name if fits == len(name) else name[: fits - 1].rstrip() + "…"


def _slots(pairing: Pairing) -> list[SlotPicture]:
    pictures = []
    sides = zip(pairing.players, pairing.match.slots, scores.per_slot(pairing.score), strict=True)
    for index, (player, slot, score) in enumerate(sides):
        css = ""
        if pairing.winner and player == pairing.winner:
            css = "won"
            score = score or "✓"
        elif pairing.winner:
            css = "lost"
            if pairing.forfeit and not score:
                score = pgettext("a forfeit, in at most 4 letters", "FF")
        label = fitted(player.name) if player else str(slot)
        source = slot.source.number if slot.source else 0
        pictures.append(
            SlotPicture(index * drawing.HEIGHT // 2, player, label, source, score[:4], css)
        )
    return pictures


def panels(draw: Draw) -> list[PanelPicture]:
    """The elimination's sides. There are none until it starts."""
    if not draw.elimination:
        return []
    shown = [p.match for p in draw.elimination.matches if p.state is not State.NOT_NEEDED]
    pictures, top = [], TITLE_HEIGHT
    for panel in drawing.panels(shown):
        matches = []
        for match in shown:
            if position := panel.positions.get(match):
                pairing = draw.match(match.number)
                playable = pairing.state in (State.OPEN, State.REPORTED)
                matches.append(
                    MatchPicture(
                        *position, pairing, panel.line_from(match), _slots(pairing), playable
                    )
                )
        pictures.append(
            PanelPicture(panel.title, panel.width, panel.height, top, panel.headings, matches)
        )
        top += panel.height + TITLE_HEIGHT
    return pictures


def rounds(draw: Draw) -> list[tuple[str, list[Pairing]]]:
    needed = [pairing for pairing in draw.matches if pairing.state is not State.NOT_NEEDED]
    by_title = defaultdict(list)
    for pairing in needed:
        by_title[pairing.match.round_title].append(pairing)
    return list(by_title.items())


def _next_match(player: Entrant, pairing: Pairing, other: Entrant | None, slot: Slot) -> str:
    """`other` is the opponent, who comes from `slot` and may not be known yet."""
    if other:
        sentence = _("%(name)s plays %(other)s now, in match %(match)s.")
    elif slot.loser:
        sentence = _("%(name)s plays the loser of %(source)s next, in match %(match)s.")
    else:
        sentence = _("%(name)s plays the winner of %(source)s next, in match %(match)s.")
    return sentence % {
        "name": player.name,
        "other": other and other.name,
        "source": slot.source and slot.source.number,
        "match": pairing.number,
    }


def whereabouts(draw: Draw) -> list[tuple[Entrant, str]]:
    """What each entrant does next, in words."""
    said = {}
    for pairing in reversed(draw.matches):  # In a pool, the earliest of several is next.
        if pairing.state not in (State.OPEN, State.PENDING):
            continue
        first, second = pairing.players
        first_slot, second_slot = pairing.match.slots
        if first:
            said[first] = _next_match(first, pairing, second, second_slot)
        if second:
            said[second] = _next_match(second, pairing, first, first_slot)
    for entrant in draw.entrants:
        rank = draw.ranks.get(entrant)
        values = {"name": entrant.name, "rank": ordinal(rank)}
        if rank == 1 and entrant == draw.champion:
            said[entrant] = _("%(name)s is the champion.") % values
        elif rank:
            said[entrant] = _("%(name)s finished %(rank)s.") % values
        elif entrant.withdrawn:
            said[entrant] = _("%(name)s has withdrawn.") % values
        elif entrant not in said:
            said[entrant] = _("%(name)s has no match to play just now.") % values
    by_name = sorted(draw.entrants, key=lambda entrant: names.bare(entrant.name))
    return [(entrant, said[entrant]) for entrant in by_name]
