"""What a preview shows besides its plan: the file, both versions of a table, and what may fit."""

from typing import Any, NamedTuple

from django.db.models import Count, Max
from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing import players
from league.importing.cells import digest
from league.importing.mapping import Role
from league.importing.memory import Reader
from league.importing.plan import Difference, Plan
from league.importing.reading import File
from league.importing.season_rules import season_for
from league.importing.seats import Page
from league.importing.tables import FileTable, Sheet
from league.models import Season, Table
from league.rules import names
from league.rules.presets import PRESETS, Preset
from league.rules.qualifying import BoardLine

ROWS_SHOWN, COLUMNS_SHOWN, TABLES_SHOWN, DIFFERENCES_SHOWN, LEADERS = 8, 200, 3, 50, 3
SEASONS_TRIED, TABLES_TRIED = 10, 400


class ShownRow(NamedTuple):
    number: int
    cells: list[tuple[str, bool]]  # Each with whether it is left out.
    is_header: bool


def rows_of(page: Page) -> list[ShownRow]:
    """The top of the file, and the first rows further down that are left out."""
    grid, roles = page.grid, page.mapping.roles[:COLUMNS_SHOWN]
    left_out = {row.number for row in page.statistics}
    if page.options.answers.get("above") != "read":
        left_out |= {row.number for row in grid.above}
    header = [(grid.header_row, grid.header)] if grid.header_row else []
    shown = dict([*grid.above, *header, *grid.body[:ROWS_SHOWN], *page.statistics[:ROWS_SHOWN]])
    return [
        ShownRow(
            number,
            [
                (cell, number in left_out or role is Role.IGNORED)
                for cell, role in zip(cells, roles, strict=False)
            ],
            number == grid.header_row,
        )
        for number, cells in sorted(shown.items())
    ]


def first_tables(plan: Plan) -> list[FileTable]:
    """To show how the file was read: the first that are new, or else its first."""
    return [new.table for new in plan.added[:TABLES_SHOWN]] or plan.sheet.tables[:TABLES_SHOWN]


def side_by_side(plan: Plan) -> list[tuple[Difference, list[str], list[str]]]:
    """Each with the season's version and the file's. Those still to decide come first, if many."""
    shown = (
        plan.differences
        if len(plan.differences) <= DIFFERENCES_SHOWN
        else plan.undecided or plan.differences
    )
    return [
        (
            each,
            each.stored.texts(plan.name_of),
            each.stored.corrected_by(each.in_file).texts(plan.name_of) if each.in_file else [],
        )
        for each in sorted(shown, key=lambda each: each.stored.played_at)[:DIFFERENCES_SHOWN]
    ]


def leaders(standings: list[BoardLine]) -> list[BoardLine]:
    return [line for line in standings[:LEADERS] if line.rank]


class Trial(NamedTuple):
    preset: Preset
    leaders: list[BoardLine]
    left_out: int = 0  # Tables that its rules do not take.
    obstacle: str = ""


def trials(sheet: Sheet, slug: str, rules: dict[str, Any], same_as: Any) -> list[Trial]:
    """Who would lead a new season under each preset. `rules` go over each one's own."""
    found = []
    for preset in PRESETS:
        try:
            season = season_for(slug, {**preset.settings, **rules})
            plan = Plan(sheet, season, same_as=same_as)
            if season.needs_scores and not plan.added:
                raise Refused(_("It needs scores, and this file has none."))
            left_out = plan.invalid - sum(bool(table.problems) for table in sheet.tables)
            found.append(Trial(preset, leaders(plan.standings()), left_out))
        except Refused as refusal:
            found.append(Trial(preset, [], obstacle=str(refusal)))
    return found


def _holding(sheet: Sheet | None) -> Season | None:
    """The season that has the most of its tables. An open one comes before a closed one."""
    spread = sheet.tables[:: len(sheet.tables) // TABLES_TRIED + 1] if sheet else []
    stored = Table.objects.filter(import_key__in={table.key for table in spread})
    most = (
        stored.values("season")
        .annotate(held=Count("id"))
        .order_by("-season__is_closed", "held", "season")
        .last()
    )
    return Season.objects.get(pk=most["season"]) if most else None


def season_of(file: File, name: str) -> tuple[Season | None, str]:
    """The one that an uploaded file belongs to, and why. `name` is what a new one would be called."""
    seasons = Season.objects.annotate(last=Max("imports__id"))
    recent = list(seasons.exclude(last=None).order_by("-last")[:SEASONS_TRIED])
    held, alike = _holding(Reader(file, {}).reading.sheet) if recent else None, None
    for season in recent if not held else ():
        if (reader := Reader(file, {}, season)).fits:
            sheet = reader.reading.sheet
            if held := _holding(sheet):
                break
            # Two leagues may well have the same headers.
            known, keys = players.stored(season), players.spelled_in(sheet) if sheet else {}
            if 2 * sum(digest(key) in known for key in keys) >= len(keys) and not season.is_closed:
                alike = alike or season
    named = (s for s in seasons if names.key(s.name) == names.key(name) and not s.is_closed)
    reasons = [
        (held, _("%(season)s already has tables from this file, so it goes there.")),
        (next(named, None), _("This file is named after %(season)s, so it goes there.")),
        (alike, _("This file looks like the last one of %(season)s, so it goes there.")),
    ]
    return next(
        ((season, why % {"season": season}) for season, why in reasons if season), (None, "")
    )
