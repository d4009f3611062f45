"""A personal link, for someone who cannot scan tonight's code."""

from django.utils.translation import gettext as _

from league.actions.conflicts import as_stored
from league.errors import Refused
from league.models import Player, log, writing
from leaguenight.play import events
from leaguenight.play.actions import phones
from leaguenight.play.models import Notice, OpenNight, PersonalLink, Phone, digest_of, new_secret


def make(night: OpenNight, player: Player, *, by: str) -> str:
    """Gives its secret, which is stored nowhere. The player's earlier link stops working."""
    with writing():
        night, player = as_stored(night), as_stored(player)
        if not night.is_live:
            raise Refused(_("This night has ended. Open it again to send a link."))
        phones.require_listed(player)
        player.personal_links.all().delete()
        secret = new_secret()
        PersonalLink.objects.create(digest=digest_of(secret), night=night, player=player)
        log(by, events.LINK_MADE(player=player.mention()), player)
        return secret


def working(link_secret: str) -> PersonalLink:
    link: PersonalLink | None = PersonalLink.objects.filter(digest=digest_of(link_secret)).first()
    if not (link and link.night.is_live):
        raise Refused(_("This link has been used, or has ended. Ask the organizer for another."))
    return link


def use(link_secret: str, phone_secret: str, address: str = "") -> Phone:
    """The organizer has said whose name it is, so any other phone loses it."""
    with writing():
        link = working(link_secret)
        phones.take_from_holders(link.player, Notice.NAME_MOVED)
        phone: Phone = Phone.objects.get_or_create(digest=digest_of(phone_secret))[0]
        phone.let_into, phone.player = link.night, link.player
        phone.claims, phone.has_checked_in = None, False
        phone.address, phone.notice = address, ""
        phone.save()
        phones.become_guests(link.night, link.player)
        log(events.A_PHONE, events.LINK_USED(player=link.player.mention()), link.player)
        return phone
