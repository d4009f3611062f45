"""A season's nights: each one's tables, standings, cut and recap."""

from datetime import date
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import dateformat
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.formats import points, signed
from league.ledger import standings
from league.models import Field, Result, Season, Table
from league.models.prepared import prepared
from league.models.rounds import night_after, night_before, numbers
from league.models.rows import (
    Named,
    SeatRow,
    TableRow,
    field_row,
    has_standings,
    named_standings,
    table_rows,
)
from league.rules import names
from league.rules.night_standings import NightStanding
from league.views.cards import NO_BRACKETS, Brackets, by_round
from league.views.tables import counted_cards
from league.web.access import season_or_404
from league.web.cache import any_write, cached_page, the_season
from league.web.responses import page_or_part, paged
from league.web.sharing import reachable_url, the_network

BIGGEST_MOVERS = 3


def tiebreak(line: NightStanding) -> str:
    """What separates them from someone on the same points."""
    if line.decided_by == "wins":
        return _("by wins: %(wins)s") % {"wins": line.wins}
    if line.decided_by:
        return _("by opponents' points: %(mean)s") % {"mean": points(round(line.opponents))}
    return ""


class DrawnCut(NamedTuple):
    final: TableRow
    semi_finals: list[TableRow]

    @property
    def size(self) -> int:
        return len({p for table in (self.final, *self.semi_finals) for p in table.players})

    @property
    def finalists(self) -> list[SeatRow]:
        return sorted(self.final.seats, key=lambda seat: (seat.order or 0, seat.seed or 0))

    @property
    def awaited(self) -> list[TableRow]:
        return [table for table in self.semi_finals if table.is_open]


def cuts_among(tables: list[TableRow]) -> list[DrawnCut]:
    """Whole, whichever night their other tables were on. A season's lone final is only a card."""
    live = [table for table in tables if table.is_final and table.status != Table.Status.VOID]
    if not (finals := {table.leads_to_id or table.pk for table in live}):
        return []
    found = Table.objects.filter(Q(pk__in=finals) | Q(leads_to__in=finals))
    rows = table_rows(found.exclude(status=Table.Status.VOID).order_by("id"))
    cuts = [
        DrawnCut(final, [table for table in rows if table.leads_to_id == final.pk])
        for final in rows
        if not final.leads_to_id
    ]
    return [cut for cut in cuts if cut.semi_finals or cut.final.ends_night]


@cached_page(the_season, reads=["page"])
def night_list(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    nights = (
        season.tables.exclude(status=Table.Status.VOID)
        .values("night")
        .annotate(
            tables=Count("id", filter=Q(is_bye=False)),
            open=Count("id", filter=Q(status=Table.Status.OPEN)),
        )
        .order_by("-night")
    )
    page = paged(request, nights, 30)
    shown = Result.objects.filter(table__season=season, table__night__in=[n["night"] for n in page])
    players = dict(
        shown.exclude(table__status=Table.Status.VOID)
        .values_list("table__night")
        .annotate(Count("player", distinct=True))
    )
    for row in page:
        row["players"] = players.get(row["night"], 0)
    return render(request, "league/nights.html", {"season": season, "page": page})


def recap(
    season: Season, night: date, tables: list[TableRow], ranked: Named, outcome: standings.Night
) -> str:
    counted = [table for table in tables if table.counts]
    if not counted:
        return ""
    day = dateformat.format(night, _("j F Y"))
    lines = [_("%(season)s, %(date)s") % {"season": season, "date": day}]
    winners = dict.fromkeys(name for table in counted for name in table.winners)
    if winners:
        lines.append(_("Table winners: %(names)s") % {"names": names.listed(winners, most=30)})
    draws = sum(table.is_draw for table in counted)
    if draws:
        drawn = ngettext("%(count)s table was a draw.", "%(count)s tables were draws.", draws)
        lines.append(drawn % {"count": draws})
    for final in tables:
        if final.ends_night and not final.leads_to_id and final.is_finished and final.winners:
            lines.append(_("Won the night: %(names)s") % {"names": names.listed(final.winners)})
    gains = [
        f"{name} {signed(line.hundredths)}" + (f" ({tiebreak(line)})" if line.decided_by else "")
        for name, line in ranked[:BIGGEST_MOVERS]
        if line.hundredths > 0
    ]
    if gains:
        lines.append(_("Best of the night: %(gains)s") % {"gains": ", ".join(gains)})
    lines += [f"{line.rank}. {line.name} {points(line.points)}" for line in outcome.leaders]
    return "\n".join(lines)


def _biggest(moves: list[standings.Move]) -> list[standings.Move]:
    """The biggest gains and the biggest losses."""
    if len(moves) <= 2 * BIGGEST_MOVERS:
        return moves
    losses = [move for move in moves[-BIGGEST_MOVERS:] if move.change < 0]
    return moves[: 2 * BIGGEST_MOVERS - len(losses)] + losses


@prepared
def _of_the_night(season_id: int, night: date) -> QuerySet:
    # Asked to sort them, SQLite walks the whole season.
    tables = Table.objects.filter(season=season_id, night=night).order_by()
    return tables.values_list("played_at", "id")


@prepared
def _fields_running(season_id: int, night: date) -> QuerySet:
    return Field.running().filter(season=season_id, night=night)


@cached_page(any_write, the_network, reads=["page"])
def night(
    request: HttpRequest, slug: str, night: date, brackets: Brackets = NO_BRACKETS
) -> HttpResponse:
    season = season_or_404(request, slug)
    page = paged(request, sorted(_of_the_night(season.pk, night)), 120)
    tables = table_rows(Table.objects.filter(pk__in=[pk for _played_at, pk in page]))
    fields = list(map(field_row, _fields_running(season.pk, night)))
    if not (tables or fields):
        raise Http404
    outcome = standings.of_night(season, night)
    whole = table_rows(season.tables.filter(night=night)) if page.has_other_pages() else tables
    ranked = named_standings(whole)
    context = {
        "season": season,
        "night": night,
        "page": page,
        "fields": fields,
        "rounds": by_round(counted_cards(season, tables, brackets)),
        "round_numbers": numbers(season, [night]),
        "movers": _biggest(outcome.moves),
        "night_standings": ranked if has_standings(whole) else [],
        "cuts": cuts_among(whole),
        "recap": recap(season, night, whole, ranked, outcome),
        "link": reachable_url(request, request.path),
        "earlier": night_before(season, night),
        "later": night_after(season, night),
    }
    return page_or_part(request, "league/night.html", "night", context)
