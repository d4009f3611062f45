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
from leaguenight.play.models import Notice, PersonalLink, Phone, PhoneAccess, Tally, new_secret


def _clear_earlier_nights() -> None:
    reports.clear_outdated()
    Tally.objects.filter(access__night__lt=this_night()).delete()
    PersonalLink.objects.filter(access__night__lt=this_night()).delete()
    Phone.objects.filter(player=None).exclude(let_into__night=this_night()).delete()


def open_night(host: Season | Bracket, *, by: str) -> PhoneAccess:
    """One that is open already keeps its code. One that was ended gets another."""
    with writing():
        host = as_stored(host)
        if isinstance(host, Season):
            host.require_open()
        access: PhoneAccess
        access, is_new = host.phone_accesses.get_or_create(night=this_night())
        if is_new or access.is_ended:
            access.is_ended, access.salt, access.screen_salt = False, new_secret(), new_secret()
            access.save()
            _clear_earlier_nights()
            log(by, events.NIGHT_OPENED(host=host.mention()), access)
        return access


def _shut_out(access: PhoneAccess, notice: Notice) -> None:
    """Its phones keep their names, and need a code again."""
    access.salt = new_secret()
    access.save()
    access.phones.update(let_into=None, claims=None, notice=notice, told_at=timezone.now())
    access.links.all().delete()
    access.tallies.all().delete()


def replace_code(access: PhoneAccess, *, by: str, screen_too: bool = False) -> None:
    with writing():
        access = as_stored(access)
        if not access.is_live:
            raise Refused(_("This night has ended. Open it again for a new code."))
        if screen_too:
            access.screen_salt = new_secret()
        _shut_out(access, Notice.CODE_REPLACED)
        event = events.SCREEN_REPLACED if screen_too else events.CODE_REPLACED
        log(by, event(host=access.host.mention()), access)


def end_night(access: PhoneAccess, *, by: str) -> None:
    with writing():
        access = as_stored(access)
        if not access.is_ended:
            access.is_ended = True
            _shut_out(access, Notice.NIGHT_ENDED)
            log(by, events.NIGHT_ENDED(host=access.host.mention()), access)
