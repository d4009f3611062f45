"""What a player decides for themselves: sitting out, leaving, and starting a table.

In the made-up league, a visitor can try being one.
"""

from collections.abc import Collection

from django.utils.translation import gettext as _

from brackets.actions.results import set_withdrawn
from brackets.models import Bracket
from league.actions import nights
from league.errors import Refused
from league.models import Player, Season, Table, log, writing
from league.rules import names, seating
from league.tonight import plan_of, presence
from leaguenight.play import events
from leaguenight.play.actions import codes, phones
from leaguenight.play.actions.phones import Visit, require_still_in
from leaguenight.play.models import Notice, Phone


def _season_of(visit: Visit) -> Season:
    season: Season | None = require_still_in(visit).access.season
    if not season:
        raise Refused(_("Tonight is a bracket, so it has no tables and no check-in."))
    return season


def set_presence(visit: Visit, wanted: str, shown: str) -> None:
    """`shown` is the presence that their page had."""
    with writing():
        season = _season_of(visit)
        now = presence(season, visit.player.pk)
        if now == wanted:
            return
        if shown != now:
            raise Refused(_("Nothing was changed: your check-in had changed already. Look again."))
        nights.check_in(season, visit.player, wanted, by=events.A_PHONE)


def withdraw(visit: Visit, bracket_id: int) -> None:
    """Forfeits their matches to come. Only the organizer can reinstate them."""
    with writing():
        bracket = require_still_in(visit).access.brackets().filter(pk=bracket_id).first()
        own = bracket and bracket.entrants.filter(player=visit.player).first()
        if not bracket or not own:
            raise Refused(_("You are not in that bracket."))
        entrant = own.side
        if entrant.withdrawn:
            return
        if any(ranked.id == entrant.pk for ranked in bracket.tournament().ranks):
            raise Refused(_("You have no matches left in that bracket, so you are free to go."))
        set_withdrawn(bracket, entrant.pk, True, by=events.A_PHONE)


def seat_together(season: Season, players: list[int]) -> Table:
    """One more open table, whatever round the others are in. Call under the write lock.

    In a season of sides, the first few are one side. Of the rest, fixed partners stay together.
    """
    plan = plan_of(season)
    if not set(players) <= set(plan.free):
        raise Refused(_("One of these players is no longer free. Look at the names again."))
    size = season.side_size
    fixed, loose = seating.fixed_and_loose(players[size:], plan.partners)
    others = [loose[first : first + size] for first in range(0, len(loose), size)]
    seated = [seating.round_the_table([players[:size], *fixed, *others])]
    for side in seating.fixed_and_loose(plan.free, plan.partners)[0]:
        if not len(players) % size and not seating.keeps_together(seated, size, [side]):
            message = _("%(names)s have checked in together, so they play as one side.")
            raise Refused(message % {"names": names.listed(plan.by_name(side))})
    table: Table = nights.seat(plan, seated, by=events.A_PHONE).get()
    return table


def _start(season: Season, players: list[int], starter: Player) -> Table:
    table = seat_together(season, players)
    log(events.A_PHONE, events.TABLE_STARTED(player=starter.mention()), table, after=table.state())
    return table


def start_table(visit: Visit, others: Collection[int], partners: Collection[int] = ()) -> Table:
    with writing():
        season = _season_of(visit)
        if not season.players_start_tables:
            raise Refused(_("In this season, the organizer seats the tables."))
        if len(set(partners)) != season.side_size - 1 or set(partners) & set(others):
            message = _("A side has %(size)s players, with you. Nobody can be on two sides.")
            raise Refused(message % {"size": season.side_size})
        players = dict.fromkeys([visit.player.pk, *partners, *others])
        return _start(season, list(players), visit.player)


def season_to_try() -> Season | None:
    """None once there is a real season or bracket, whose players' names a stranger could take."""
    if any(model.objects.filter(is_demo=False).exists() for model in (Season, Bracket)):
        return None
    season: Season | None = Season.objects.filter(
        slug="demo", is_public=True, is_closed=False
    ).first()
    return season


def _someone_to_be(made_up: list[Player]) -> Player:
    """When every name is held, the first visitor gives theirs up."""
    held = list(Phone.objects.filter(player__in=made_up).order_by("id"))
    taken = {phone.player_id for phone in held}
    if free := [player for player in made_up if player.pk not in taken]:
        return free[0]
    player: Player = held[0].player
    phones.take_from_holders(player, Notice.NAME_MOVED)
    return player


def _seat(season: Season, player: Player, made_up: list[Player]) -> None:
    busy = {pk for table in plan_of(season).in_play for pk in table.players}
    others = [other for other in reversed(made_up) if other != player and other.pk not in busy]
    seated = [player, *others[: max(season.min_seats, 4) - 1]]
    if player.pk not in busy and season.rules.allows(len(seated)):
        for each in seated:
            nights.check_in(season, each, "here", by=events.A_PHONE)
        _start(season, [each.pk for each in seated], player)


def try_it(secret: str) -> Player:
    """Lets this browser in as a made-up player, and seats them. It is never shown the code."""
    with writing():
        season = season_to_try()
        made_up = list(Player.offered().filter(is_demo=True, standings__season=season))
        if not season or not made_up:
            raise Refused(_("This league is in real use now, so there is no demo to play in."))
        phone = phones.let_in(codes.open_night(season, by=events.A_PHONE).code, secret)
        player: Player = phone.player or _someone_to_be(made_up)
        phones.take_name(phone, player)
        nights.check_in(season, player, "here", by=events.A_PHONE)
        _seat(season, player, made_up)
        return player
