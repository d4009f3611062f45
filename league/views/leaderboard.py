"""A season's leaderboard: on its own page, on the big screen, embedded, and as a file."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from league import charts, names, standings
from league.actions import exporting
from league.models import Season
from league.qualifying import Line
from league.sheets import writers
from league.views.access import season_or_404
from league.views.caching import public_page
from league.views.responses import download, page_or_part, paged
from league.views.sharing import embeddable, invitation_to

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


def _board(season: Season, after: date | None = None) -> dict[str, Any]:
    lines, night = standings.leaderboard(season, after), standings.last_night(season, after)
    rows = [Row(line) for line in lines + ([] if after else standings.yet_to_play(season))]
    if night and (before := standings.board_going_into(season, night)).ranked:
        for row in rows:
            was, now = before.rank(row.line.player_id), row.line.rank
            row.climbed = was - now if was and now else 0
            row.newly_ranked = bool(now and not was)

    cut = standings.playoff_cut(season, season.playoff_size, lines) if season.playoff_size else None
    if cut:
        through = [line.player_id for line in cut.through]
        for row in rows:
            row.qualifies = row.line.player_id in through
            row.tables_needed = max(season.qualifying_tables - row.line.tables, 0)
            row.is_last_in = [row.line] == (cut.level or cut.through)[-1:]
    leaders = [line for line in lines[:LEADERS_IN_RACE] if line.rank]
    return {"season": season, "rows": rows, "night": night, "cut": cut, "leaders": leaders}


def _race(season: Season, leaders: list[Line], after: date | None) -> charts.Chart | None:
    nights: list[date] = []
    points: dict[str, list[float | None]] = {line.name: [] for line in leaders}
    for night, board in standings.night_by_night(season, [line.player_id for line in leaders]):
        if night <= (after or night):
            nights.append(night)
            for line in leaders:
                points[line.name].append(board.points.get(line.player_id, 0) / 100)
    return charts.line_chart(nights, points)


@public_page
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
        "champions": standings.champions(season),
        "race": None if search else _race(season, context["leaders"], after),
    }
    return page_or_part(request, "league/leaderboard.html", "board", context)


@embeddable
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    context = _board(season_or_404(request, slug))
    context["page"] = paged(request, context["rows"])
    return page_or_part(request, "league/embed.html", "board", context)


@public_page
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    context = _board(season) | invitation_to(request, season.get_absolute_url())
    rows = [row for row in context["rows"] if row.line.tables or row.line.points]
    context["slides"] = [rows[i : i + ROWS_ON_SCREEN] for i in range(0, len(rows), ROWS_ON_SCREEN)]
    return page_or_part(request, "league/screen.html", "screen", context)


@public_page
def share(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    context = {"season": season, **invitation_to(request, season.get_absolute_url())}
    return render(request, "league/share.html", context)


@public_page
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
