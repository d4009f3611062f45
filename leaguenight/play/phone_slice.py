"""What one phone shows of tonight.

A slice is plain values, taken from `Tonight` without a query. Its page is rendered from it alone,
so a phone has news exactly when its slice differs. The rank is apart from the rest, because other
people's results move it.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from brackets.tonight import Progress
from league.history.phrases import Fact
from league.ledger.standings import Rank
from league.models.reporting import Reporting
from league.models.rows import Person, SeatRow, Words
from league.rules.field import Chair
from league.rules.night_standings import NightStanding
from league.tonight import PRESENCE, SeatingPlan, Sitting
from leaguenight.play.cases import Case
from leaguenight.tonight import PhoneRow, Tonight, current


class InField(NamedTuple):
    """They have a chair or, if they are out, a place so far."""

    field: int
    chair: Chair | None
    place: int | None
    still_in: int
    entered: int
    since: int  # The tap that last put them in or out.
    stake: int | None


class InSeason(NamedTuple):
    settings_version: str = ""
    takes_reports: bool = False
    presence: str = ""
    sitting: Sitting | None = None
    field: InField | None = None
    results: list[tuple[Fact, SeatRow]] = []
    bye: int | None = None  # Its id, while the round is being played.
    is_finalist: bool = False


class PhoneSlice(NamedTuple):
    player: Person
    access: int
    host: str
    season: InSeason  # Empty if the night is a bracket's own.
    brackets: list[Progress]
    cases: list[Case]
    dropped: list[Words]  # Why reports of theirs were dropped.
    notice: tuple[str, datetime | None]

    @property
    def is_called(self) -> bool:
        return bool(self.season.sitting) or any(b.match and b.match.is_on for b in self.brackets)

    @property
    def is_idle(self) -> bool:
        """In nothing that says where they are."""
        return not (self.is_called or any(progress.is_in for progress in self.brackets))

    @property
    def may_go_out(self) -> bool:
        has_said_so = any(case.target.owner == self.player.pk for case in self.cases)
        is_in = bool(self.season.field and self.season.field.chair)
        return self.season.takes_reports and is_in and not has_said_so


def _in_field(tonight: Tonight, plan: SeatingPlan, player: int) -> InField | None:
    """The latest field in which they have a chair, or else the latest that they entered."""
    entered = [row for row in plan.field_rows if player in row.play.since]
    if not entered:
        return None
    row = ([row for row in entered if player in row.play.chairs] or entered)[-1]
    chair = row.play.chairs.get(player)
    return InField(
        field=row.field.pk,
        chair=chair,
        place=row.places.get(player),
        still_in=row.still_in,
        entered=row.entered,
        since=row.play.since[player],
        stake=tonight.field_stakes.get(row.field.pk) if chair else None,
    )


def _in_season(tonight: Tonight, plan: SeatingPlan, player: int) -> InSeason:
    return InSeason(
        plan.settings_version,
        plan.season.reporting != Reporting.OFF,
        PRESENCE[plan.sits_out.get(player)],
        plan.sitting_of.get(player),
        _in_field(tonight, plan, player) if plan.field_rows else None,
        plan.results_of.get(player, []),
        plan.byes[player].pk if player in plan.byes else None,
        player in plan.finalists,
    )


def slice_for(tonight: Tonight, phone: PhoneRow) -> PhoneSlice:
    access, player = phone.access, phone.player.pk
    if access.season_id:
        season = _in_season(tonight, tonight.plans[access.season_id], player)
        rows = tonight.season_brackets.get(access.season_id, [])
    else:
        season = InSeason()
        rows = [row for pk, row in tonight.brackets.items() if pk == access.bracket_id]
    return PhoneSlice(
        phone.player,
        access.pk,
        access.host.name,
        season,
        [row.progress[player] for row in rows if player in row.progress],
        [case for case in tonight.cases_of.get(player, ()) if case.target.is_of(access)],
        list(tonight.reports.dropped.get(player, {}).values()),
        (phone.notice, phone.told_at),
    )


class Ranks(NamedTuple):
    season: Rank | None = None
    night: NightStanding | None = None


def rank_for(tonight: Tonight, phone: PhoneRow) -> Ranks:
    if not (season_id := phone.access.season_id):
        return Ranks()
    ranks, player = tonight.ranks.get(season_id), phone.player.pk
    in_season = ranks.of(player) if ranks else None
    return Ranks(in_season, tonight.plans[season_id].standing_of.get(player))


Shown = tuple[PhoneSlice, Ranks]


def shown_on(secrets: Iterable[str]) -> dict[str, Shown]:
    """By its secret, for each of these phones that is still in tonight's game."""
    tonight = current()
    return {
        secret: (slice_for(tonight, phone), rank_for(tonight, phone))
        for secret in secrets
        if (phone := tonight.phone_with(secret))
    }


def _without_others(mine: PhoneSlice) -> PhoneSlice:
    """Less the figures that anyone's result can move, on every phone in the room."""
    sitting, field, brackets = mine.season.sitting, mine.season.field, []
    for progress in mine.brackets:
        match = progress.match
        if match and match.ahead:  # Only being next in the queue cannot wait.
            match = match._replace(ahead=1)
        brackets.append(progress._replace(match=match, stage_rank=None))
    season = mine.season._replace(
        sitting=sitting._replace(stake=None) if sitting else None,
        field=field._replace(place=None, still_in=0, entered=0, stake=None) if field else None,
    )
    return mine._replace(season=season, brackets=brackets)


def is_urgent(before: Shown, after: Shown) -> bool:
    """Whether it is the player's own news: a call, their table, a report or their result."""
    (old, _old_rank), (new, _new_rank) = before, after
    return old != new and _without_others(old) != _without_others(new)
