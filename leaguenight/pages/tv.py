"""The venue's TV: who sits where, tonight's results and movers, and the standings."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from brackets.models import Bracket
from brackets.tonight import bracket_row
from brackets.views import screen as bracket_screen
from league import privacy
from league.ledger import standings
from league.models import Change, RoundClock, Season, Table, rounds
from league.models.history import subject_of
from league.models.moments import this_night
from league.models.rows import FieldRow, TableRow, named_standings
from league.rules import names
from league.tonight import SeatingPlan
from league.views.cards import cards
from league.views.leaderboard import board_of
from league.views.nights import cuts_among
from league.web.access import season_or_404
from league.web.cache import any_write, cached_page
from league.web.responses import page_or_part
from league.web.saving import go_to
from league.web.sharing import invitation_to, slides, the_network
from leaguenight import tonight
from leaguenight.pages.season import qualifiers_shown
from leaguenight.play.models import PhoneAccess
from leaguenight.play.views.doors import SCREEN_COOKIE
from leaguenight.play.views.hosting import invitation

# The columns and rows of a list of names, by the most names that they hold. Fewer are larger.
GRIDS = [(2, 4), (2, 8), (2, 12), (3, 14)]
GRIDS_OF_PARTNERS = GRIDS[:2]  # Each name has a second line.
ROWS_ON_SCREEN = 10
RESULTS_ON_SCREEN = 6
MOST_GAINS, MOST_LOSSES = 6, 3


class Place(NamedTuple):
    name: str
    table: str
    seat: int | None = None
    partners: str = ""


class NameSlide(NamedTuple):
    """One slide of names, in alphabetical order."""

    key: str
    title: str
    places: list[Place]
    columns: int
    rows: int
    has_seats: bool
    span: str  # The first and last names' beginnings, if the list takes several slides.


def _name_slides(key: str, title: str, places: list[Place]) -> Iterator[NameSlide]:
    if not places:
        return
    places = sorted(places, key=lambda place: (names.bare(place.name), place.name))
    grids = GRIDS_OF_PARTNERS if any(place.partners for place in places) else GRIDS
    columns, rows = next((grid for grid in grids if len(places) <= grid[0] * grid[1]), grids[-1])
    count = ceil(len(places) / (columns * rows))
    for number, part in enumerate(slides(places, ceil(len(places) / count))):
        span = f"{part[0].name[:2]} – {part[-1].name[:2]}" if count > 1 else ""
        has_seats = any(place.seat for place in part)
        yield NameSlide(f"{key}-{number}", title, part, columns, rows, has_seats, span)


def _places_at(plan: SeatingPlan, playing: list[TableRow]) -> list[Place]:
    places, is_numbered = [], plan.season.is_played_in_rounds
    for number, table in enumerate(playing, 1):
        label = table.label or str(number)
        if table.is_final and not table.leads_to_id:
            label = pgettext("the final table, in at most 6 letters", "Final")
        seat_of = {player: seat for seat, player in enumerate(table.as_seated, 1) if is_numbered}
        for side in table.sides:
            for person in (seat.player for seat in side):
                partners = names.listed(seat.player for seat in side if seat.player != person)
                places.append(Place(person.name, label, seat_of.get(person.pk), partners))
    return places


def _at_tables(plan: SeatingPlan) -> Iterator[NameSlide]:
    """Semi-finals have their own slide, since their numbers are also those of other tables."""
    semi_finals = _places_at(plan, [table for table in plan.open_tables if table.leads_to_id])
    yield from _name_slides("semi-finals", _("Find your semi-final"), semi_finals)
    if not (playing := [table for table in plan.open_tables if not table.leads_to_id]):
        return
    places = [Place(plan.people[player].name, bye.title) for player, bye in plan.byes.items()]
    places += _places_at(plan, playing)
    title = _("Find your table")
    if len({table.played_at for table in playing}) == 1 and not playing[0].is_final:
        number = rounds.numbers(plan.season, [plan.date])[playing[0].played_at]
        title = _("Round %(number)s: find your table") % {"number": number}
    yield from _name_slides("tables", title, places)


def _in_field(row: FieldRow) -> Iterator[NameSlide]:
    chairs = row.play.chairs.items()
    places = [Place(row.people[pk].name, str(chair.table), chair.seat) for pk, chair in chairs]
    counts = {"still_in": row.still_in, "entered": row.entered}
    title = _("Still in: %(still_in)s of %(entered)s") % counts
    return _name_slides(f"field-{row.field.pk}", title, places)


def _latest_results(plan: SeatingPlan) -> list[TableRow]:
    """Newest first. A table is dated by its seating, so the history says when it ended."""
    tables = {subject_of(Table(pk=table.pk)): table for table in plan.finished_tables[-500:]}
    events = Change.objects.filter(subject__in=tables).order_by()
    entered = dict(events.values_list("subject").annotate(Max("id")))
    in_order = sorted(tables, key=lambda key: (tables[key].played_at, entered.get(key, 0)))
    return [tables[key] for key in reversed(in_order[-RESULTS_ON_SCREEN:])]


def _movers(season: Season) -> list[standings.Move]:
    moves = standings.of_night(season, this_night()).moves
    gains = [move for move in moves if move.change > 0]
    losses = [move for move in moves if move.change < 0]
    return gains[:MOST_GAINS] + losses[-MOST_LOSSES:]


def _of_season(season: Season, may_show: Callable[[Bracket], bool]) -> dict[str, Any]:
    """The context of tv.html, but for its QR code."""
    now = tonight.current()
    plan, context = now.plans[season.pk], board_of(season, playoffs=qualifiers_shown(season))
    rows = [row for row in context["rows"] if row.line.tables or row.line.points or row.line.rank]
    seatings = list(_at_tables(plan))
    for field in plan.field_rows:
        seatings += _in_field(field)
    clock = None if season.is_closed else RoundClock.of(season)
    face = clock.face() if clock else None
    is_timed = face and (seatings or face.ends_at or face.is_paused)
    brackets = [row for row in now.being_played(season) if may_show(row.bracket)]
    ranked = named_standings(plan.finished_tables) if plan.standing_of else []
    return context | {
        "seatings": seatings,
        "brackets_in_brief": list(map(bracket_screen.in_brief, brackets)),
        "fields": plan.field_rows,
        "results": cards(season, _latest_results(plan)),
        "cuts": cuts_among(plan.tables),
        "night_standings": ranked[:ROWS_ON_SCREEN],
        "movers": _movers(season) if plan.finished_tables and not seatings else [],
        "face": face if is_timed else None,
        # Whoever is looking for their seat should not wait through a long season.
        "slides": slides(rows[:ROWS_ON_SCREEN] if seatings else rows, ROWS_ON_SCREEN),
    }


@cached_page(any_write, the_network)
def public(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    context = _of_season(season, partial(privacy.may_read, request.user))
    context |= invitation_to(request, season.get_absolute_url())
    return page_or_part(request, "tv.html", "screen", context)


def _the_code(access: PhoneAccess) -> list[str]:
    """All private TVs have one address, so each must never be given another's page."""
    return [f"phones {access.pk}"]


@never_cache
@require_safe
def with_the_code(request: HttpRequest) -> HttpResponse:
    """For the TV that has tonight's private link. It shows the code that lets phones in."""
    access = PhoneAccess.with_screen_code(request.COOKIES.get(SCREEN_COOKIE, ""))
    if not (access and (access.is_live or access.host.is_public)):
        return go_to(request, reverse("play_tv"))
    if not access.is_live:
        route = "season_screen" if access.season else "bracket_screen"
        return go_to(request, reverse(route, args=[access.host.slug]))
    return _showing_the_code(request, access=access)


@cached_page(any_write, the_network, _the_code)
def _showing_the_code(request: HttpRequest, access: PhoneAccess) -> HttpResponse:
    access.refresh_from_db()  # Or a code that was replaced just now would be kept.
    code = {"scan": invitation(request, "play_scan", access.code)}
    if isinstance(host := access.host, Season):
        context = _of_season(host, lambda bracket: True)
        return page_or_part(request, "tv.html", "screen", context | code)
    row = tonight.current().brackets.get(host.pk) or bracket_row(host)
    context = bracket_screen.on_screen(row)
    return page_or_part(request, "brackets/screen.html", "screen", context | code)
