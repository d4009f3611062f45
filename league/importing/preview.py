"""What a preview shows besides its plan: the file, changed tables, warnings and what may fit."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Count, Max
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.errors import Refused
from league.files.cells import Cell, digest
from league.formats import decimals, thousands
from league.importing import players, years
from league.importing.mapping import Role
from league.importing.memory import Reader
from league.importing.page import Page
from league.importing.plan import Difference, Plan
from league.importing.reading import File
from league.importing.season_rules import rules_of, season_for
from league.importing.tables import FileTable, Sheet
from league.models import Season
from league.rules import names, scoring, systems
from league.rules.presets import PRESETS, Preset
from league.rules.qualifying import BoardLine

ROWS_SHOWN, COLUMNS_SHOWN, TABLES_SHOWN, DIFFERENCES_SHOWN, LEADERS = 8, 200, 3, 50, 3
SEASONS_TRIED, TABLES_TRIED = 10, 400
TRIED_UNASKED = 50  # With more tables, replaying them under every preset holds up the page.


class ShownRow(NamedTuple):
    number: int
    cells: list[tuple[Cell, bool]]  # Each with whether it is left out.
    is_header: bool


def rows_of(page: Page) -> list[ShownRow]:
    """The top of the file, and the first rows further down that are left out."""
    grid, left_out = page.grid, set(page.statistics)
    left_out |= {row.number for row in grid.above if page.options.answers.get("above") != "read"}
    header = [(grid.header_row, grid.header)] if grid.header_row else []
    further = [row for row in grid.body if row.number in left_out]
    rows = dict([*grid.above, *header, *grid.body[:ROWS_SHOWN], *further[:ROWS_SHOWN]])
    shown = []
    for number, cells in sorted(rows.items()):
        roles = zip(cells[:COLUMNS_SHOWN], page.mapping.roles, strict=False)
        marked = [(cell, number in left_out or role is Role.IGNORED) for cell, role in roles]
        shown.append(ShownRow(number, marked, number == grid.header_row))
    return shown


def first_tables(plan: Plan) -> list[FileTable]:
    """To show how the file was read: the first that are new, or else its first."""
    return [new.table for new in plan.added[:TABLES_SHOWN]] or plan.sheet.tables[:TABLES_SHOWN]


def side_by_side(plan: Plan) -> Iterator[tuple[Difference, list[str], list[str]]]:
    """Each with the season's version and the file's. Of many, those that are still to decide."""
    are_many = len(plan.differences) > DIFFERENCES_SHOWN
    shown = (are_many and plan.undecided) or plan.differences
    for each in sorted(shown, key=lambda each: each.stored.played_at)[:DIFFERENCES_SHOWN]:
        in_file = each.stored.corrected_by(each.in_file).texts(plan.name_of) if each.in_file else []
        yield each, each.stored.texts(plan.name_of), in_file


def _number(value: Any) -> str:
    return decimals(scoring.plainly(Decimal(value)))


def warnings(plan: Plan) -> Iterator[str]:
    """What is probably a slip, but stops nothing."""
    season, sheet = plan.season, plan.sheet
    yield from plan.stops_counting()
    for part in plan.parts[:-1] if plan.has_news else ():
        if not (part.closes or part.season.is_closed):
            yield _("%(season)s stays open, because a game is still being played.") % {
                "season": part.season
            }
    for name, tables in plan.closed.items():
        message = _("Tables that are left out because %(season)s, now closed, has them: %(count)s.")
        yield message % {"season": name, "count": thousands(tables)}
    if before := plan.comparison.before_the_file:
        message = _(
            "The file starts later than it did. The tables before its first stay: %(count)s."
        )
        yield message % {"count": thousands(len(before))}
    scored = (new for new in plan.written.values() if season.table_total is not None and new.scores)
    sums = ((new.table.row, new.total) for new in scored)
    if missed := sorted(each for each in sums if each[1] != season.table_total):
        message = _(
            "Tables whose scores do not add up to %(total)s: %(count)s. "
            "The first starts in row %(row)s, and has %(sum)s."
        )
        figures = {"total": _number(season.table_total), "sum": _number(missed[0][1])}
        yield message % {"count": thousands(len(missed)), "row": missed[0][0], **figures}
    if unread := [
        p for table in sheet.tables for role, p in table.unread if role not in plan.essential
    ]:
        message = _("Cells that are left out: %(count)s. %(first)s")
        yield message % {"count": thousands(len(unread)), "first": min(unread)}
    if not season.point_system.pays_byes and any(new.is_bye for new in plan.added):
        yield _("The file has byes. They are kept, and give no points under the season's rules.")
    if season.system == systems.Own.name and not (season.place_points or season.formula):
        yield _("The season has neither points by place nor a formula, so no result pays anything.")


class Remedy(NamedTuple):
    """A problem that an option or a rule mends."""

    trouble: str
    cure: str
    option: str
    value: int


def remedies(plan: Plan) -> Iterator[Remedy]:
    mended = [problem.remedy for problem in plan.problems]
    if "reentries" in mended:
        trouble = _("A player is at a table twice")
        yield Remedy(trouble, _("keep each one's best finish"), "reentries", 1)
    sizes = [int(seats) for seats in mended if seats.isdecimal()]
    if few := [seats for seats in sizes if scoring.FEWEST_SEATS <= seats < plan.season.min_seats]:
        trouble = ngettext(
            "%(count)s table has %(seats)s seats",
            "%(count)s tables have as few as %(seats)s seats",
            len(few),
        )
        seen = {"count": thousands(len(few)), "seats": min(few)}
        if plan.invalid == len(plan.sheet.tables):  # It may be our reading that is wrong.
            seen["names"] = names.listed(plan.sheet.tables[0].names)
            trouble += _(". If %(names)s are all people who played")
        yield Remedy(trouble % seen, _("allow %(seats)s") % seen, "min_seats", min(few))
    if many := [seats for seats in sizes if plan.season.max_seats < seats <= scoring.MOST_SEATS]:
        trouble = _("Tables have up to %(seats)s seats. If each is one game, and not several")
        seen = {"seats": max(many)}
        yield Remedy(trouble % seen, _("allow %(seats)s") % seen, "max_seats", max(many))


def leaders(standings: list[BoardLine]) -> list[BoardLine]:
    return [line for line in standings[:LEADERS] if line.rank]


class Trial(NamedTuple):
    preset: Preset
    leaders: list[BoardLine]
    left_out: int = 0  # Tables that its rules do not take.
    obstacle: str = ""


def trials(sheet: Sheet, slug: str, rules: Any, same_as: Any, is_wanted: bool) -> Iterator[Trial]:
    """Who would lead a new season under each preset. `rules` go over each one's own."""
    for preset in PRESETS:
        if len(sheet.tables) > TRIED_UNASKED and not is_wanted:
            yield Trial(preset, [])
            continue
        try:
            season = season_for(slug, {**rules_of(preset), **rules}, side_size=sheet.side_size)
            plan = Plan(sheet, season, same_as=same_as)
            if plan.season.needs_scores and not plan.added:
                raise Refused(_("It needs scores, and this file has none."))
            left_out = plan.invalid - sum(bool(table.problems) for table in sheet.tables)
            yield Trial(preset, leaders(plan.standings()), left_out)
        except Refused as refusal:
            yield Trial(preset, [], obstacle=str(refusal))


