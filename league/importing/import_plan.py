"""What importing a sheet would do. Working it out writes nothing."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import count
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.actions import seasons
from league.errors import Refused
from league.formats import thousands
from league.importing import (
    import_changes,
    import_filling,
    import_matching,
    import_names,
    import_warnings,
)
from league.importing.import_changes import Change
from league.importing.import_filling import Filling
from league.importing.import_keys import name_key
from league.importing.sheets import numbers
from league.importing.sheets.layout import Shape
from league.importing.sheets.sheet import Problem, Sheet, SheetAdjustment, SheetTable
from league.ledger import standings
from league.ledger.facts import NEW_ID
from league.ledger.replay import Replay
from league.models import RULE_NAMES, Player, Result, Season, Standing
from league.models.moments import is_ahead, night_of, timed, when
from league.models.season import HABITS
from league.rules import formula, names, scoring, systems
from league.rules.qualifying import BoardLine
from league.rules.scoring import FEWEST_SEATS, MOST_SEATS

_YES_NO = {"true": True, "yes": True, "on": True, "1": True}
_YES_NO |= {"false": False, "no": False, "off": False, "0": False}


SETTINGS = [*RULE_NAMES, *HABITS]
TABLES_SHOWN = 3
LARGEST_TABLE = 12  # More is a field, or several tables that the file does not tell apart.


def _setting(rule: str, value: Any) -> Any:
    """A rule's value, from the way that people type it."""
    if rule not in SETTINGS:
        message = _("There is no rule “%(rule)s”. The rules are %(rules)s.")
        rules = names.listed(RULE_NAMES, most=len(RULE_NAMES))
        raise Refused(message % {"rule": rule, "rules": rules})
    stored: Any = Season._meta.get_field(rule)
    word = str(value).lower()
    if isinstance(stored.default, bool):
        choices = _YES_NO
    elif stored.choices:
        choices = {choice: choice for choice, _label in stored.choices}
    else:
        return None if stored.null and word == "" else value
    if word not in choices:
        message = _("%(rule)s: “%(value)s” is not one of %(choices)s.")
        raise Refused(message % {"rule": rule, "value": value, "choices": ", ".join(choices)})
    return choices[word]


def season_for(
    slug: str, rules: Mapping[str, Any], name: str = "", is_public: bool = True
) -> Season:
    """The season, or a new one, with these rules set on it. Nothing is saved.

    `name` and `is_public` are for a new one. A name that is taken stops the import, not its plan.
    """
    season = Season.objects.filter(slug=slug).first() or Season(slug=slug, is_public=is_public)
    for rule, value in rules.items():
        setattr(season, rule, _setting(rule, value))
    try:
        season.full_clean(exclude=["name"])
        if not season.pk:
            season.name = name or slug.replace("-", " ").replace("_", " ").title()
            season.clean_fields()
    except ValidationError as error:
        faults = (f"{field}: {' '.join(texts)}" for field, texts in error.message_dict.items())
        raise Refused(" ".join(faults)) from error
    return season


class Remedy(NamedTuple):
    """A problem that an option mends, with that option as a page sets it and as a flag."""

    trouble: str
    cure: str
    option: str
    value: int

    @property
    def flag(self) -> str:
        if self.option in RULE_NAMES:
            return f"--rule {self.option}={self.value}"
        return f"--{self.option.replace('_', '-')}"


