"""Opening a night to phones, and ending their access."""

from django.utils import timezone
from django.utils.translation import gettext as _

from brackets.models import Bracket
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.models import Season, log, writing
from league.models.moments import this_night
from leaguenight.play import events
from leaguenight.play.actions import reports
from leaguenight.play.models import Notice, OpenNight, PersonalLink, Phone, Tally, new_secret


def _clear_earlier_nights() -> None:
    reports.clear_outdated()
    Tally.objects.filter(night__night__lt=this_night()).delete()
    PersonalLink.objects.filter(night__night__lt=this_night()).delete()
    Phone.objects.filter(player=None).exclude(let_into__night=this_night()).delete()


def open_night(host: Season | Bracket, *, by: str) -> OpenNight:
    """One that is open already keeps its code. One that was ended gets another."""
    with writing():
        host = as_stored(host)
        if isinstance(host, Season):
            host.require_open()
        night: OpenNight
        night, is_new = host.open_nights.get_or_create(night=this_night())
        if is_new or night.is_ended:
            night.is_ended, night.salt, night.screen_salt = False, new_secret(), new_secret()
            night.save()
            _clear_earlier_nights()
            log(by, events.NIGHT_OPENED(host=host.mention()), night)
        return night


def _shut_out(night: OpenNight, notice: Notice) -> None:
    """Its phones keep their names, and need a code again."""
    night.salt = new_secret()
    night.save()
    night.phones.update(let_into=None, claims=None, notice=notice, told_at=timezone.now())
    night.links.all().delete()
    night.tallies.all().delete()


def replace_code(night: OpenNight, *, by: str, screen_too: bool = False) -> None:
    with writing():
        night = as_stored(night)
        if not night.is_live:
            raise Refused(_("This night has ended. Open it again for a new code."))
        if screen_too:
            night.screen_salt = new_secret()
        _shut_out(night, Notice.CODE_REPLACED)
        event = events.SCREEN_REPLACED if screen_too else events.CODE_REPLACED
        log(by, event(host=night.host.mention()), night)


def end_night(night: OpenNight, *, by: str) -> None:
    with writing():
        night = as_stored(night)
        if not night.is_ended:
            night.is_ended = True
            _shut_out(night, Notice.NIGHT_ENDED)
            log(by, events.NIGHT_ENDED(host=night.host.mention()), night)
