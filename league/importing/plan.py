"""What importing a sheet would do. Working it out writes nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise
from operator import attrgetter

from django.db.models import Max
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from league.actions import seasons
from league.importing import players
from league.importing.comparing import Comparison
from league.importing.page import Problem
from league.importing.tables import KEY_LENGTH, FileAdjustment, Sheet, name_key
from league.importing.versions import Version
from league.importing.years import Years
from league.ledger import standings
from league.ledger.facts import NEW_ID
from league.ledger.replay import Replay, gc_paused
from league.models import Player, Season, Standing, Table, night_of
from league.models.history import last_to_change
from league.models.moments import is_ahead, timed, when
from league.models.season import OF_RATING
from league.models.versions import digest
from league.rules import formula, names, scoring, systems
from league.rules.qualifying import BoardLine

# What the organizer can say of a stored table that the file lacks.
CORRECTED, REMOVED, KEPT = "corrected", "removed", "kept"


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


def _in_the_future(row: int, moment: datetime | None) -> list[Problem]:
    if not (moment and is_ahead(moment)):
        return []
    message = _("%(when)s is in the future. Check the year and the month.")
    return [Problem(row, message % {"when": when(moment)})]


def _essential_in(season: Season) -> set[str]:
    """The roles whose cells a table cannot do without."""
    if season.system != systems.Own.name:
        return {"table"}
    used = formula.read(season.formula).names
    return {"table", "multiplier", *(name.removeprefix("all_") for name in used)}


class Plan:
    """`answers` has the verdicts: for `table.ID`, and for all that are `changed` or `missing`.

    `same_as` gives the player for a name in the file, where the organizer has said who it is. None
    there takes the name as it stands, and `forgets` every name, whoever it was before.

    With `years`, the file is compared with all their seasons at once, and stored in `parts`.
    """

    @gc_paused()
    def __init__(
        self,
        sheet: Sheet,
        season: Season,
        answers: Mapping[str, str] | None = None,
        same_as: Mapping[str, Player | None] | None = None,
        forgets: bool = False,
        years: Years | None = None,
    ) -> None:
        self.sheet, self.season, self.answers, self.forgets = sheet, season, answers or {}, forgets
        self.years, self.essential = years, _essential_in(season)
        self.stored = [each for each in (years.seasons.values() if years else [season]) if each.pk]
        self.year, self.closes = 0, False  # Of a part.
        self.met: set[int] = set()  # The new players of the parts before it.
        self._identify(same_as or {})
        self.removed: list[Version] = []
        self.kept: list[int] = []  # The ids of those that stay, so that we do not ask again.
        self.filled: dict[Version, Version] = {}  # By the stored table, as it would be.
        self.corrected: dict[Version, Version] = {}
        self.differences: list[Difference] = []
        self.problems, self.invalid = list(sheet.problems), 0
        self.closed: Counter[str] = Counter()  # How many of its tables each closed season has.
        self._compare()
        self.adjustments = list(self._new_adjustments())
        # Every table as it would be written, by its id. New ones have ids from `NEW_ID` on.
        self.written = {old.id: new for old, new in (self.filled | self.corrected).items()}
        self.written |= enumerate(self.added, NEW_ID)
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

    def _season_at(self, moment: datetime | None) -> Season:
        if not (self.years and moment):
            return self.season
        return self.years.seasons.get(night_of(moment).year, self.season)

    def _sides_problem(self, new: Version, size: int) -> str:
        """A season that is not played in sides takes them in any size, as board games have them."""
        if new.is_bye:
            return (
                _("A bye is for one player, or for one side.") if len(new.seats) > size > 1 else ""
            )
        if size == 1 and not any(own.details.side for own in new.seats.values()):
            return ""
        for side in new.sides:
            seen = {"names": names.listed(self.name_of[player] for player in side), "size": size}
            if len(side) != size > 1:
                return (
                    _("A side in this season has %(size)s players. This one has %(names)s.") % seen
                )
            if len({(new.seats[p].place, new.seats[p].details.score) for p in side}) > 1:
                return _("%(names)s are partners, so they have one place and one score.") % seen
        return _("A table needs at least two sides.") if len(new.sides) == 1 else ""

    def _is_sound(self, new: Version) -> bool:
        """For a table that is to be written. If it is not, its problems are noted."""
        table, seats = new.table, len(new.table.names)
        season = self._season_at(new.played_at)
        essential = self.essential if season is self.season else _essential_in(season)
        found = table.problems + _in_the_future(table.row, table.played_at)
        if len(new.seats) < seats:
            found.append(Problem(table.row, _("Two names at this table are one player.")))
        if not found and (text := self._sides_problem(new, season.side_size)):
            found.append(Problem(table.row, text))
        text = "" if new.is_bye else season.seats_problem(seats)
        if text and all(each.remedy for each in found):
            found.append(Problem(table.row, text, str(seats)))
        found += [problem for role, problem in table.unread if role in essential]
        if (
            "score" in essential
            and not (found or new.is_bye)
            and season.point_system.lacks_scores(*new.paid_by)
        ):
            found.append(
                Problem(table.row, _("The season's formula needs scores, and one is missing."))
            )
        self.problems += found
        self.invalid += bool(found)
        return not found

    def _compare(self) -> None:
        news = [Version.of(table, self.ids) for table in self.sheet.tables]
        are_all_new = self.answers.get("changed") == KEPT
        found = self.comparison = Comparison(self.stored, news, self.sheet.digest, are_all_new)
        self.already_there, spoken_for = len(found.same), set(found.same)
        for new, old in found.same.items():
            if new.table.problems:
                self.already_there -= not self._is_sound(new)
            elif old.may_change:
                self._compare_details(new, old)
        self.differences += [Difference(old, new) for old, new in found.missing.items()]
        for each in self.differences:
            old, said = each.stored, self.answers.get("changed" if each.in_file else "missing")
            if (said := self.answers.get(f"table.{old.id}", said)) in each.choices:
                is_news = said != each.verdict and old.id not in found.kept
                each.verdict = said
                self.removed += [old] * (said == REMOVED)
                self.kept += [old.id] * (said == KEPT and is_news)
            if each.in_file and each.verdict in (CORRECTED, ""):
                spoken_for.add(each.in_file)
                self.already_there -= each.is_the_same_game
                if self._is_sound(new := old.corrected_by(each.in_file)) and each.verdict:
                    self.filled.pop(old, None)
                    if self._season_at(new.played_at) is self._season_at(old.played_at):
                        self.corrected[old] = new
                    else:  # Its new date is in another year.
                        self.removed.append(old)
                        spoken_for.remove(each.in_file)
        self.undecided = [each for each in self.differences if not each.verdict]
        left = self._not_in_closed_seasons([new for new in news if new not in spoken_for])
        self.added = list(filter(self._is_sound, left))
        self._complete(self.added)

    def _compare_details(self, new: Version, old: Version) -> None:
        """Blanks are filled in. Other details are asked about, unless they were set here."""
        has_its_result = new.result == old.result
        if not has_its_result and new.key == old.key:
            return  # It was corrected here, and is unchanged in the file.
        if (new.occasion[1:], new.seats) == (
            old.occasion[1:],
            old.seats,
        ) and new.table.multiplier is None:
            return
        filled, in_file = old.filled_from(new) if has_its_result else old, old.corrected_by(new)
        is_ours = not in_file.says_the_same_as(old) and (
            not old.source or last_to_change(Table(old.id))
        )
        if is_ours:  # A multiplier of 1 is no blank if someone has set it back.
            filled.occasion = filled.occasion._replace(multiplier=old.occasion.multiplier)
        if filled.partners != old.partners and not self._is_sound(filled):
            self.already_there -= 1
            return
        if not filled.says_the_same_as(old):
            self.filled[old] = filled
        if not in_file.says_the_same_as(filled):
            stays = is_ours or not has_its_result or old.id in self.comparison.kept
            self.differences.append(Difference(old, new, True, KEPT if stays else ""))

    def _not_in_closed_seasons(self, news: list[Version]) -> list[Version]:
        """A sheet may run on into the next season, and its old games must not count in both."""
        if self.answers.get("closed") == "add" or not news:
            return news
        closed = Table.objects.filter(season__is_closed=True).exclude(season__in=self.stored)
        length = KEY_LENGTH if news[0].played_at else None  # An export's keys have no scores.
        held = {
            key[:length]: name for key, name in closed.values_list("import_key", "season__name")
        }
        theirs = [new for new in news if new.key[:length] in held]
        # Without dates, one here and there may be the same by chance.
        if not theirs or (not length and theirs[:3] != news[:3]):
            return news
        self.closed.update(held[new.key[:length]] for new in theirs)
        others = [new for new in news if new.key[:length] not in held]
        end = length and max(new.played_at for new in theirs)
        for new in (new for new in others if end and new.played_at and new.played_at < end):
            text = _("This game is among those of %(season)s, which is closed.")
            problem = Problem(new.table.row, text % {"season": names.listed(self.closed)})
            new.table = replace(new.table, problems=[*new.table.problems, problem])
        return others

    def _complete(self, added: list[Version]) -> None:
        """Undated tables get a second each after the season's last, and all a multiplier."""
        second, season = timedelta(seconds=1), self.season
        moment = timezone.now().replace(microsecond=0) - len(added) * second
        if season.pk and (last := season.tables.aggregate(at=Max("played_at"))["at"]):
            moment = max(moment, last + second)
        multipliers = {
            night: each.multiplier_on(night)
            for each in self.stored
            for night in each.night_multipliers.values_list("night", flat=True)
        }
        for new in added:
            if not new.played_at:
                new.played_at = timed(moment)
                moment = new.played_at + second
            if new.occasion.multiplier is None:
                own = multipliers.get(new.night) if multipliers else None
                new.occasion = new.occasion._replace(multiplier=Decimal(1) if own is None else own)

    def _new_adjustments(self) -> Iterator[FileAdjustment]:
        stored = [
            old for each in self.stored if self.sheet.adjustments for old in each.adjustments.all()
        ]
        facts = {old: (old.player_id, old.played_at, old.hundredths, old.reason) for old in stored}
        lacking = []
        for entry in self.sheet.adjustments:
            own = (self.ids[name_key(entry.name)], entry.played_at, entry.hundredths, entry.reason)
            if twins := [old for old in facts if facts[old] == own or old.import_key == entry.key]:
                del facts[twins[0]]
            else:
                lacking.append((entry, own[:2]))
        imported = {own[:2] for old, own in facts.items() if old.import_key}
        for entry, whose in lacking:
            problems = _in_the_future(entry.row, entry.played_at)
            if whose in imported and self.answers.get("changed") != KEPT:
                text = _("This adjustment was imported before, otherwise. Cancel that one first.")
                problems.append(Problem(entry.row, text))
            self.problems += problems
            if not problems:
                yield entry

    @property
    def has_news(self) -> bool:
        return bool(self.written or self.removed or self.kept or self.adjustments)

    def _part(self, year: int, season: Season) -> "Plan":
        part, homes = copy(self), self.comparison.homes
        part.years, part.year, part.season, part.kept = None, year, season, []
        part.added = [new for new in self.added if self._season_at(new.played_at) is season]
        part.adjustments = [e for e in self.adjustments if self._season_at(e.played_at) is season]
        part.removed = [old for old in self.removed if homes[old] is season]
        part.filled = {old: new for old, new in self.filled.items() if homes[old] is season}
        part.corrected = {old: new for old, new in self.corrected.items() if homes[old] is season}
        own = {*part.added, *part.filled.values(), *part.corrected.values()}
        part.written = {pk: new for pk, new in self.written.items() if new in own}
        return part

    @cached_property
    def parts(self) -> list["Plan"]:
        """One for the last year, after one for each earlier season that it may change."""
        if not self.years:
            return [self]
        every = [self._part(*each) for each in self.years.seasons.items()]
        *past, last = [part for part in every if part.has_news or part.season.pk] or every[-1:]
        last.kept = self.kept
        rated = {row[0]: row[1:] for row in Season.objects.values_list("id", *OF_RATING)}
        past = [
            part
            for part in past
            if part.has_news
            or not part.season.is_closed
            or rated[part.season.pk] != attrgetter(*OF_RATING)(part.season)
        ]
        for earlier, part in pairwise([*past, last]):
            part.met = {*earlier.met, *earlier.new_players()}
        for part in past if self.has_news else ():
            season = part.season
            is_busy = season.pk and (
                seasons.unfinished(season) or seasons.still_being_played(season)
            )
            part.closes = not (is_busy or season.is_closed)
        return [*past, last]

    @property
    def closed_to_it(self) -> list[Season]:
        return [part.season for part in self.parts if part.has_news and part.season.is_closed]

    def new_players(self) -> dict[int, str]:
        """By their ids in this plan."""
        seated = {player for new in self.written.values() for player in new.seats}
        seated |= {self.ids[name_key(entry.name)] for entry in self.adjustments}
        return {pk: self.name_of[pk] for pk in sorted(seated - self.met, reverse=True) if pk < 0}

    def stops_counting(self) -> list[str]:
        """What counts now, and would not under the import's rules."""
        if self.years:
            return [notice for part in self.parts for notice in part.stops_counting()]
        stored = Season.objects.filter(pk=self.season.pk).first()
        scored = [pk for pk, new in self.written.items() if new.scores] if stored else []
        return seasons.stops_counting(stored, self.season, scored) if stored else []

    def digest(self) -> str:
        """Equal for two plans that make the same changes to the same standings."""
        stored = Standing.objects.filter(season__in=self.stored).order_by("season", "player")
        shown = (
            (self.season.pk, self.season.rules, self.adjustments, self.new_players()),
            list(stored.values_list("player", "hundredths", "tables")),
            [(pk, new.key, new.occasion, new.table.row) for pk, new in self.written.items()],
            [(part.year, part.season.pk, part.closes) for part in self.parts],
            [(each.stored, each.verdict) for each in self.differences],
        )
        return digest(shown)

    @gc_paused()
    def standings(self) -> list[BoardLine]:
        """The leaderboard as it would be."""
        replay = Replay(self.season.pk or 0)
        facts = replay.facts(self.season)
        games = {pk: new.game() for pk, new in self.written.items()}
        facts.suppose(games | {old.id: None for old in self.removed})
        for entry in self.adjustments:
            player = self.ids[name_key(entry.name)]
            facts.adjustments.append(scoring.Adjusted(entry.played_at, player, entry.hundredths))
        replay.play(facts, self.name_of)
        return standings.ranked_lines(replay.tallies, self.name_of, self.season.rules)