@dataclass
class Plan:
    season: Season
    sheet: Sheet
    known: dict[str, Player]
    tables: list[SheetTable] = field(default_factory=list)
    adjustments: list[SheetAdjustment] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    already_there: int = 0
    invalid: int = 0
    filling: Filling = field(default_factory=Filling)
    # By key, the names that stood for another player in an earlier file.
    recalled: dict[str, Player] = field(default_factory=dict)
    forgets: bool = False
    # The tables that the file has otherwise than the season, and those of them to take from it.
    changes: list[Change] = field(default_factory=list)
    taken: list[Change] = field(default_factory=list)

    @property
    def has_news(self) -> bool:
        return bool(self.tables or self.adjustments or self.filling.tables or self.taken)

    @property
    def written(self) -> list[SheetTable]:
        """The file's tables that are added, or take a stored one's place."""
        return [*self.tables, *(change.table for change in self.taken)]

    def side_by_side(self) -> list[import_changes.Sides]:
        return import_changes.side_by_side(
            self.changes, lambda name: self.known.get(name_key(name))
        )

    @property
    def first_tables(self) -> list[SheetTable]:
        """To show how the file was read: the first that are new, or else its first."""
        return (self.tables or self.sheet.tables)[:TABLES_SHOWN]

    def identity(self, name: str) -> str:
        """The key of the player that a name in the file stands for."""
        player = self.known.get(name_key(name))
        return player.key if player else name_key(name)

    def new_names(self) -> dict[str, str]:
        """By key, each as it is first spelled."""
        spelled = dict.fromkeys(name for table in self.written for name in table.names)
        spelled |= dict.fromkeys(entry.name for entry in self.adjustments)
        new: dict[str, str] = {}
        for name in spelled:
            if name_key(name) not in self.known:
                new.setdefault(name_key(name), name)
        return new

    def moments(self) -> list[datetime]:
        """When each table was played. Undated ones get a second each, after the season's last."""
        dated = [table.played_at for table in self.tables if table.played_at]
        if dated or not self.tables:
            return dated
        second = timedelta(seconds=1)
        start = timezone.now().replace(microsecond=0) - len(self.tables) * second
        if self.season.pk and (last := self.season.tables.aggregate(at=Max("played_at"))["at"]):
            start = max(start, last + second)
        moments = []
        for _table in self.tables:
            moments.append(timed(start))
            start = moments[-1] + second
        return moments

    def stops_counting(self) -> list[str]:
        """What counts now, and would not under the import's rules."""
        if not (stored := Season.objects.filter(pk=self.season.pk).first()):
            return []
        filled = self.filling.values.get("score", {})
        unscored = Result.objects.filter(table__season=stored, score=None, did_not_finish=False)
        seats = list(unscored.values_list("id", "table")) if filled else []
        rescored = {table for _seat, table in seats} - {
            t for seat, t in seats if seat not in filled
        }
        rescored |= {change.stored.pk for change in self.taken}
        return seasons.stops_counting(stored, self.season, rescored)

    def warnings(self) -> list[str]:
        """What is probably a slip, but stops nothing."""
        return [*self.stops_counting(), *import_warnings.of(self)]

    def _largest_plain_table(self) -> int:
        """Rows that only share a date may be two tables."""
        layout, season = self.sheet.layout, self.season
        if layout.shape is Shape.ROWS and "table" not in layout.roles:
            return max(min(LARGEST_TABLE, 2 * season.min_seats - 1), season.max_seats)
        return max(LARGEST_TABLE, season.min_seats)

    def _with_doubt(self, trouble: str, seats: int) -> str:
        """Where no table fits, it may be our reading of the headers that is wrong."""
        if self.sheet.layout.shape is not Shape.PLAYERS or self.invalid < len(self.sheet.tables):
            return trouble
        seated = next(table.names for table in self.sheet.tables if len(table.names) == seats)
        message = _("%(trouble)s. If %(names)s are all people who played")
        return message % {"trouble": trouble, "names": names.listed(seated)}

    def remedies(self) -> list[Remedy]:
        found = []
        if repeats := sum(problem.kind == "reentries" for problem in self.problems):
            trouble = ngettext(
                "A player is at a table twice, %(count)s time",
                "A player is at a table twice, %(count)s times",
                repeats,
            ) % {"count": thousands(repeats)}
            found.append(Remedy(trouble, _("keep each one's best finish"), "reentries", 1))
        if any(problem.kind == "as_new" for problem in self.problems):
            if self.changes and not self.taken:
                trouble = _("If the file corrects those tables")
                found.append(Remedy(trouble, _("take its version"), "take_changed", 1))
            trouble = _("If those that were imported before are really other games")
            found.append(Remedy(trouble, _("add them"), "as_new", 1))
        sizes = Counter(problem.seats for problem in self.problems if problem.kind == "seats")
        most = self._largest_plain_table()
        for seats, tables in sorted(sizes.items()):
            if FEWEST_SEATS <= seats <= most:
                rule = "min_seats" if seats < self.season.min_seats else "max_seats"
                trouble = ngettext(
                    "%(count)s table has %(seats)s seats",
                    "%(count)s tables have %(seats)s seats",
                    tables,
                ) % {"count": thousands(tables), "seats": seats}
                cure = _("allow %(seats)s") % {"seats": seats}
                found.append(Remedy(self._with_doubt(trouble, seats), cure, rule, seats))
        if fields := [seats for seats in sizes.elements() if most < seats <= MOST_SEATS]:
            values = {"count": thousands(len(fields)), "seats": max(fields)}
            trouble = ngettext(
                "%(count)s table has %(seats)s seats. If it is one field, and not several tables",
                "%(count)s tables have up to %(seats)s seats. "
                "If each is one field, and not several tables",
                len(fields),
            )
            cure = _("allow %(seats)s") % values
            found.append(Remedy(trouble % values, cure, "max_seats", max(fields)))
        return found

    def digest(self) -> str:
        """Equal for two plans that add the same things to the same standings."""
        stored = Standing.objects.filter(season=self.season.pk or 0).order_by("player")
        shown = (
            self.season.pk,
            self.season.rules,
            list(stored.values_list("player", "hundredths", "tables")),
            [(table.row, table.played_at, table.orders) for table in self.written],
            [table.extras._replace(unread=()) for table in self.written],
            import_changes.facts_of(self.taken),
            self.filling.values,
            self.adjustments,
            self.new_names(),
        )
        return hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]

    def standings(self) -> list[BoardLine]:
        """The leaderboard as it would be."""
        rules, new = self.season.rules, self.new_names()
        ids = {key: player.pk for key, player in self.known.items()}
        ids |= {key: -number for number, key in enumerate(new, 1)}
        name_of = {player.pk: player.name for player in self.known.values()}
        name_of |= {ids[key]: name for key, name in new.items()}

        replay = Replay(self.season.pk or 0)
        facts = replay.facts(self.season)
        self.filling.lay_over(facts, self.season.point_system)
        games = import_changes.games_of(self.taken, ids)
        for pk, table, moment in zip(count(NEW_ID), self.tables, self.moments(), strict=False):
            players = [ids[name_key(name)] for name in table.names]
            paid_by = table.orders, table.details, table.extras.multiplier
            games[pk] = scoring.Game(moment, players, *paid_by, night_of(moment))
        facts.suppose(games)
        for entry in self.adjustments:
            player = ids[name_key(entry.name)]
            facts.adjustments.append(scoring.Adjusted(entry.played_at, player, entry.hundredths))
        replay.play(facts, name_of)
        return standings.ranked_lines(replay.tallies, name_of, rules)


