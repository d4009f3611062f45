"""What importing a sheet would do. Working it out writes nothing."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league import ledger, names, scoring, standings
from league.actions import import_matching
from league.actions.import_matching import name_key
from league.errors import Refused
from league.models import RULE_NAMES, Player, Season, Standing, when
from league.models.table import is_ahead, timed
from league.qualifying import Line
from league.scoring import FEWEST_SEATS, MOST_SEATS
from league.sheets.tables import Problem, Sheet, SheetAdjustment, SheetTable

_YES_NO = {"true": True, "yes": True, "on": True, "1": True}
_YES_NO |= {"false": False, "no": False, "off": False, "0": False}


def season_for(
    slug: str, rules: Mapping[str, Any], name: str = "", is_public: bool = True
) -> Season:
    """The season, or a new one, with these rules set on it. Nothing is saved.

    `name` and `is_public` are for a new one. A name that is taken stops the import, not its plan.
    """
    season = Season.objects.filter(slug=slug).first() or Season(slug=slug, is_public=is_public)
    for rule, value in rules.items():
        if rule not in RULE_NAMES:
            message = _("There is no rule “%(rule)s”. The rules are %(rules)s.")
            raise Refused(message % {"rule": rule, "rules": names.listed(RULE_NAMES)})
        if rule == "floor_at_zero":
            value = _YES_NO.get(str(value).lower(), value)
        setattr(season, rule, value)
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

    def identity(self, name: str) -> str:
        """The key of the player that a name in the file stands for."""
        player = self.known.get(name_key(name))
        return player.key if player else name_key(name)

    def new_names(self) -> dict[str, str]:
        """By key, each as it is first spelled."""
        spelled = dict.fromkeys(name for table in self.tables for name in table.names)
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

    def warnings(self) -> list[str]:
        """What is probably a slip, but stops nothing."""
        entries: list[SheetTable | SheetAdjustment] = [*self.tables, *self.adjustments]
        ahead = [
            (entry.row, entry.played_at)
            for entry in entries
            if entry.played_at and is_ahead(entry.played_at)
        ]
        if not ahead:
            return []
        row, moment = min(ahead)
        warning = ngettext(
            "%(count)s date is in the future: %(when)s, in row %(row)s. Check its year and month.",
            "%(count)s dates are in the future. The first is %(when)s, in row %(row)s. "
            "Check their years and months.",
            len(ahead),
        )
        return [warning % {"count": f"{len(ahead):,}", "when": when(moment), "row": row}]

    def remedies(self) -> list[Remedy]:
        found = []
        if repeats := sum(problem.kind == "reentries" for problem in self.problems):
            trouble = ngettext(
                "A player is at a table twice, %(count)s time",
                "A player is at a table twice, %(count)s times",
                repeats,
            ) % {"count": f"{repeats:,}"}
            found.append(Remedy(trouble, _("keep each one's best finish"), "reentries", 1))
        if any(problem.kind == "as_new" for problem in self.problems):
            trouble = _("If those that were imported before are really other games")
            found.append(Remedy(trouble, _("add them"), "as_new", 1))
        sizes = Counter(problem.seats for problem in self.problems if problem.kind == "seats")
        for seats, count in sorted(sizes.items()):
            if FEWEST_SEATS <= seats <= MOST_SEATS:
                rule = "min_seats" if seats < self.season.min_seats else "max_seats"
                trouble = ngettext(
                    "%(count)s table has %(seats)s seats",
                    "%(count)s tables have %(seats)s seats",
                    count,
                ) % {"count": f"{count:,}", "seats": seats}
                found.append(Remedy(trouble, _("allow %(seats)s") % {"seats": seats}, rule, seats))
        return found

    def digest(self) -> str:
        """Equal for two plans that add the same things to the same standings."""
        stored = Standing.objects.filter(season=self.season.pk or 0).order_by("player")
        shown = (
            self.season.pk,
            self.season.rules,
            list(stored.values_list("player", "hundredths", "tables")),
            [(table.row, table.played_at, table.places) for table in self.tables],
            self.adjustments,
            self.new_names(),
        )
        return hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]

    def standings(self) -> list[Line]:
        """The leaderboard as it would be."""
        rules, new = self.season.rules, self.new_names()
        ids = {key: player.pk for key, player in self.known.items()}
        ids |= {key: -number for number, key in enumerate(new, 1)}
        name_of = {player.pk: player.name for player in self.known.values()}
        name_of |= {ids[key]: name for key, name in new.items()}

        facts = ledger.Facts(self.season.pk or 0, rules)
        for table, moment in zip(self.tables, self.moments(), strict=True):
            players = [ids[name_key(name)] for name in table.names]
            facts.games.append(scoring.Game(moment, players, table.places))
        for entry in self.adjustments:
            player = ids[name_key(entry.name)]
            facts.adjustments.append(scoring.Adjusted(entry.played_at, player, entry.hundredths))
        tallies: ledger.Tallies = defaultdict(ledger.Tally)
        ledger.play(rules, tallies, facts.games, facts.adjustments)
        return standings.ranked_lines(tallies, name_of, rules)


def _check_seats(plan: Plan, table: SheetTable) -> None:
    seats = len(table.names)
    if len(set(map(plan.identity, table.names))) < seats:
        table.problems.append(Problem(table.row, _("Two names at this table are one player.")))
    # Repeats are already left out of the count, so that both remedies are named at once.
    can_be_mended = all(problem.kind for problem in table.problems)
    if can_be_mended and (text := plan.season.seats_problem(seats)):
        table.problems.append(Problem(table.row, text, "seats", seats))


def plan(
    sheet: Sheet, season: Season, same_as: Mapping[str, Player] | None = None, as_new: bool = False
) -> Plan:
    """`same_as` gives the player for a name in the file, where the user has said who it is.

    With `as_new`, a table that looks like a stored one, changed, is a game of its own.
    """
    chosen = {name_key(name): player for name, player in (same_as or {}).items()}
    made = Plan(season, sheet, Player.by_key() | chosen)
    for table in sheet.tables:
        _check_seats(made, table)
    valid = [table for table in sheet.tables if not table.problems]
    new = import_matching.new_tables(season, sheet, valid, made.identity)
    for table, is_changed in new:
        if is_changed and not as_new:
            table.problems.append(Problem(table.row, _(import_matching.CHANGED), "as_new"))
        else:
            made.tables.append(table)
    made.adjustments = import_matching.new_adjustments(season, sheet.adjustments)
    made.already_there = len(valid) - len(new)
    made.invalid = sum(bool(table.problems) for table in sheet.tables)
    of_tables = [problem for table in sheet.tables for problem in table.problems]
    made.problems = sorted(sheet.problems + of_tables)
    return made
