"""What a player decides for themselves: sitting out, leaving, and starting a table."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from brackets.actions.results import set_withdrawn
from league.actions import nights
from league.errors import Refused
from league.models import Player, Season, Table, log, writing
from league.tonight import Night
from leaguenight.play import events
from leaguenight.play.actions.phones import Visit, require_still_in

PRESENCES = ("here", "sitting out", "away")


def presence(season: Season, player: Player) -> str:
    check_in = Night(season).check_ins.filter(player=player)
    sits_out = check_in.values_list("sits_out", flat=True).first()
    return {None: "away", False: "here", True: "sitting out"}[sits_out]


def _season_of(visit: Visit) -> Season:
    season: Season | None = require_still_in(visit).night.season
    if not season:
        raise Refused(_("Tonight is a bracket, so it has no tables and no check-in."))
    return season


def set_presence(visit: Visit, wanted: str, shown: str) -> None:
    """`shown` is the presence that their page had."""
    with writing():
        season = _season_of(visit)
        now = presence(season, visit.player)
        if now == wanted:
            return
        if shown != now:
            raise Refused(_("Nothing was changed: your check-in had changed already. Look again."))
        nights.check_in(season, visit.player, wanted, by=events.A_PHONE)


def withdraw(visit: Visit, bracket_id: int) -> None:
    """Forfeits their matches to come. Only the organizer can reinstate them."""
    with writing():
        bracket = require_still_in(visit).night.brackets().filter(pk=bracket_id).first()
        entrant = bracket and bracket.entrants.filter(player=visit.player).first()
        if not bracket or not entrant:
            raise Refused(_("You are not in that bracket."))
        if entrant.withdrawn:
            return
        if any(ranked.id == entrant.pk for ranked in bracket.draw().ranks):
            raise Refused(_("You have no matches left in that bracket, so you are free to go."))
        set_withdrawn(bracket, entrant.pk, True, by=events.A_PHONE)


def seat_together(season: Season, players: list[int]) -> Table:
    """One more open table, whatever round the others are in. Call under the write lock."""
    night = Night(season)
    if problem := season.seats_problem(len(players)):
        raise Refused(problem)
    if not set(players) <= set(night.free):
        raise Refused(_("One of these players is no longer free. Look at the names again."))
    table = nights.open_table(season, night.next_round(), next(night.free_labels()))
    for player in players:
        table.results.create(player_id=player)
    return table


def require_may_start(season: Season) -> None:
    if not season.players_start_tables:
        raise Refused(_("In this season, the organizer seats the tables."))


def start_table(visit: Visit, others: Collection[int]) -> Table:
    with writing():
        season = _season_of(visit)
        require_may_start(season)
        table = seat_together(season, list(dict.fromkeys([visit.player.pk, *others])))
        event = events.TABLE_STARTED(player=visit.player.mention())
        log(events.A_PHONE, event, table, after=table.state())
        return table
