"""Which seasons are being played tonight, for the pages that lead with that."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Subquery

from league.models import Field, Season, Table
from league.models.moments import this_night


class LiveNight(NamedTuple):
    season: Season
    night: date
    open_tables: int
    is_playing: bool = True  # False between rounds, and after the last.


def nights_of(seasons: Iterable[Season]) -> list[LiveNight]:
    """Those with a running field tonight, or an open or finished table, in one query."""
    night, by_id = this_night(), {season.pk: season for season in seasons}
    tonights = Table.objects.filter(season=OuterRef("pk"), night=night)
    playing = tonights.filter(status=Table.Status.OPEN)
    counted = playing.order_by().values("season").annotate(tables=Count("id")).values("tables")
    fields = Field.running().filter(season=OuterRef("pk"), night=night)
    finished = tonights.filter(status=Table.Status.FINISHED)
    rows = Season.objects.filter(pk__in=by_id).values_list(
        "pk", Subquery(counted), Exists(fields), Exists(finished)
    )
    return [
        LiveNight(by_id[pk], night, tables or 0, is_playing=bool(tables or has_field))
        for pk, tables, has_field, has_results in rows
        if tables or has_field or has_results
    ]
