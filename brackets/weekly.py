"""A season's night, when it is played as a bracket that counts."""

from datetime import date
from itertools import takewhile
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import dateformat, translation
from django.utils.translation import gettext as _

from brackets.engine.play import Tournament
from brackets.models import Bracket, Entrant
from brackets.tonight import BracketRow
from league.history import events
from league.ledger import standings
from league.models import Change, Season
from league.models.moments import night_of, timed
from league.models.prepared import prepared
from league.models.rows import Person
from league.rules import names
from league.rules.scoring import MOST_SEATS
from league.tonight import SeatingPlan

MOST_A_NIGHT = 10


class Weeklies(NamedTuple):
    """A season's latest brackets that count."""

    last: Bracket | None
    tonights: list[Bracket]  # Newest first.
    in_play: Bracket | None
    left_unfinished: list[Bracket]  # From the last few nights. Nobody has been paid for them.
    # Whether its nights are brackets: it last played one or, before any play, its rules suit one.
    is_usual: bool


@prepared
def _unpaid(season_id: int) -> QuerySet:
    has_someone_left = Q(entrants__withdrawn=False, entrants__plays_with=None)
    unpaid = Bracket.objects.filter(has_someone_left, counts_in=season_id, table=None)
    return unpaid.distinct().order_by("id")


def yet_to_count(season: Season) -> list[Bracket]:
    """Those that will give it a result once they are over."""
    return _unpaid(season.pk)


def _latest(season: Season) -> list[Bracket]:
    return list(season.weeklies.exclude(began_at=None).order_by("-began_at", "-id")[:MOST_A_NIGHT])


def _is_usual(plan: SeatingPlan, last: Bracket | None) -> bool:
    season = plan.season
    if not last:
        is_for_everyone = season.max_seats == MOST_SEATS and not season.is_one_field
        return is_for_everyone and not season.tables.exists()
    since = season.tables.filter(played_at__gte=last.began_at, from_bracket=False)
    return not (plan.running or since.exists())


def weeklies_of(plan: SeatingPlan) -> Weeklies:
    latest = _latest(plan.season)
    unpaid = yet_to_count(plan.season) if latest else []
    tonights = [bracket for bracket in latest if bracket.night == plan.date]
    last = latest[0] if latest else None
    return Weeklies(
        last=last,
        tonights=tonights,
        in_play=next((bracket for bracket in tonights if bracket in unpaid), None),
        left_unfinished=[one for one in latest if one in unpaid and one not in tonights],
        is_usual=_is_usual(plan, last),
    )


def name_for(season: Season, night: date, earlier: int, language: str) -> str:
    """It is stored, so `language` is the league's, and not that of whoever starts it."""
    with translation.override(language):
        day = dateformat.format(night, _("j F"))
        name = _("%(season)s, %(day)s") % {"season": season.name[:70], "day": day}
    return f"{name} ({earlier + 1})" if earlier else name


def _here(plan: SeatingPlan, side_size: int) -> list[list[Person]]:
    """The entrants who have come to play. In doubles, they are the fixed partners."""
    if side_size == 1:
        return [[plan.people[player]] for player in plan.willing]
    return [plan.by_name(side) for side in plan.partners if len(side) == side_size]


def _name_of(side: list[Person]) -> str:
    return names.together(person.name for person in side)


def seeds(plan: SeatingPlan) -> list[str]:
    """Those who have come to play: by the standings, and then newcomers as they came."""
    lines = standings.leaderboard(plan.season)
    place_of = {line.player_id: place for place, line in enumerate(lines)}
    playing = _here(plan, plan.season.side_size)
    playing.sort(key=lambda side: sum(place_of.get(person.pk, len(lines)) for person in side))
    return list(map(_name_of, playing))


def without_partners(plan: SeatingPlan) -> list[Person]:
    """Those who have come to play, and whom `seeds` leaves out."""
    seeded = {person.pk for side in _here(plan, plan.season.side_size) for person in side}
    return plan.by_name([player for player in plan.willing if player not in seeded])


def latecomers(bracket: Bracket, tournament: Tournament, plan: SeatingPlan) -> list[str]:
    """Those who have come to play, and are in none of tonight's brackets, while this one runs."""
    is_running = bracket.counts_in_id and bracket.night == plan.date and not bracket.table_id
    if not (is_running and plan.willing and tournament.takes_entries):
        return []
    tonights = [other for other in _latest(plan.season) if other.night == plan.date]
    entrants = Entrant.objects.filter(bracket__in=tonights).select_related("player")
    # By name, because a guest may have been checked in as a player since.
    entered = {names.key(str(entrant)) for entrant in entrants}
    return [
        _name_of(side)
        for side in _here(plan, bracket.side_size)
        if entered.isdisjoint(names.key(person.name) for person in side)
    ]


def _checked_out(plan: SeatingPlan) -> set[int]:
    """The ids of those who left tonight. Leaving deletes a check-in, so only the history knows."""
    newest_first = Change.objects.filter(kind=events.CHECKED_IN.kind).iterator(100)
    tonights = takewhile(lambda change: night_of(timed(change.made_at)) >= plan.date, newest_first)
    return {
        change.facts["after"]["player"]["id"]
        for change in tonights
        if change.facts["what"]["season"]["id"] == plan.season.pk
        and change.facts["after"]["kind"] == events.presence["away"].kind
    }


def leavers(row: BracketRow, plan: SeatingPlan) -> list[str]:
    """The players who have matches to come, and are not checked in.

    Only tonight's weekly is made from the check-in. In any other bracket, such as a playoff,
    someone who never checked in is not missing.
    """
    if not plan.sits_out:  # This league does not check in.
        return []
    absent = {
        player: name
        for entrant in row.tournament.entrants
        for _pk, player, name in row.members[entrant.id]
        if player
        and not (player in plan.sits_out or entrant.withdrawn or entrant in row.tournament.ranks)
    }
    is_tonights_weekly = row.bracket.counts_in_id and row.bracket.night == plan.date
    missed = absent.keys() if is_tonights_weekly else _checked_out(plan)
    return [name for player, name in absent.items() if player in missed]