def _holding(sheet: Sheet | None) -> Season | None:
    """The season that has the most of its tables. An open one comes before a closed one."""
    spread = sheet.tables[:: len(sheet.tables) // TABLES_TRIED + 1] if sheet else []
    seasons = Season.objects.filter(tables__import_key__in={table.key for table in spread})
    most: Season | None = (
        seasons.annotate(held=Count("tables")).order_by("-is_closed", "held").last()
    )
    return most


def season_of(file: File, name: str) -> tuple[Season | None, str]:
    """The one that an uploaded file belongs to, and why. A new one would be called `name`."""
    seasons = Season.objects.annotate(last=Max("imports__id"))
    recent = list(seasons.exclude(last=None).order_by("-last")[:SEASONS_TRIED])
    unaided = Reader(file, {}).reading.sheet if recent else None
    held, alike = _holding(unaided), None
    for season in recent if not held else ():
        if (reader := Reader(file, {}, season)).fits:
            sheet = reader.reading.sheet
            if sheet is not unaided and (held := _holding(sheet)):
                break
            # Two leagues may well have the same headers.
            known, keys = players.stored(season), players.spelled_in(sheet) if sheet else {}
            if 2 * sum(digest(key) in known for key in keys) >= len(keys) and not season.is_closed:
                alike = alike or season
    named = (s for s in seasons if names.key(s.name) == names.key(name) and not s.is_closed)
    reasons = [
        (
            held and years.remembering(held.slug),
            _("%(season)s already has tables from this file, so it goes there."),
        ),
        (next(named, None), _("This file is named after %(season)s, so it goes there.")),
        (alike, _("This file looks like the last one of %(season)s, so it goes there.")),
    ]
    return next(
        ((season, why % {"season": season}) for season, why in reasons if season), (None, "")
    )
