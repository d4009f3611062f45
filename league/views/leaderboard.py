"""A season's leaderboard: on its own page, on the big screen, embedded, and as a file."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from league import charts, names, standings
from league.actions import exporting
from league.ladder import Ladder
from league.models import Season
from league.qualifying import Cut, Line
from league.sheets import writers
from league.views.access import season_or_404
from league.views.caching import public, the_season
from league.views.responses import download, page_or_part, paged
from league.views.sharing import embeddable, invitation_to, slides, the_network

LEADERS_IN_RACE = 5
ROWS_ON_SCREEN = 10
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass
class Row:
    line: Line
    climbed: int = 0
    newly_ranked: bool = False
    qualifies: bool = False
    is_last_in: bool = False
    tables_needed: int = 0
    form: list[standings.Finish] = field(default_factory=list)


def _mark_moves(rows: list[Row], before: Ladder) -> None:
    if not before.ranked:
        return
    for row in rows:
        was, now = before.rank(row.line.player_id), row.line.rank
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


def _board(season: Season, after: date | None = None) -> dict[str, Any]:
    lines = standings.leaderboard(season, after)
    rows = [Row(line) for line in lines]
    champions = []
    if not after:
        rows += [Row(line) for line in standings.yet_to_play(season)]
        champions = standings.champions_of([season])[season.pk]

    night = standings.last_night(season, after)
    if night:
        _mark_moves(rows, standings.ranks_going_into(season, night))
    cut = None
    if season.playoff_size:
        cut = standings.playoff_cut(season, season.playoff_size, lines)
        _mark_cut(rows, cut, season.qualifying_tables)
    return {
        "season": season,
        "rows": rows,
        "night": night,
        "cut": cut,
        "leaders": [line for line in lines[:LEADERS_IN_RACE] if line.rank],
        "champions": champions,
    }


def _race(season: Season, leaders: list[Line], after: date | None) -> charts.Chart | None:
    nights, totals = standings.points_by_night(season, [line.player_id for line in leaders], after)
    points = {line.name: [total / 100 for total in totals[line.player_id]] for line in leaders}
    return charts.line_chart(nights, points)


@public(the_season, reads=["after", "q", "page"])
def leaderboard(request: HttpRequest, slug: str) -> HttpResponse:
    season, after = season_or_404(request, slug), None
    with suppress(ValueError):
        after = date.fromisoformat(request.GET.get("after", ""))
    context = _board(season, after)
    search = names.bare(request.GET.get("q", ""))
    page = paged(request, [row for row in context["rows"] if search in names.bare(row.line.name)])
    form = standings.recent_form(season, [row.line.player_id for row in page], after)
    for row in page:
        row.form = form[row.line.player_id]
    context |= {
        "page": page,
        "after": after,
        "search": search,
        "race": None if search else _race(season, context["leaders"], after),
    }
    return page_or_part(request, "league/leaderboard.html", "board", context)


@embeddable
@public(the_season, reads=["page"])
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    context = _board(season_or_404(request, slug))
    context["page"] = paged(request, context["rows"])
    return page_or_part(request, "league/embed.html", "board", context)


@public(the_season, the_network)
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    context = _board(season) | invitation_to(request, season.get_absolute_url())
    rows = [row for row in context["rows"] if row.line.tables or row.line.points]
    context["slides"] = slides(rows, ROWS_ON_SCREEN)
    return page_or_part(request, "league/screen.html", "screen", context)


@public(the_season, the_network)
def share(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    context = {"season": season, **invitation_to(request, season.get_absolute_url())}
    return render(request, "league/share.html", context)


@public(the_season)
def export(request: HttpRequest, slug: str, what: str, kind: str) -> HttpResponse:
    season = season_or_404(request, slug)
    rows = (
        exporting.standings_rows(season) if what == "standings" else exporting.results_rows(season)
    )
    file_name = f"{season.slug}-{what}.{kind}"
    if kind == "xlsx":
        return download(writers.as_xlsx(rows, what.title()), XLSX, file_name)
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    return download("\ufeff" + writers.as_csv(rows), "text/csv; charset=utf-8", file_name)
