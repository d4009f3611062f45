"""The one picture that is downloaded: the elimination, and under it each pool's standings."""

from base64 import b64encode
from pathlib import Path
from typing import Any, NamedTuple

from django.contrib.staticfiles import finders

from brackets import pools
from brackets.engine.drawing import LEFT, MARGIN
from brackets.engine.play import Draw
from brackets.views import picture
from brackets.views.lettering import Label, fit
from brackets.views.picture import TITLE_HEIGHT

# The columns are in bracket.svg.
ROW, NAME_ROOM, REASON_ROOM, TABLE_WIDTH = 26, 200, 520, 1010
NARROWEST, TITLE_SIZE = 560, 19  # The title is 18 and bold.


class Table(NamedTuple):
    top: int
    pool: pools.PoolPicture
    rows: list[tuple[int, pools.Row, Label, Label]]


def _static(name: str) -> bytes:
    return Path(str(finders.find(name))).read_bytes()


def _style() -> str:
    """The file is opened far from this server, so it carries the font's smallest alphabet."""
    font = b64encode(_static("vendor/inter/inter-latin.woff2")).decode()
    source = f"url(data:font/woff2;base64,{font})"
    face = f"@font-face {{ font-family: Inter; font-weight: 100 900; src: {source}; }}\n"
    return face + _static("css/drawing.css").decode()


def poster(name: str, draw: Draw) -> dict[str, Any]:
    """The context of bracket.svg."""
    panels = picture.panels(draw)
    bottom = TITLE_HEIGHT + max((panel.top + panel.height for panel in panels), default=0)
    tables = []
    for pool in pools.pools(draw):
        rows = [
            (ROW * number, row, fit(row.line.entrant.name, NAME_ROOM), fit(row.reason, REASON_ROOM))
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
