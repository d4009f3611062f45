"""A bracket as a picture, made ready for the templates that show it."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from django.utils.translation import pgettext

from brackets.engine import layout, scores
from brackets.engine.play import Entrant, Pairing, State, Tournament
from brackets.engine.structure import Match
from league.rules import names

NAME_ROOM = 166  # Less the score's plate.
SMALLEST_PLATE, FIGURE_WIDTH = 25, 9
TITLE_HEIGHT = 36
MOST_LETTERS = 18  # That could fit of one partner's name.
FONT_SIZE = 13.5  # As in drawing.css.
SURELY_FITS = 0.7  # Of the room, by the estimate, in any usual font.
# In ems.
UNUSUAL = {
    " .,:;'!|ijlI": 0.3,
    "frt()-1": 0.42,
    "mw%&ÆŒæœŵωώжмшщюыљњ": 0.88,
    "MW@—…ŴЖМШЩЮЫЉЊ": 1.0,
    "ǄǅǇǊǱⅦⅧⅫ‱⸺": 1.8,
    "⸻꧅𒐫𒈙": 4.0,
    "﷽": 10.0,
}


class Label(NamedTuple):
    text: str
    length: int = 0  # If it might overrun in a wider font, it is held to this by `textLength`.


@lru_cache(maxsize=4096)
def _ems(letter: str) -> float:
    for letters, ems in UNUSUAL.items():
        if letter in letters:
            return ems
    category = unicodedata.category(letter)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if category == "So":
        return 1.3
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return 1.0
    return 0.7 if letter.isupper() else 0.58


def fit(text: str, room: float, size: float = FONT_SIZE) -> Label:
    ends = list(accumulate(_ems(letter) * size for letter in text))
    if not ends or ends[-1] <= room * SURELY_FITS:
        return Label(text)
    if ends[-1] <= room:
        return Label(text, int(ends[-1]))
    ellipsis = _ems("…") * size
    kept = text[: sum(end + ellipsis <= room for end in ends)].rstrip() + "…"
    return Label(kept, int(sum(map(_ems, kept)) * size))


def fit_entrant(name: str, room: float) -> Label:
    """Partners are all cut short alike, so that none is lost."""
    label, partners = fit(name, room), name.split(" & ")
    if label.text == name or len(partners) == 1:
        return label
    for most in range(MOST_LETTERS, 1, -1):
        short = (one if len(one) <= most + 1 else f"{one[:most].rstrip()}…" for one in partners)
        text = names.together(short)
        if (shorter := fit(text, room)).text == text:
            return shorter
    return label


class SlotPicture(NamedTuple):
    top: int
    player: Entrant | None
    label: str
    source: int
    score: str
    css: str
    length: int = 0  # Of the label, if it is held to one.
    plate: int = SMALLEST_PLATE  # Its width.

    @property
    def plate_left(self) -> int:
        return layout.WIDTH - 4 - self.plate

    @property
    def plate_middle(self) -> float:
        return self.plate_left + self.plate / 2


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


def _slots(pairing: Pairing) -> list[SlotPicture]:
    score = "" if pairing.is_disqualification else pairing.score
    figures = list(map(scores.shortened, scores.per_slot(score)))
    plate = max(SMALLEST_PLATE, FIGURE_WIDTH * max(map(len, figures)) + 8)
    pictures = []
    sides = zip(pairing.players, pairing.match.slots, figures, strict=True)
    for index, (player, slot, score) in enumerate(sides):
        css = ""
        if pairing.winner and player == pairing.winner:
            css = "won"
            score = score or "✓"
        elif pairing.winner:
            css = "lost"
            if pairing.is_disqualification:
                score = pgettext("a disqualification, in at most 4 letters", "DQ")
            elif pairing.forfeit and not score:
                score = pgettext("a forfeit, in at most 4 letters", "FF")
        label, length = fit_entrant(player.name, NAME_ROOM - plate) if player else (str(slot), 0)
        source = slot.source.number if slot.source else 0
        top = index * layout.HEIGHT // 2
        pictures.append(SlotPicture(top, player, label, source, score, css, length, plate))
    return pictures


def shown_matches(tournament: Tournament) -> list[Match]:
    """The elimination's. There are none until it starts."""
    pairings = tournament.elimination.matches if tournament.elimination else []
    return [pairing.match for pairing in pairings if pairing.state is not State.NOT_NEEDED]


def panel_picture(tournament: Tournament, panel: layout.Panel, top: int) -> PanelPicture:
    matches = []
    for match in sorted(panel.positions, key=lambda match: match.number):
        pairing, (x, y) = tournament.match(match.number), panel.positions[match]
        playable = pairing.state in (State.OPEN, State.REPORTED)
        line = panel.line_from(match)
        matches.append(MatchPicture(x, y, pairing, line, _slots(pairing), playable))
    return PanelPicture(panel.title, panel.width, panel.height, top, panel.headings, matches)


def panels(tournament: Tournament) -> list[PanelPicture]:
    shown = shown_matches(tournament)
    pictures, top = [], TITLE_HEIGHT
    for panel in layout.panels(shown) if shown else []:
        pictures.append(panel_picture(tournament, panel, top))
        top += panel.height + TITLE_HEIGHT
    return pictures


def rounds(tournament: Tournament) -> list[tuple[str, list[Pairing]]]:
    needed = [pairing for pairing in tournament.matches if pairing.state is not State.NOT_NEEDED]
    by_title = defaultdict(list)
    for pairing in needed:
        by_title[pairing.match.round_title].append(pairing)
    return list(by_title.items())
