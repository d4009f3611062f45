"""The one picture that is downloaded: the elimination, and under it each pool's standings."""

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
        "style": Path(str(finders.find("css/drawing.css"))).read_text(encoding="utf-8"),
    }
