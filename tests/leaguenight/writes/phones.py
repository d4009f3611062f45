"""The writes of joining a night by phone."""

from leaguenight.play.actions import codes, phones
from leaguenight.play.models import new_secret
from tests.leaguenight.writes.club import BY, write


@write
def join_by_phone(club):
    for host in (club.season(), bracket := club.bracket()):
        night = codes.open_night(host, by=BY)
        yield
        phone = phones.let_in(night.code, new_secret())
        phones.join_by_name(phone, str(club.any(bracket.entrants.all())))
        yield
        phones.give_up(phone)
        yield
        codes.end_night(night, by=BY)
        yield
