"""A rating's list and odds, and what a table's page and a career show of it."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from brackets import ratings
from brackets.ratings import UNDATED, Rating
from league.models import night_of
from league.rules import names
from league.rules.rating import chance
from league.views.charts import line_chart
from league.web.cache import any_write, cached_page, is_published
from league.web.responses import page_or_part, paged

Ratings = dict[str, Rating]


def ratings_for(request: HttpRequest) -> Ratings:
    """A copy reads them once, apart from any page's queries: see `publishing/earlier.py`."""
    return request.ratings if is_published(request) else ratings.current()  # type: ignore[attr-defined]


def at_table(every: Ratings, pk: int) -> list[dict[str, Any]]:
    return [
        {"name": rating.people[step.player], "slug": rating.slug, **step._asdict()}
        for rating in every.values()
        for step in sorted(rating.tables.get(pk, ()), key=lambda step: step.place)
    ]


def of_career(every: Ratings, pk: int) -> list[dict[str, Any]]:
    found = []
    for rating in every.values():
        if not (line := rating.lines.get(pk)):
            continue
        dated = [(at, step) for at, step in rating.careers[pk] if at != UNDATED]
        after = {night_of(at): round(step.before + step.move) for at, step in dated}
        if after:  # A rating also shifts a little as the league's luck becomes known.
            after[max(after)] = round(line.rating)
        # A few lucky games at the start are no peak.
        settled = [night_of(at) for at, _step in dated[max(rating.fewest_games - 1, 0) :]]
        peak = max(settled, key=after.__getitem__, default=None)
        found.append(
            {
                "name": rating.name,
                "slug": rating.slug,
                "rank": line.rank,
                "now": round(line.rating),
                "margin": round(line.margin),
                "chart": line_chart(list(after), {"": list(after.values())}, from_zero=False),
                "peak": peak and after[peak],
                "peak_night": peak,
            }
        )
    return found


# By route: what these pages show besides the answers to their own queries.
SHOWN_ON = {"table": at_table, "career": of_career}


@cached_page(any_write, reads=["page", "q"])
def listing(
    request: HttpRequest, rating: str = "", everyone: bool = False, pk: int | None = None
) -> HttpResponse:
    """With a player's `pk`, it gives their odds against each of the others."""
    every = ratings_for(request)
    shown = every.get(rating) if rating else next(iter(every.values()), None)
    lines = shown.lines if shown else {}
    if (rating and not shown) or (pk is not None and pk not in lines):
        raise Http404
    own = lines[pk] if pk else None
    search = names.bare(request.GET.get("q", "")[: names.MAX_LENGTH])
    everyone = everyone or bool(search) or not any(line.rank for line in lines.values())
    rows = [
        (line, own and 100 * chance(own.rating, line.rating))
        for line in lines.values()
        if (line.rank or everyone) and line is not own and search in names.bare(line.player)
    ]
    # A copy has no page of odds for each player, so its first page works them out.
    choices = lines.values() if is_published(request) and "page" not in request.GET else []
    by_name = sorted(choices, key=lambda line: names.bare(line.player))
    context = {
        "choices": by_name,
        "ratings": list(every.values()),
        "rating": shown,
        "own": own,
        "has_more": not everyone and not all(line.rank for line in lines.values()),
        "page": paged(request, rows, 100),
        "recent": ratings.RECENT_GAMES,
    }
    return page_or_part(request, "club/ratings.html", "found", context)
