"""Which phone is whose."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from league.actions.conflicts import as_stored
from league.errors import Refused
from league.models import Player, log, writing
from leaguenight.play import events
from leaguenight.play.models import OpenNight, Phone, digest_of


class Visit(NamedTuple):
    """A phone that may act tonight, as this player."""

    phone: Phone
    player: Player
    night: OpenNight


def visit_of(phone: Phone | None) -> Visit | None:
    if phone and phone.player and phone.tonight:
        return Visit(phone, phone.player, phone.tonight)
    return None


def require_still_in(visit: Visit) -> Visit:
    """The visit as it is now. Call under the write lock, before whatever a phone asks for."""
    now = visit_of(Phone.objects.filter(pk=visit.phone.pk).first())
    if not now or (now.player, now.night) != (visit.player, visit.night):
        raise Refused(_("This phone is no longer in tonight's game. Scan the code again."))
    return now


def let_in(code: str, secret: str) -> Phone:
    """`secret` is the browser's own, whether it has been here before or not."""
    with writing():
        if not (night := OpenNight.with_code(code)):
            raise Refused(_("That code is not tonight's. Scan the one that is shown now."))
        phone: Phone = Phone.objects.get_or_create(digest=digest_of(secret))[0]
        if phone.let_into != night:
            phone.let_into, phone.claims = night, None
            phone.save()
        return phone


def take_name(phone: Phone, player: Player) -> bool:
    """False if another phone holds it. This one then waits for the organizer's yes."""
    with writing():
        phone, player = as_stored(phone), as_stored(player)
        if not phone.tonight:
            raise Refused(_("That code is not tonight's. Scan the one that is shown now."))
        if player.merged_into_id or player.is_anonymous:
            raise Refused(_("That name is no longer on the list. Choose again."))
        if player == phone.player:
            return True
        is_free = not player.phones.exists()
        phone.player, phone.claims = (player, None) if is_free else (None, player)
        phone.save()
        event = events.NAME_TAKEN if is_free else events.NAME_CLAIMED
        log(events.A_PHONE, event(player=player.mention()), player)
        return is_free


def _take_from_holders(player: Player) -> None:
    """Without its night, a phone cannot simply take the name again."""
    for holder in player.phones.all():
        holder.player = holder.let_into = None
        holder.save()


def answer_claim(phone: Phone, player: Player, is_granted: bool, *, by: str) -> None:
    with writing():
        phone = as_stored(phone)
        if phone.claims != player:
            raise Refused(_("That phone no longer asks to be %(player)s.") % {"player": player})
        if is_granted:
            _take_from_holders(player)
            phone.player = player
        phone.claims = None
        phone.save()
        event = events.CLAIM_GRANTED if is_granted else events.CLAIM_REFUSED
        log(by, event(player=player.mention()), player)


def release(player: Player, *, by: str) -> None:
    with writing():
        if player.phones.exists():
            _take_from_holders(player)
            log(by, events.NAME_RELEASED(player=player.mention()), player)


def forget(player: Player) -> None:
    with writing():
        player.phones.all().delete()
        player.claims.update(claims=None)
