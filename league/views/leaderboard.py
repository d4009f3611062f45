"""A season's leaderboard: on its own page, embedded, and as a file."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from itertools import pairwise
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league import exporting
from league.formats import ordinal
from league.ledger import pairs, standings
from league.ledger.standings import Playoffs
from league.models import Season, Table
from league.models.prepared import prepared
from league.models.table import IS_NAMED
from league.rules import names
from league.rules.qualifying import BoardLine, Cut
from league.rules.systems import deciding_place
from league.views import charts
from league.web import sorting
from league.web.access import season_or_404
from league.web.cache import cached_page, the_season
from league.web.responses import download, page_or_part, paged
from league.web.sharing import embeddable, invitation_to, the_network

LEADERS_IN_RACE = 5
FILTERS = ("game", "venue")
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass
class Row:
    line: BoardLine
    climbed: int = 0
    newly_ranked: bool = False
    qualifies: bool = False
    is_last_in: bool = False
    tables_needed: int = 0
    form: list[standings.Finish] = field(default_factory=list)
    level_with: BoardLine | None = None  # The next player, if only countback puts them behind.

    @property
    def notes(self) -> list[str]:
        notes = []
        if (count := self.tables_needed) and self.line.tables:
            needed = ngettext(
                "%(count)s more table to qualify", "%(count)s more tables to qualify", count
            )
            notes.append(needed % {"count": count})
        if self.level_with:
            notes.append(self.countback)
        return notes

    @property
    def countback(self) -> str:
        own = self.line.places or {}
        other = (self.level_with.places if self.level_with else None) or {}
        place = deciding_place(own, other) or 0
        counts = {"place": ordinal(place), "own": own.get(place, 0), "other": other.get(place, 0)}
        return _("ahead on %(place)s places, %(own)s to %(other)s") % counts


def _rows(lines: list[BoardLine]) -> list[Row]:
    rows = [Row(line) for line in lines]
    for row, below in pairwise(rows):
        if row.line.points == below.line.points and row.line.places != below.line.places:
            row.level_with = below.line
    return rows


def _mark_moves(rows: list[Row], before: dict[int, int]) -> None:
    if not before:
        return
    for row in rows:
        was, now = before.get(row.line.player_id), row.line.rank
        if was and now:
            row.climbed = was - now
        elif now:
            row.newly_ranked = True


def _mark_cut(rows: list[Row], cut: Cut, qualifying_tables: int) -> None:
    through = {line.player_id for line in cut.through}
    above_the_line = cut.level or cut.through
    last_in = above_the_line[-1] if above_the_line else None
    for row in rows:
        row.qualifies = row.line.player_id in through
        row.tables_needed = max(qualifying_tables - row.line.tables, 0)
        row.is_last_in = row.line == last_in


def board_of(season: Season, after: date | None = None, playoffs: Playoffs = ()) -> dict[str, Any]:
    lines, cut = standings.leaderboard(season, after), None
    if season.playoff_size:
        cut = standings.shown_cut(season, season.playoff_size, playoffs, lines)
        through = {line.player_id for line in cut.through}
        # Of those who were level at the cut, whoever was chosen to go on comes first.
        lines.sort(key=lambda line: (line.rank_key, line.player_id not in through))
    rows = _rows(lines)
    champions = []
    if not after:
        rows += [Row(line) for line in standings.yet_to_play(season)]
        champions = standings.champions_of([season])[season.pk]

    night = standings.last_night(season, after)
    if night:
        _mark_moves(rows, standings.going_into(season, night).ranks)
    if cut:
        _mark_cut(rows, cut, season.qualifying_tables)
    return {
        "season": season,
        "rows": rows,
        "night": night,
        "cut": cut,
        "leaders": [line for line in lines[:LEADERS_IN_RACE] if line.rank],
        "champions": champions,
    }


def _race(season: Season, leaders: list[BoardLine], after: date | None) -> charts.Chart | None:
    nights = standings.totals_by_night(season, after, charts.thinned)
    points = {
        line.name: [totals[line.player_id] / 100 for totals in nights.values()] for line in leaders
    }
    return charts.line_chart(list(nights), points)


def _filtered_board(season: Season, where: dict[str, str], after: date | None) -> dict[str, Any]:
    lines = standings.leaderboard_of(season, where, after)
    return {
        "season": season,
        "rows": _rows(lines),
        "leaders": [line for line in lines[:LEADERS_IN_RACE] if line.rank],
        "filtered": " · ".join(where.values()),
    }


@prepared
def _occasions(season_id: int) -> QuerySet:
    named = Table.objects.filter(IS_NAMED, season=season_id, counts=True)
    return named.order_by().values_list(*FILTERS).distinct()


def _filters(season: Season, where: dict[str, str]) -> list[dict[str, Any]]:
    """A list to choose from for the games, and one for the venues, if there are several."""
    found = [dict(zip(FILTERS, row, strict=True)) for row in _occasions(season.pk)]
    words = {"game": (_("Game"), _("All games")), "venue": (_("Venue"), _("All venues"))}
    filters = []
    for name, (label, everything) in words.items():
        chosen = where.get(name, "")
        choices = sorted({chosen, *(row[name] for row in found)} - {""}, key=_alphabetical)
        if chosen or len(choices) > 1:
            shown = {"label": label, "everything": everything, "choices": choices}
            filters.append({"name": name, "chosen": chosen, **shown})
    return filters


def _alphabetical(text: str) -> tuple[str, str]:
    return names.bare(text), text


@cached_page(the_season, reads=["after", "q", "page", "by", *FILTERS])
def leaderboard(
    request: HttpRequest, slug: str, playoffs: Playoffs = (), **more: Any
) -> HttpResponse:
    season, after = season_or_404(request, slug), None
    with suppress(ValueError):
        after = date.fromisoformat(request.GET.get("after", ""))
    asked = {name: request.GET.get(name, "").replace("\0", "")[:80] for name in FILTERS}
    where = {name: value for name, value in asked.items() if value}
    context = _filtered_board(season, where, after) if where else board_of(season, after, playoffs)
    search = names.bare(request.GET.get("q", ""))
    order = sorting.asked_for(request)
    rows = sorting.by(order, context["rows"], lambda row: row.line)
    page = paged(
        request, [r for r in rows if search in names.bare(r.line.name)] if search else rows
    )
    if not where:
        form = standings.recent_form(season, [row.line.player_id for row in page], after)
        for row in page:
            row.form = form[row.line.player_id]
    context |= {
        "page": page,
        "after": after,
        "search": search,
        "order": order,
        "filters": partial(_filters, season, where),  # Only the whole page asks for them.
        "race": None if search or where else _race(season, context["leaders"], after),
    }
    return page_or_part(request, "league/leaderboard.html", "board", context | more)


@cached_page(the_season, reads=["page", "by"])
def of_pairs(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    order = sorting.asked_for(request)
    rows = sorting.by(order, pairs.leaderboard(season), lambda row: row[0])
    page = paged(request, rows)
    context = {"season": season, "page": page, "lines": [row[0] for row in page], "order": order}
    return render(request, "league/pairs.html", context)


@embeddable
@cached_page(the_season, reads=["page"])
def embed(request: HttpRequest, slug: str, playoffs: Playoffs = ()) -> HttpResponse:
    context = board_of(season_or_404(request, slug), playoffs=playoffs)
    context["page"] = paged(request, context["rows"])
    return page_or_part(request, "league/embed.html", "board", context)


@cached_page(the_season, the_network)
def share(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    context = {"season": season, **invitation_to(request, season.get_absolute_url())}
    return render(request, "league/share.html", context)


@cached_page(the_season)
def export(request: HttpRequest, slug: str, what: str, kind: str) -> HttpResponse:
    season = season_or_404(request, slug)
    rows = (
        exporting.standings_rows(season) if what == "standings" else exporting.results_rows(season)
    )
    file_name = f"{season.slug}-{what}.{kind}"
    if kind == "xlsx":
        rules = exporting.typed_rules(season) if what == "results" else None
        return download(exporting.as_xlsx(rows, what.title(), rules), XLSX, file_name)
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    return download("\ufeff" + exporting.as_csv(rows), "text/csv; charset=utf-8", file_name)
