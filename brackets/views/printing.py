"""A bracket to take away: on sheets of paper, or as one picture to download."""

from base64 import b64encode
from pathlib import Path
from typing import Any, NamedTuple

from django.contrib.staticfiles import finders
from django.utils.translation import gettext as _

from brackets import pools
from brackets.engine import layout, sheets
from brackets.engine.layout import LEFT, MARGIN
from brackets.engine.play import Tournament
from brackets.engine.structure import Match
from brackets.views import picture
from brackets.views.picture import TITLE_HEIGHT, Label, fit, fit_entrant

# The columns are in bracket.svg.
ROW, NAME_ROOM, REASON_ROOM, TABLE_WIDTH = 26, 200, 520, 1010
NARROWEST, TITLE_SIZE = 560, 19  # The title is 18 and bold.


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


def _pointers(panel: layout.Panel, sheet_of: dict[Match, int]) -> list[Pointer]:
    """Under a match: where its players go, unless a line shows it."""
    pointers = []
    for match, (x, y) in panel.positions.items():
        ways = [(match.winner_to, _("Winner to %(match)s, on sheet %(sheet)s"))]
        ways.append((match.loser_to, _("Loser to %(match)s, on sheet %(sheet)s")))
        below = y + layout.HEIGHT - 2
        for to, sentence in ways:
            if to and to in sheet_of and not (to is match.winner_to and to in panel.positions):
                below += sheets.POINTER_HEIGHT
                text = sentence % {"match": to.number, "sheet": sheet_of[to]}
                pointers.append(Pointer(x, below, text))
    return pointers


def sheets_of(tournament: Tournament) -> list[Sheet]:
    if not (matches := picture.shown_matches(tournament)):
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
            pictured = picture.panel_picture(tournament, panel, top)
            parts.append(Part(pictured, sorted(sources - {number}), _pointers(panel, sheet_of)))
        bottom = top + panel.height - layout.MARGIN + 2 * sheets.POINTER_HEIGHT + 4
        made.append(Sheet(sheets.WIDTH, min(bottom, sheets.HEIGHT), parts))
    return made


class Table(NamedTuple):
    top: int
    pool: pools.PoolPicture
    rows: list[tuple[int, pools.Row, Label, Label]]


def _static(name: str) -> bytes:
    return Path(str(finders.find(name))).read_bytes()


def _style() -> str:
    """A downloaded file cannot fetch our font, so the font's Latin letters are embedded."""
    font = b64encode(_static("vendor/inter/inter-latin.woff2")).decode()
    source = f"url(data:font/woff2;base64,{font})"
    face = f"@font-face {{ font-family: Inter; font-weight: 100 900; src: {source}; }}\n"
    return face + _static("css/drawing.css").decode()


def poster(name: str, tournament: Tournament) -> dict[str, Any]:
    """The context of bracket.svg."""
    panels = picture.panels(tournament)
    bottom = TITLE_HEIGHT + max((panel.top + panel.height for panel in panels), default=0)
    tables = []
    for pool in pools.pools(tournament):
        rows = [
            (
                ROW * number,
                row,
                fit_entrant(row.line.entrant.name, NAME_ROOM),
                fit(row.reason, REASON_ROOM),
            )
            for number, row in enumerate(pool.rows, 1)
        ]
        tables.append(Table(bottom + TITLE_HEIGHT, pool, rows))
        bottom += TITLE_HEIGHT + ROW * (len(rows) + 1) + MARGIN
    width = max([TABLE_WIDTH if tables else NARROWEST, *(panel.width for panel in panels)])
    return {
        "title": fit(name, width - LEFT - MARGIN, TITLE_SIZE),
        "title_height": TITLE_HEIGHT,
        "panels": panels,
        "tables": tables,
        "width": width,
        "height": bottom,
        "style": _style(),
    }
