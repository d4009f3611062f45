"""What importing a sheet would do. Working it out writes nothing."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.actions import seasons
from league.formats import decimals, thousands
from league.importing import comparing, players
from league.importing.reading import which_decimal_mark
from league.importing.seats import Problem
from league.importing.tables import KEY_LENGTH, FileAdjustment, Sheet, name_key
from league.importing.versions import Version
from league.ledger import standings
from league.ledger.facts import NEW_ID
from league.ledger.replay import Replay, gc_paused
from league.models import Player, Season, Standing, Table
from league.models.history import last_to_change
from league.models.moments import is_ahead, timed, when
from league.rules import formula, names, scoring, systems
from league.rules.qualifying import BoardLine
from league.rules.scoring import FEWEST_SEATS, MOST_SEATS

# What the organizer can say of a stored table that the file lacks.
CORRECTED, REMOVED, KEPT = "corrected", "removed", "kept"


class Remedy(NamedTuple):
    """A problem that an option or a rule mends."""

    trouble: str
    cure: str
    option: str
    value: int


@dataclass
class Difference:
    """A stored table that the file lacks or has otherwise, and its likeliest self in the file."""

    stored: Version
    in_file: Version | None
    is_the_same_game: bool = False  # Only its details differ.
    verdict: str = ""

    @property
    def choices(self) -> dict[str, str]:
        if self.is_the_same_game:
            return {CORRECTED: _("Corrected"), KEPT: _("Keep the season's")}
        if self.in_file:
            return {
                CORRECTED: _("Corrected"),
                REMOVED: _("Removed"),
                KEPT: _("Another game: keep both"),
            }
        return {REMOVED: _("Removed"), KEPT: _("Another game: keep it")}


class Plan:
    """`answers` has the verdicts: for `table.ID`, and for all that are `changed` or `missing`.

    `same_as` gives the player for a name in the file, where the organizer has said who it is. None
    there takes the name as it stands, and `forgets` every name, whoever it was before.
    """

    @gc_paused()
    def __init__(
        self,
        sheet: Sheet,
        season: Season,
        answers: Mapping[str, str] | None = None,
        same_as: Mapping[str, Player | None] | None = None,
        forgets: bool = False,
    ) -> None:
        self.sheet, self.season, self.answers, self.forgets = sheet, season, answers or {}, forgets
        self.paying = set()  # The details that change its points.
        if season.system == systems.Own.name:
            used = formula.read(season.formula).names
            self.paying = {"multiplier", *(name.removeprefix("all_") for name in used)}
        if sheet.doubtful_score and "score" in self.paying:
            raise which_decimal_mark(sheet.doubtful_score)
        self._identify(same_as or {})
        self.added: list[Version] = []
        self.filled: dict[Version, Version] = {}  # By the stored table, as it would be.
        self.corrected: dict[Version, Version] = {}
        self.differences: list[Difference] = []
        self.problems, self.invalid = list(sheet.problems), 0
        self.closed: Counter[str] = Counter()  # How many of its tables each closed season has.
        self._compare()
        self.adjustments = list(self._new_adjustments())
        self.problems = sorted(set(self.problems))

    def _identify(self, same_as: Mapping[str, Player | None]) -> None:
        said = {name_key(name): player for name, player in same_as.items()}
        self.known, self.spelled = Player.by_key(), players.spelled_in(self.sheet)
        # By key, the names that stood for another player in an earlier file.
        self.recalled = (
            {} if self.forgets else players.recalled(self.season, self.sheet, self.known)
        )
        self.name_of = {player.pk: player.name for player in self.known.values()}
        self.known |= {key: player for key, player in self.recalled.items() if key not in said}
        self.known |= {key: player for key, player in said.items() if player}
        self.ids = {key: player.pk for key, player in self.known.items()}
        for number, (key, name) in enumerate(self.spelled.items(), 1):
            self.name_of.setdefault(self.ids.setdefault(key, -number), name)

    def _problems_of(self, new: Version) -> Iterator[Problem]:
        """With the season's, for a table that is to be written."""
        table = new.table
        yield from table.problems
        if len(new.seats) < len(table.names):
            yield Problem(table.row, _("Two names at this table are one player."))
        can_be_mended = all(problem.remedy for problem in table.problems)
        if can_be_mended and (text := self.season.seats_problem(len(table.names))):
            yield Problem(table.row, text, f"seats {len(table.names)}")
        if table.played_at and is_ahead(table.played_at):
            message = _("%(when)s is in the future. Check the year and the month.")
            yield Problem(table.row, message % {"when": when(table.played_at)})
        yield from (unread := [problem for role, problem in table.unread if role in self.paying])
        if "score" in self.paying and not unread:
            seats = new.seats.items()
            if lacking := [
                p for p, own in seats if own.details.score is None and not own.did_not_finish
            ]:
                message = _("The season's formula needs scores, and there is none for %(names)s.")
                listed = names.listed(map(self.name_of.get, lacking), most=4)
                yield Problem(table.row, message % {"names": listed})

    def _is_sound(self, new: Version) -> bool:
        problems = list(self._problems_of(new))
        self.problems += problems
        self.invalid += bool(problems)
        return not problems

    def _compare(self) -> None:
        news = [Version.of(table, self.ids) for table in self.sheet.tables]
        are_all_new = self.answers.get("changed") == KEPT
        found = self.comparison = comparing.compare(
            self.season, news, self.sheet.digest, are_all_new
        )
        self.already_there = len(found.same)
        for new, old in found.same.items():
            if new.table.problems:
                self.already_there -= not self._is_sound(new)
            elif old.may_change:
                self._compare_details(new, old)
        self.differences += [Difference(old, new) for old, new in found.missing.items()]
        spoken_for = set(found.same)
        for each in self.differences:
            said = self.answers.get(f"table.{each.stored.id}")
            said = said or self.answers.get("changed" if each.in_file else "missing")
            each.verdict = said if said in each.choices else each.verdict
            if each.in_file and each.verdict in (CORRECTED, ""):
                spoken_for.add(each.in_file)
                self.already_there -= each.is_the_same_game
                if self._is_sound(new := each.stored.corrected_by(each.in_file)) and each.verdict:
                    self.corrected[each.stored] = new
                    self.filled.pop(each.stored, None)
        left = self._not_in_closed_seasons([new for new in news if new not in spoken_for])
        self.added = list(filter(self._is_sound, left))
        self._complete(self.added)

    def _compare_details(self, new: Version, old: Version) -> None:
        is_untied = new.key != old.key and new.result != old.result
        if new.result != old.result and not is_untied:
            return  # It was corrected here, and is unchanged in the file.
        filled = old if is_untied else old.filled_from(new)
        if filled.says_the_same_as(old) and old.corrected_by(new).says_the_same_as(old):
            return
        was_edited = bool(not old.source or last_to_change(Table(old.id)))
        if was_edited:  # A multiplier of 1 is no blank if someone has set it back.
            filled.occasion = filled.occasion._replace(multiplier=old.occasion.multiplier)
        if not filled.says_the_same_as(old):
            self.filled[old] = filled
        if not old.corrected_by(new).says_the_same_as(filled):
            stays = was_edited or is_untied or old.id in self.comparison.kept
            self.differences.append(Difference(old, new, True, KEPT if stays else ""))

    def _not_in_closed_seasons(self, news: list[Version]) -> list[Version]:
        """A sheet may run on into the next season, and its old games must not count in both."""
        if self.answers.get("closed") == "add" or not news:
            return news
        closed = Table.objects.filter(season__is_closed=True).exclude(season=self.season.pk)
        held = dict(closed.exclude(import_key="").values_list("import_key", "season__name"))
        length = KEY_LENGTH if news[0].played_at else None  # An export's keys have no scores.
        held = {key[:length]: name for key, name in held.items()}
        theirs = [new for new in news if new.key[:length] in held]
        # Without dates, a few may be the same by chance.
        if not theirs or (length is None and any(new not in theirs[:3] for new in news[:3])):
            return news
        self.closed.update(held[new.key[:length]] for new in theirs)
        last = max(new.night or 0 for new in theirs)  # type: ignore[type-var]
        others = [new for new in news if new.key[:length] not in held]
        for new in (new for new in others if last and new.night and new.night < last):  # type: ignore[operator]
            text = _("This game is among those of %(season)s, which is closed.")
            problem = Problem(new.table.row, text % {"season": next(iter(self.closed))})
            new.table = replace(new.table, problems=[*new.table.problems, problem])
        return others

    def _complete(self, added: list[Version]) -> None:
        """Undated tables get a second each after the season's last, and all a multiplier."""
        second, season = timedelta(seconds=1), self.season
        moment = timezone.now().replace(microsecond=0) - len(added) * second
        if season.pk and (last := season.tables.aggregate(at=Max("played_at"))["at"]):
            moment = max(moment, last + second)
        nights = season.night_multipliers.values_list("night", flat=True) if season.pk else []
        multipliers = {night: season.multiplier_on(night) for night in nights}
        for new in added:
            if not new.played_at:
                new.played_at = timed(moment)
                moment = new.played_at + second
            if new.occasion.multiplier is None:
                own = multipliers.get(new.night) if multipliers else None
                new.occasion = new.occasion._replace(multiplier=Decimal(1) if own is None else own)

    def _new_adjustments(self) -> Iterator[FileAdjustment]:
        entries = self.sheet.adjustments
        stored = list(self.season.adjustments.all()) if self.season.pk and entries else []
        lacking = []
        for entry in entries:
            facts = (
                self.ids[name_key(entry.name)],
                entry.played_at,
                entry.hundredths,
                entry.reason,
            )
            same = (
                o
                for o in stored
                if o.import_key == entry.key
                or (o.player_id, o.played_at, o.hundredths, o.reason) == facts
            )
            if twin := next(same, None):
                stored.remove(twin)
            else:
                lacking.append((entry, facts[:2]))
        imported = {(old.player_id, old.played_at) for old in stored if old.import_key}
        for entry, whose in lacking:
            if whose in imported and self.answers.get("changed") != KEPT:
                text = _(
                    "This adjustment was imported before, with other points or another reason. Cancel that one first."
                )
                self.problems.append(Problem(entry.row, text))
            elif is_ahead(entry.played_at):
                message = _("%(when)s is in the future. Check the year and the month.")
                self.problems.append(Problem(entry.row, message % {"when": when(entry.played_at)}))
            else:
                yield entry

    def with_verdict(self, verdict: str) -> list[Version]:
        return [
            d.stored for d in self.differences if d.verdict == verdict and not d.is_the_same_game
        ]

    @property
    def removed(self) -> list[Version]:
        return self.with_verdict(REMOVED)

    @property
    def kept(self) -> list[int]:
        """The tables that the organizer says now are to stay, so that we do not ask again."""
        said = {
            d.stored.id for d in self.differences if d.verdict == KEPT and not d.is_the_same_game
        }
        said |= {
            d.stored.id
            for d in self.differences
            if d.verdict == KEPT and f"table.{d.stored.id}" in self.answers
        }
        return sorted(said - self.comparison.kept)

    @property
    def undecided(self) -> list[Difference]:
        return [each for each in self.differences if not each.verdict]

    @property
    def written(self) -> dict[int, Version]:
        """Every table as it would be written, by its id. New ones have ids from `NEW_ID` on."""
        changed = {old.id: new for old, new in (self.filled | self.corrected).items()}
        return changed | dict(zip(count(NEW_ID), self.added, strict=False))

    @property
    def has_news(self) -> bool:
        return bool(
            self.added
            or self.filled
            or self.corrected
            or self.removed
            or self.adjustments
            or self.kept
        )

    def new_players(self) -> dict[int, str]:
        """By their ids in this plan."""
        seated = {player for new in self.written.values() for player in new.seats}
        seated |= {self.ids[name_key(entry.name)] for entry in self.adjustments}
        return {pk: self.name_of[pk] for pk in sorted(seated, reverse=True) if pk < 0}

    def stops_counting(self) -> list[str]:
        """What counts now, and would not under the import's rules."""
        stored = Season.objects.filter(pk=self.season.pk).first()
        scored = [pk for pk, new in self.written.items() if new.scores] if stored else []
        return seasons.stops_counting(stored, self.season, scored) if stored else []

    def warnings(self) -> Iterator[str]:
        """What is probably a slip, but stops nothing."""
        season = self.season
        yield from self.stops_counting()
        for name, tables in self.closed.items():
            message = _(
                "%(season)s is closed, and has tables of this file: %(count)s. They are left out, so that none counts twice."
            )
            yield message % {"season": name, "count": thousands(tables)}
        if before := self.comparison.before_the_file:
            message = _(
                "The file starts later than it did. The tables before its first stay: %(count)s."
            )
            yield message % {"count": thousands(len(before))}
        if (total := season.table_total) is not None:
            sums = {
                new.table.row: sum(s for _player, s in new.scores)
                for new in self.written.values()
                if new.scores
            }
            if missed := sorted(row for row in sums if sums[row] != total):
                message = _(
                    "Tables whose scores do not add up to %(total)s: %(count)s. The first starts in row %(row)s, and has %(sum)s."
                )
                figures = (
                    decimals(scoring.plainly(Decimal(each))) for each in (total, sums[missed[0]])
                )
                yield message % dict(
                    zip(["total", "sum"], figures, strict=True),
                    count=thousands(len(missed)),
                    row=missed[0],
                )
        if unread := [
            problem
            for table in self.sheet.tables
            for role, problem in table.unread
            if role not in self.paying
        ]:
            yield _("Cells that are left out: %(count)s. %(first)s") % {
                "count": thousands(len(unread)),
                "first": min(unread),
            }
        if self.sheet.doubtful_score:
            message = _(
                "Scores such as “%(score)s” were read with a decimal point. "
                "If it groups thousands, choose the comma as the decimal mark."
            )
            yield message % {"score": self.sheet.doubtful_score}
        if season.system == systems.Own.name and not (season.place_points or season.formula):
            yield _(
                "The season has neither points by place nor a formula, so no result pays anything."
            )

    def remedies(self) -> Iterator[Remedy]:
        mended = Counter(problem.remedy for problem in self.problems if problem.remedy)
        if repeats := mended.pop("reentries", 0):
            trouble = ngettext(
                "A player is at a table twice, %(count)s time",
                "A player is at a table twice, %(count)s times",
                repeats,
            )
            yield Remedy(
                trouble % {"count": thousands(repeats)},
                _("keep each one's best finish"),
                "reentries",
                1,
            )
        sizes = {int(remedy.split()[1]): tables for remedy, tables in mended.items()}
        few = [seats for seats in sizes if FEWEST_SEATS <= seats < self.season.min_seats]
        many = [seats for seats in sizes if self.season.max_seats < seats <= MOST_SEATS]
        for rule, wrong, farthest in (("min_seats", few, min), ("max_seats", many, max)):
            if tables := sum(sizes[seats] for seats in wrong):
                values = {"count": thousands(tables), "seats": farthest(wrong)}
                if rule == "min_seats":
                    trouble = ngettext(
                        "%(count)s table has %(seats)s seats",
                        "%(count)s tables have as few as %(seats)s seats",
                        tables,
                    )
                else:
                    trouble = ngettext(
                        "%(count)s table has %(seats)s seats. If it is one field, and not several tables",
                        "%(count)s tables have up to %(seats)s seats. If each is one field, and not several tables",
                        tables,
                    )
                yield Remedy(trouble % values, _("allow %(seats)s") % values, rule, farthest(wrong))

    def digest(self) -> str:
        """Equal for two plans that make the same changes to the same standings."""
        stored = Standing.objects.filter(season=self.season.pk or 0).order_by("player")
        shown = (
            self.season.pk,
            self.season.rules,
            list(stored.values_list("player", "hundredths", "tables")),
            [(pk, new.key, new.occasion, new.table.row) for pk, new in self.written.items()],
            [
                (d.stored.id, d.stored.played_at, d.stored.occasion, d.stored.seats, d.verdict)
                for d in self.differences
            ],
            self.adjustments,
            self.new_players(),
        )
        return hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]

    @gc_paused()
    def standings(self, season: Season | None = None) -> list[BoardLine]:
        """The leaderboard as it would be, or as it would be under another new season's rules."""
        season = season or self.season
        replay = Replay(season.pk or 0)
        facts = replay.facts(season)
        facts.suppose(
            {pk: new.game() for pk, new in self.written.items()}
            | {old.id: None for old in self.removed}
        )
        for entry in self.adjustments:
            player = self.ids[name_key(entry.name)]
            facts.adjustments.append(scoring.Adjusted(entry.played_at, player, entry.hundredths))
        replay.play(facts, self.name_of)
        return standings.ranked_lines(replay.tallies, self.name_of, season.rules)
