"""A draw, made ready for the templates that show it."""

import unicodedata
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal

from brackets.engine import drawing, scores
from brackets.engine.play import Draw, Entrant, Pairing, State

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
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MW@mw":
        return 1.85 if letter != letter.lower() or not letter.isascii() else 1.55
    return 0.55 if letter in " .'ijlrtfI" else 1.3 if letter.isupper() else 1.1


def fitted(name: str) -> str:
    """SVG text does not wrap or clip, so cut a long name by an estimate of its width."""
    fits = sum(width <= NAME_ROOM for width in accumulate(map(_width, name)))
    return name if fits == len(name) else name[: fits - 1].rstrip() + "…"


def _slots(pairing: Pairing) -> list[SlotPicture]:
    pictures = []
    sides = zip(pairing.players, pairing.match.slots, scores.per_slot(pairing.score), strict=True)
    for index, (player, slot, score) in enumerate(sides):
        css = "" if not pairing.winner else "won" if player == pairing.winner else "lost"
        score = score or {"won": "✓", "lost": "FF" * pairing.forfeit}.get(css, "")
        label = fitted(player.name) if player else str(slot)
        source = slot.source.number if slot.source else 0
        pictures.append(
            SlotPicture(index * drawing.HEIGHT // 2, player, label, source, score[:4], css)
        )
    return pictures


def panels(draw: Draw) -> list[PanelPicture]:
    shown = [pairing.match for pairing in draw.matches if pairing.state is not State.NOT_NEEDED]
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
    return [(name, list(group)) for name, group in groupby(needed, lambda p: p.match.round_name)]


def whereabouts(draw: Draw) -> list[tuple[Entrant, str]]:
    """What each entrant does next, in words."""
    said = {}
    for pairing in draw.matches:
        for player, other in zip(pairing.players, pairing.labels[::-1], strict=True):
            if player and pairing.state is State.OPEN:
                said[player] = f"plays {other} now, in match {pairing.number}"
            elif player and pairing.state is State.PENDING:
                said[player] = f"plays the {other.lower()} next, in match {pairing.number}"
    said |= {entrant: "has withdrawn" for entrant in draw.entrants if entrant.withdrawn}
    for entrant, rank in draw.ranks.items():
        said[entrant] = "is the champion" if rank == 1 else f"finished {ordinal(rank)}"
    by_name = sorted(draw.entrants, key=lambda entrant: entrant.name.casefold())
    return [(entrant, f"{entrant.name} {said[entrant]}.") for entrant in by_name]
