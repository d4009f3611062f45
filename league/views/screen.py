"""A season on the venue's TV: who sits where, tonight's results and movers, and the standings."""

from collections.abc import Iterator
from datetime import timedelta
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from league.ledger import standings
from league.models import Change, Result, RoundClock, Season, Table, rounds
from league.models.history import subject_of
from league.models.moments import this_night
from league.rules import names
from league.views import field_list
from league.views.leaderboard import ROWS_ON_SCREEN, Row, board_of
from league.views.tables import for_cards
from league.web.access import season_or_404
from league.web.cache import any_write, cached_page
from league.web.responses import page_or_part
from league.web.sharing import invitation_to, slides, the_network

# The columns and rows of a list of names, by the most names that they hold. Fewer are larger.
GRIDS = [(2, 4), (2, 8), (2, 12), (3, 14)]
RESULTS_ON_SCREEN = 6
MOST_GAINS, MOST_LOSSES = 6, 3


class Place(NamedTuple):
    name: str
    table: str
    seat: int | None = None


class Seating(NamedTuple):
    """One slide of names, in alphabetical order."""

    key: str
    title: str
    places: list[Place]
    columns: int
    rows: int
    has_seats: bool
    span: str  # The first and last names' beginnings, if the list takes several slides.


def _seating(key: str, title: str, places: list[Place]) -> Iterator[Seating]:
    if not places:
        return
    places = sorted(places, key=lambda place: (names.bare(place.name), place.name))
    columns, rows = next((grid for grid in GRIDS if len(places) <= grid[0] * grid[1]), GRIDS[-1])
    count = ceil(len(places) / (columns * rows))
    for number, part in enumerate(slides(places, ceil(len(places) / count))):
        span = f"{part[0].name[:2]} – {part[-1].name[:2]}" if count > 1 else ""
        yield Seating(f"{key}-{number}", title, part, columns, rows, bool(part[0].seat), span)


def _at_tables(season: Season, playing: list[Table]) -> Iterator[Seating]:
    if not playing:
        return
    labels = {
        table.pk: table.title if table.is_final else table.label or str(number)
        for number, table in enumerate(playing, 1)
    }
    night = playing[0].night
    seats = Result.objects.filter(
        table__season=season, table__night=night, table__status=Table.Status.OPEN
    )
    places = [Place(name, labels[pk]) for name, pk in seats.values_list("player__name", "table")]
    title = _("Find your table")
    if len({table.played_at for table in playing}) == 1 and not playing[0].is_final:
        number = rounds.numbers(season, [night])[playing[0].played_at]
        title = _("Round %(number)s: find your table") % {"number": number}
    yield from _seating("tables", title, places)


def _in_field(shown: field_list.Shown) -> Iterator[Seating]:
    places = [
        Place(seat.player.name, str(table), seat.number)
        for table, seats in shown.tables
        for seat in seats
        if seat.player
    ]
    counts = {"still_in": shown.still_in, "entered": shown.entered}
    title = _("Still in: %(still_in)s of %(entered)s") % counts
    return _seating(f"field-{shown.field.pk}", title, places)


def _latest_results(season: Season, finished: list[Table]) -> list[Table]:
    """Newest first. A table is dated by its seating, so the history says when it ended."""
    if not finished:
        return []
    finished = finished[-500:]
    events = Change.objects.filter(subject__in=[subject_of(table) for table in finished])
    entered = dict(events.order_by().values_list("subject").annotate(Max("id")))
    finished.sort(key=lambda table: (table.played_at, entered.get(subject_of(table), 0), table.pk))
    latest = [table.pk for table in reversed(finished[-RESULTS_ON_SCREEN:])]
    cards = for_cards(season).in_bulk(latest)
    return [cards[pk] for pk in latest]


def _movers(season: Season, rows: list[Row]) -> list[standings.Move]:
    before = standings.leaderboard(season, this_night() - timedelta(days=1))
    moves = standings.moves(before, [row.line for row in rows])
    gains = [move for move in moves if move.change > 0]
    losses = [move for move in moves if move.change < 0]
    return gains[:MOST_GAINS] + losses[-MOST_LOSSES:]


def on_screen(season: Season) -> dict[str, Any]:
    """The context of screen.html, but for its QR code."""
    context = board_of(season)
    rows = [row for row in context["rows"] if row.line.tables or row.line.points or row.line.rank]
    tables = list(season.tables.filter(night=this_night()))
    playing = [table for table in tables if table.status == Table.Status.OPEN]
    finished = [table for table in tables if table.status == Table.Status.FINISHED]
    fields = field_list.running(season, this_night())
    seatings = list(_at_tables(season, playing))
    for shown in fields:
        seatings += _in_field(shown)
    clock = None if season.is_closed else RoundClock.of(season)
    face = clock.face() if clock else None
    is_timed = face and (seatings or face.ends_at or face.is_paused)
    return context | {
        "seatings": seatings,
        "fields": fields,
        "results": _latest_results(season, finished),
        "movers": _movers(season, rows) if finished and not seatings else [],
        "face": face if is_timed else None,
        # Whoever is looking for their seat should not wait through a long season.
        "slides": slides(rows[:ROWS_ON_SCREEN] if seatings else rows, ROWS_ON_SCREEN),
    }


@cached_page(any_write, the_network)
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    context = on_screen(season) | invitation_to(request, season.get_absolute_url())
    return page_or_part(request, "league/screen.html", "screen", context)
