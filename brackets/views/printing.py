"""An elimination on sheets of paper, with pointers from one to another."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from brackets.engine import drawing, sheets
from brackets.engine.play import Draw
from brackets.engine.structure import Match
from brackets.views import picture


class Pointer(NamedTuple):
    x: int
    y: int
    text: str


class Part(NamedTuple):
    panel: picture.PanelPicture
    earlier_sheets: list[int]  # Where its players come from.
    pointers: list[Pointer]


class Sheet(NamedTuple):
    width: int
    height: int
    parts: list[Part]


def _pointers(panel: drawing.Panel, sheet_of: dict[Match, int]) -> list[Pointer]:
    """Under a match: where its players go, unless a line shows it."""
    pointers = []
    for match, (x, y) in panel.positions.items():
        ways = [(match.winner_to, _("Winner to %(match)s, on sheet %(sheet)s"))]
        ways.append((match.loser_to, _("Loser to %(match)s, on sheet %(sheet)s")))
        below = y + drawing.HEIGHT - 2
        for to, sentence in ways:
            if to and to in sheet_of and not (to is match.winner_to and to in panel.positions):
                below += sheets.POINTER_HEIGHT
                text = sentence % {"match": to.number, "sheet": sheet_of[to]}
                pointers.append(Pointer(x, below, text))
    return pointers


def sheets_of(draw: Draw) -> list[Sheet]:
    if not (matches := picture.shown_matches(draw)):
        return []
    laid_out = list(enumerate(sheets.sheets(matches), 1))
    sheet_of = {
        match: number
        for number, panels in laid_out
        for _top, panel in panels
        for match in panel.positions
    }
    made = []
    for number, panels in laid_out:
        parts = []
        for top, panel in panels:
            sources = {sheet_of[s.source] for m in panel.positions for s in m.slots if s.source}
            pictured = picture.panel_picture(draw, panel, top)
            parts.append(Part(pictured, sorted(sources - {number}), _pointers(panel, sheet_of)))
        bottom = top + panel.height - drawing.MARGIN + 2 * sheets.POINTER_HEIGHT + 4
        made.append(Sheet(sheets.WIDTH, min(bottom, sheets.HEIGHT), parts))
    return made
