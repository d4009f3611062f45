"""Which seasons are being played right now, for the pages that lead with that."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Subquery

from league.models import Field, Season, Table
from league.models.table import this_night


class LiveNight(NamedTuple):
    season: Season
    night: date
    open_tables: int


def nights_of(seasons: Iterable[Season]) -> list[LiveNight]:
    """Those with an open table or a running field tonight, in one query."""
    night, by_id = this_night(), {season.pk: season for season in seasons}
    playing = Table.objects.filter(season=OuterRef("pk"), night=night, status=Table.Status.OPEN)
    counted = playing.order_by().values("season").annotate(tables=Count("id")).values("tables")
    fields = Field.running().filter(season=OuterRef("pk"), night=night)
    rows = Season.objects.filter(pk__in=by_id).values_list("pk", Subquery(counted), Exists(fields))
    return [
        LiveNight(by_id[pk], night, tables or 0)
        for pk, tables, has_field in rows
        if tables or has_field
    ]
