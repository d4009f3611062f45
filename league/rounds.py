"""A round is the tables of one moment. People know it by its number within the night."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime

from league.models import Season


def numbers(season: Season, nights: Iterable[date]) -> dict[datetime, int]:
    """Each round's number, by its moment. Void tables count, so that voiding renumbers nothing."""
    tables = season.tables.filter(night__in=set(nights), is_final=False)
    moments = tables.order_by("played_at").values_list("night", "played_at").distinct()
    so_far = Counter[date]()
    numbered = {}
    for night, moment in moments:
        so_far[night] += 1
        numbered[moment] = so_far[night]
    return numbered
