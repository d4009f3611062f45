"""A round is the tables of one moment. People know it by its number within the night."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime

from django.db.models import QuerySet

from league.models import Season, Table
from league.models.prepared import first_value, prepared


@prepared
def _moments(season_id: int, *nights: date) -> QuerySet:
    tables = Table.objects.filter(season=season_id, night__in=nights, is_final=False)
    # Asked to sort them, or for distinct ones, SQLite walks the whole season.
    return tables.order_by().values_list("night", "played_at")


def numbers(season: Season, nights: Iterable[date]) -> dict[datetime, int]:
    """Each round's number, by its moment. Void tables count, so that voiding renumbers nothing."""
    nights = sorted(set(nights))
    moments = sorted(set(_moments(season.pk, *nights))) if nights else []
    so_far = Counter[date]()
    numbered = {}
    for night, moment in moments:
        so_far[night] += 1
        numbered[moment] = so_far[night]
    return numbered


def last_nights(season: Season, most: int, before: date = date.max) -> list[date]:
    earlier = season.tables.filter(night__lt=before).order_by("-night")
    return list(earlier.values_list("night", flat=True).distinct()[:most])


@prepared
def _next_earlier(season_id: int, night: date) -> QuerySet:
    earlier = Table.objects.filter(season=season_id, night__lt=night)
    return earlier.order_by("-night").values_list("night")[:1]


@prepared
def _next_later(season_id: int, night: date) -> QuerySet:
    later = Table.objects.filter(season=season_id, night__gt=night)
    return later.order_by("night").values_list("night")[:1]


def night_before(season: Season, night: date) -> date | None:
    return first_value(_next_earlier(season.pk, night))


def night_after(season: Season, night: date) -> date | None:
    return first_value(_next_later(season.pk, night))