def _check_seats(plan: Plan, table: SheetTable) -> None:
    seats = len(table.names)
    if len(set(map(plan.identity, table.names))) < seats:
        table.problems.append(Problem(table.row, _("Two names at this table are one player.")))
    # Repeats are already left out of the count, so that both remedies are named at once.
    can_be_mended = all(problem.kind for problem in table.problems)
    if can_be_mended and (text := plan.season.seats_problem(seats)):
        table.problems.append(Problem(table.row, text, "seats", seats))


def _what_pays(season: Season) -> set[str]:
    """The extra columns that change its points."""
    if season.system != systems.Own.name:
        return set()
    return {
        "multiplier",
        *(name.removeprefix("all_") for name in formula.read(season.formula).names),
    }


def _check_payable(table: SheetTable, system: systems.System, paying: set[str]) -> None:
    unread = [cell for cell in table.extras.unread if cell.role in paying]
    table.problems += [Problem(cell.row, cell.text) for cell in unread]
    if "score" in paying and not unread and system.lacks_scores(table.orders, table.details):
        seats = zip(table.names, table.orders, table.details, strict=True)
        lacking = [name for name, order, own in seats if order != scoring.DNF and own.score is None]
        message = _("The season's formula needs scores, and there is none for %(names)s.")
        table.problems.append(
            Problem(table.row, message % {"names": names.listed(lacking, most=4)})
        )


