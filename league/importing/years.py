"""A sheet that is split by year: which season each of its years has, or would get."""

from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils.text import slugify
from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing.season_rules import name_from, season_for
from league.importing.tables import Sheet
from league.models import Import, Season, night_of
from league.models.season import OF_RATING
from league.rules import names


class Years(NamedTuple):
    series: str  # The short name that they have in common, such as `club` for `club-2004`.
    seasons: dict[int, Season]  # Oldest first. The new ones are not saved.


def _last_split(slug: str) -> Import | None:
    """Of the series that has this short name, or one of whose seasons has."""
    splits = Import.objects.exclude(series="")
    named = splits.filter(season__slug=slug).values("series")
    is_season = Season.objects.filter(slug=slug).exists()
    own = splits.filter(Q(series__in=named) if is_season else Q(series=slug))
    last: Import | None = own.order_by("year", "id").last()
    return last


def remembering(slug: str) -> Season | None:
    """The season that knows how the last file for this short name was read."""
    last = _last_split(slug)
    return last.season if last else Season.objects.filter(slug=slug).first()


def free_series(name: str) -> str:
    stem = slugify(name)[:40].strip("-") or "season"
    slugs = list(Season.objects.values_list("slug", flat=True))
    taken = {*slugs, *(slug[:-5] for slug in slugs if slug[-4:].isdecimal())}
    taken.update(Import.objects.values_list("series", flat=True))
    offered = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(series for series in offered if series not in taken)


def years_in(sheet: Sheet) -> set[int]:
    moments = {table.played_at for table in sheet.tables}
    moments |= {entry.played_at for entry in sheet.adjustments}
    return {night_of(moment).year for moment in moments if moment}


def destination(
    sheet: Sheet, slug: str, rules: Mapping[str, Any], name: str, is_public: bool, splits: bool
) -> tuple[Season, Years | None]:
    """The season that a file goes into and, if it `splits` or did so before, those of its years."""
    last, in_file = _last_split(slug), years_in(sheet)
    named = Season.objects.filter(slug=slug).first()
    if splits and not in_file:
        raise Refused(_("This file has no dates, so it cannot be split by year."))
    if splits and named and not last:
        message = _("%(season)s is one season already. To split by year, choose a new name.")
        raise Refused(message % {"season": named})
    if not (in_file and (splits or last)):
        slug = last.season.slug if last and not named else slug
        return season_for(slug, rules, name, is_public, sheet.side_size), None

    series = last.series if last else slug
    imports = Import.objects.filter(series=series).select_related("season").order_by("id")
    stored = {each.year: each.season for each in imports.defer("reading", "players", "rounds")}
    latest = last.season if last else None
    name = latest.name if latest else name or name_from(slug)
    everything = {names.key(each.name): each for each in Season.objects.all()}
    # A rating is over all the years, and changes no points.
    of_rating = {rule: value for rule, value in rules.items() if rule in OF_RATING}
    seasons = {}
    for year in sorted({*in_file, *stored}):
        own_slug = f"{series}-{year}"
        own_name = f"{name} {year}"
        if last and str(last.year) in name:
            own_name = name.replace(str(last.year), str(year))
        # An organizer may have started the new year by hand.
        found = stored.get(year) or Season.objects.filter(slug=own_slug).first()
        if found := found or (everything.get(names.key(own_name)) if last else None):
            own_rules = of_rating if found.is_closed else rules
            stays = found.is_closed and not own_rules
            seasons[year] = found if stays else season_for(found.slug, own_rules)
        else:
            seasons[year] = season_for(
                own_slug, rules, own_name, is_public, sheet.side_size, latest
            )
        if seasons[year].is_public and not (is_public or seasons[year].is_closed):
            raise Refused(_("%(season)s is public already.") % {"season": seasons[year]})
    return seasons[last.year if last else max(seasons)], Years(series, seasons)
