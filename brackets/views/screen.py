"""The venue's TV: who is at each station, who is next, and the part that is being played."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from brackets import pools
from brackets.engine import layout
from brackets.engine.play import Pairing, Tournament
from brackets.engine.structure import Match, Side
from brackets.models import Bracket
from brackets.station_plan import StationNow, StationPlan
from brackets.tonight import BracketRow
from brackets.views import picture
from brackets.views.picture import MatchPicture, PanelPicture
from league.web.sharing import slides

ROWS_ON_SCREEN = 8
POOL_ROWS, POOL_ROWS_UNDER_STATIONS = 12, 6
MOST_SHOWN_WHOLE = 32  # Entrants.
MOST_PINNED = 12  # Stations. More than that take their turn as slides.
STATIONS_A_SLIDE = 20
NEXT_UP = 4
MOST_PARTS = 8
# What can be read from across a room, in the drawing's columns and rows.
PART_COLUMNS, PART_ROWS, PART_ROWS_UNDER_STATIONS = 4, 8, 5


class Part(NamedTuple):
    """A side of the bracket, or a window on it."""

    panel: PanelPicture
    left: int
    top: int
    width: int
    height: int


def _window(panel: PanelPicture, left: int, top: int, rows: int) -> Part:
    """`left` and `top` are the first place in it that a match can have."""
    right, bottom = left + (PART_COLUMNS - 1) * layout.COLUMN, top + (rows - 1) * layout.ROW
    inside = [m for m in panel.matches if left <= m.x <= right and top <= m.y <= bottom]
    headings = {}
    for match in inside:
        is_third = match.pairing.match.side is Side.THIRD  # It is under the final.
        title = match.pairing.match.round_title
        headings[title] = match.x, (match.y if is_third else top) - 12, title
    return Part(
        replace(panel, matches=inside, headings=list(headings.values())),
        left - layout.LEFT,
        top - layout.TOP,
        max(m.x for m in inside) - left + layout.LEFT + layout.COLUMN,
        bottom - top + layout.TOP + layout.ROW,
    )


def _whole(panel: PanelPicture) -> Part:
    return Part(panel, 0, 0, panel.width, panel.height)


def _around(panel: PanelPicture, first: MatchPicture, rest: list[MatchPicture], rows: int) -> Part:
    """`first` is the highest. The window takes in as many of the rest as it can."""
    reach, span = (rows - 1) * layout.ROW, (PART_COLUMNS - 1) * layout.COLUMN
    near = [m for m in rest if m.y <= first.y + reach and m.x >= first.x - span]
    last_column = max(m.x for m in panel.matches)
    left = max(layout.LEFT, min(last_column - span, *(m.x for m in near)))
    spare_rows = (reach - (max(m.y for m in near) - first.y)) // layout.ROW
    top = max(layout.TOP, first.y - spare_rows // 2 * layout.ROW)
    return _window(panel, left, top, rows)


def parts_around(panels: list[PanelPicture], numbers: Collection[int], rows: int) -> list[Part]:
    """Windows that between them show these matches."""
    parts: list[Part] = []
    for panel in panels:
        rest = sorted((m for m in panel.matches if m.pairing.number in numbers), key=lambda m: m.y)
        while rest and len(parts) < MOST_PARTS:
            parts.append(_around(panel, rest[0], rest, rows))
            shown = {match.pairing.number for match in parts[-1].panel.matches}
            rest = [match for match in rest if match.pairing.number not in shown]
    return parts


def _since(matches: list[Match], numbers: Collection[int], side: Side, rounds: int) -> int:
    """A side's earliest round with one of these matches, or else the first of its last `rounds`."""
    own = [match for match in matches if match.side is side]
    last = max((abs(match.round) for match in own), default=1)
    playing = [abs(match.round) for match in own if match.number in numbers]
    return max(1, min([last - rounds + 1, *playing]))


def _parts(tournament: Tournament, station_plan: StationPlan, rows: int) -> list[Part]:
    if not tournament.elimination:
        return []
    if len(tournament.elimination.lineup) <= MOST_SHOWN_WHOLE and (
        tournament.is_over or not station_plan
    ):
        return list(map(_whole, picture.panels(tournament)))
    matches = picture.shown_matches(tournament)
    playing = [spot.pairing for spot in station_plan.called] or tournament.open[: MOST_PARTS * rows]
    numbers = {pairing.number for pairing in playing} or {matches[-1].number}
    laid_out = layout.panels(
        matches,
        winners_since=_since(matches, numbers, Side.WINNERS, 2),  # The finals follow these.
        losers_since=_since(matches, numbers, Side.LOSERS, PART_COLUMNS),
    )
    panels = [picture.panel_picture(tournament, panel, 0) for panel in laid_out]
    return parts_around(panels, numbers, rows)


def _standings(
    tournament: Tournament, rows: int
) -> list[list[tuple[pools.PoolPicture, list[pools.Row]]]]:
    """Two tables to a slide. A long one runs on into the next."""
    if tournament.elimination:
        return []
    return slides(
        [(pool, part) for pool in pools.pools(tournament) for part in slides(pool.rows, rows)], 2
    )


def on_screen(row: BracketRow) -> dict[str, Any]:
    """The context of screen.html."""
    tournament, station_plan = row.tournament, row.station_plan
    stations = [] if tournament.is_over else station_plan.stations
    pinned = stations if len(stations) <= MOST_PINNED else []
    # In a pool every match is open, and only some can be played at once.
    ready = [] if station_plan else [spot.pairing for spot in station_plan.playing]
    busy = [spot for spot in station_plan.queue if not spot.is_ready]
    return {
        "bracket": row.bracket,
        "tournament": tournament,
        "station_plan": station_plan,
        "called": {spot.pairing.number for spot in station_plan.called},
        "pinned": pinned,
        "station_slides": [] if pinned else slides(stations, STATIONS_A_SLIDE),
        "next_up": [*station_plan.next_up, *busy][:NEXT_UP],
        "open_slides": slides(ready, ROWS_ON_SCREEN),
        "rank_slides": slides(list(tournament.ranks.items()), ROWS_ON_SCREEN)
        if tournament.is_over
        else [],
        "pool_slides": _standings(tournament, POOL_ROWS_UNDER_STATIONS if pinned else POOL_ROWS),
        "parts": _parts(
            tournament, station_plan, PART_ROWS_UNDER_STATIONS if pinned else PART_ROWS
        ),
    }


class InBrief(NamedTuple):
    """A bracket on its season's TV."""

    bracket: Bracket
    station_plan: StationPlan
    station_slides: list[list[StationNow]]
    waiting: list[Pairing]


def in_brief(row: BracketRow) -> InBrief:
    station_plan = row.station_plan
    waiting = [
        spot.pairing for spot in (station_plan.next_up if station_plan else station_plan.playing)
    ]
    stations = slides(station_plan.stations, MOST_PINNED)
    return InBrief(row.bracket, station_plan, stations, waiting[:ROWS_ON_SCREEN])
