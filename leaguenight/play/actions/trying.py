"""A visitor tries being a player, in the made-up league."""

from django.utils.translation import gettext as _

from brackets.models import Bracket
from league.actions import nights
from league.errors import Refused
from league.models import Player, Season, log, writing
from league.tonight import Night
from leaguenight.play import events
from leaguenight.play.actions import codes, phones, playing
from leaguenight.play.models import Notice, Phone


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
    busy = {seat.player_id for table in Night(season).in_play for seat in table.seats}
    others = [other for other in reversed(made_up) if other != player and other.pk not in busy]
    seated = [player, *others[: max(season.min_seats, 4) - 1]]
    if player.pk not in busy and season.rules.allows(len(seated)):
        for each in seated:
            nights.check_in(season, each, "here", by=events.A_PHONE)
        table = playing.seat_together(season, [each.pk for each in seated])
        event = events.TABLE_STARTED(player=player.mention())
        log(events.A_PHONE, event, table, after=table.state())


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