def _in_the_future(entry: SheetTable | SheetAdjustment) -> list[Problem]:
    if not (entry.played_at and is_ahead(entry.played_at)):
        return []
    message = _("%(when)s is in the future. Check the year and the month.")
    return [Problem(entry.row, message % {"when": when(entry.played_at)})]


def _sort_tables(made: Plan, as_new: bool, take_changed: bool) -> None:
    season, sheet = made.season, made.sheet
    found = import_matching.sort_out(season, sheet, sheet.tables, made.identity, as_new)
    made.filling = import_filling.plan(season, found.matched, made.known)
    changed = {} if as_new else {each.stored_id: each.table for each in found.changed}
    # Where only details differ, the season's stay unless the file's are asked for.
    differing = set(map(id, [*made.filling.differing, *found.untied]))
    changed |= {pk: table for pk, table in found.matched.items() if id(table) in differing}
    made.changes = import_changes.of(changed)
    if not (as_new or take_changed):
        for table, _stored_id, was_imported in found.changed:
            text = import_matching.CHANGED if was_imported else import_matching.ENTERED
            table.problems.append(Problem(table.row, _(text), "as_new"))
    system, paying = season.point_system, _what_pays(season)
    for table in [*(table for table, _is_changed in found.new), *changed.values()]:
        table.problems += _in_the_future(table)
    for table, is_changed in found.new:
        _check_payable(table, system, paying)
        if not table.problems and (as_new or not is_changed):
            made.tables.append(table)
    unchanged = found.matched
    if take_changed:
        made.taken = [change for change in made.changes if not change.table.problems]
        unchanged = {pk: table for pk, table in unchanged.items() if pk not in changed}
        made.filling = import_filling.plan(season, unchanged, made.known)
    made.already_there = len(unchanged)


def plan(
    sheet: Sheet,
    season: Season,
    same_as: Mapping[str, Player | None] | None = None,
    as_new: bool = False,
    forgets: bool = False,
    take_changed: bool = False,
) -> Plan:
    """`same_as` gives the player for a name in the file, where the user has said who it is.

    None there takes the name as it stands, and `forgets` every name, whoever it was before.
    With `as_new`, a table that looks like a stored one, changed, is a game of its own.
    With `take_changed`, it takes the stored one's place.
    """
    if as_new and take_changed:
        raise Refused(_("Either take the file's version of changed tables, or add them. Not both."))
    paying = _what_pays(season)
    if sheet.doubtful_score and "score" in paying:
        raise numbers.which_mark(sheet.doubtful_score)
    said = {name_key(name): player for name, player in (same_as or {}).items()}
    chosen = {key: player for key, player in said.items() if player}
    known = Player.by_key()
    earlier = {} if forgets else import_names.recalled(season, sheet, known)
    recalled = {key: player for key, player in earlier.items() if key not in said}
    # The season's problems go on copies, so that one sheet can be tried under several rules.
    copies = [replace(table, problems=list(table.problems)) for table in sheet.tables]
    sheet = replace(sheet, tables=copies)
    made = Plan(season, sheet, known | recalled | chosen, recalled=earlier, forgets=forgets)
    for table in sheet.tables:
        _check_seats(made, table)
    _sort_tables(made, as_new, take_changed)
    for entry, is_changed in import_matching.sort_adjustments(
        season, sheet.adjustments, made.identity
    ):
        if is_changed and not as_new:
            made.problems.append(Problem(entry.row, _(import_matching.ADJUSTED), "as_new"))
        elif problems := _in_the_future(entry):
            made.problems += problems
        else:
            made.adjustments.append(entry)
    made.invalid = sum(bool(table.problems) for table in sheet.tables)
    of_tables = [problem for table in sheet.tables for problem in table.problems]
    made.problems = sorted(made.problems + sheet.problems + of_tables)
    return made
