"""Which season an uploaded file belongs to."""

from typing import NamedTuple

from django.db.models import Count, Max
from django.utils.translation import gettext as _

from league.importing import import_memory, import_names
from league.importing.import_keys import table_key
from league.importing.import_reading import File
from league.importing.sheets.cells import digest
from league.importing.sheets.sheet import Sheet
from league.models import Season, Table
from league.rules import names

SEASONS_TRIED = 10
TABLES_TRIED = 400


class Recognised(NamedTuple):
    season: Season
    reason: str


def _holding(sheet: Sheet) -> Season | None:
    """The open season that has the most of its tables."""
    spread = sheet.tables[:: len(sheet.tables) // TABLES_TRIED + 1]
    stored = Table.objects.filter(import_key__in={table_key(table) for table in spread})
    counted = stored.filter(season__is_closed=False).values("season").annotate(held=Count("id"))
    most = counted.order_by("held", "season").last()
    return Season.objects.get(pk=most["season"]) if most else None


def _knows_most_names(season: Season, sheet: Sheet) -> bool:
    """Two leagues may well have the same headers."""
    known, keys = import_names.stored(season), import_names.spelled_in(sheet)
    return 2 * sum(digest(key) in known for key in keys) >= len(keys)


def season_of(file: File, name: str) -> Recognised | None:
    """`name` is what a new season would be called."""
    seasons = Season.objects.filter(is_closed=False).annotate(last=Max("imports__id"))
    recent = list(seasons.exclude(last=None).order_by("-last")[:SEASONS_TRIED])
    has_tables = _("%(season)s already has tables from this file, so it goes there.")
    unaided = file.read({}).sheet if recent else None
    if unaided and (season := _holding(unaided)):
        return Recognised(season, has_tables % {"season": season})

    alike = []
    sheets: dict[str, Sheet | None] = {}  # A league's seasons mostly remember the same.
    for season in recent:
        memory = import_memory.of(season)
        if file.fitting(memory, {})[0]:
            how = repr((memory._replace(first_date=""), season.lowest_score_wins))
            if how not in sheets:
                sheets[how] = file.read({}, season).sheet
            sheet = sheets[how]
            if sheet and _holding(sheet) == season:
                return Recognised(season, has_tables % {"season": season})
            if not sheet or _knows_most_names(season, sheet):
                alike.append(season)
    named = [season for season in seasons if names.key(season.name) == names.key(name)]
    if named:
        reason = _("This file is named after %(season)s, so it goes there.")
        return Recognised(named[0], reason % {"season": named[0]})
    if alike:
        reason = _("This file looks like the last one of %(season)s, so it goes there.")
        return Recognised(alike[0], reason % {"season": alike[0]})
    return None
