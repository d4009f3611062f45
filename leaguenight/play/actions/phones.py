"""Which phone is whose."""

from typing import NamedTuple

from django.conf import settings
from django.http.request import validate_host
from django.utils import timezone
from django.utils.translation import gettext as _

from brackets import events as bracket_events
from league.actions import nights, players
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.history import events as league_events
from league.models import Field, Player, Season, log, writing
from league.models.accounts import digest_of
from league.models.field import Entry
from league.rules import names
from league.web import network
from leaguenight.play import events
from leaguenight.play.actions import limits, roster
from leaguenight.play.models import Notice, PersonalLink, Phone, PhoneAccess, new_secret

OF_NAMES = (Notice.NAME_MOVED, Notice.NAME_RELEASED, Notice.NAME_DELETED)


class Visit(NamedTuple):
    """A phone that may act tonight, as this player."""

    phone: Phone
    player: Player
    access: PhoneAccess


def visit_of(phone: Phone | None) -> Visit | None:
    if phone and phone.player and phone.access:
        return Visit(phone, phone.player, phone.access)
    return None


def require_still_in(visit: Visit) -> Visit:
    """The visit as it is now. Call under the write lock, before whatever a phone asks for."""
    now = visit_of(Phone.objects.filter(pk=visit.phone.pk).first())
    if not now or (now.player, now.access) != (visit.player, visit.access):
        raise Refused(_("This phone is no longer in tonight's game. Scan the code again."))
    return now


def access_with(code: str) -> PhoneAccess:
    if not (access := PhoneAccess.with_code(code)):
        raise Refused(_("That code is not tonight's. Scan the one that is shown now."))
    return access


def let_in(code: str, secret: str, address: str = "") -> Phone:
    """`secret` is the browser's own, whether it has been here before or not."""
    with writing():
        access = access_with(code)
        phone = Phone.with_secret(secret) or Phone(digest=digest_of(secret))
        if phone.let_into != access:
            if not phone.player:  # So that a flood of strangers never shuts a regular out.
                limits.spend(limits.NEW_PHONES, access)
            phone.let_into, phone.claims, phone.has_checked_in = access, None, False
            phone.address = address
            if phone.notice not in OF_NAMES:  # Those are read where a name is chosen.
                phone.notice = ""
            phone.save()
        return phone


def _access_of(phone: Phone) -> PhoneAccess:
    if not phone.access:
        raise Refused(_("That code is not tonight's. Scan the one that is shown now."))
    return phone.access


def require_listed(player: Player) -> None:
    if player.merged_into_id or player.is_anonymous:
        raise Refused(_("That name is no longer on the list. Choose again."))


def _is_cut_off(holder: Phone, taker: Phone) -> bool:
    """Whether its cookie is for an address that the server no longer has, as after a new Wi-Fi.

    A phone can claim to have come by any address, so the taker's word alone is not enough.
    """
    if holder.access or not holder.address or holder.address == taker.address:
        return False
    return not validate_host(holder.address, [*settings.HOST_NAMES, *network.addresses()])


def take_name(phone: Phone, player: Player, *, must_ask: bool = False) -> bool:
    """False if another phone holds it. This one then waits for the organizer's yes."""
    with writing():
        phone, player = as_stored(phone), as_stored(player)
        access = _access_of(phone)
        require_listed(player)
        if player == phone.player:
            return True
        is_free = not must_ask and all(_is_cut_off(held, phone) for held in player.phones.all())
        if is_free or player != phone.claims:
            limits.spend(limits.NAMES if is_free else limits.CLAIMS, access, phone)
            if is_free:
                _take_from_phones(player, Notice.NAME_MOVED)
            phone.player, phone.claims = (player, None) if is_free else (None, player)
            phone.has_checked_in, phone.notice = False, ""
            phone.save()
            event = events.NAME_TAKEN if is_free else events.NAME_CLAIMED
            log(events.A_PHONE, event(player=player.mention()), player)
        return is_free


def become_guests(access: PhoneAccess, player: Player) -> None:
    """A guest of their name in tonight's brackets is this player from now on."""
    for guest in roster.guests_called(access, player):
        before = guest.state()
        guest.player, guest.guest_name = player, ""
        guest.save()
        event = bracket_events.ENTRANT_RENAMED(bracket=guest.bracket.mention())
        log(events.A_PHONE, event, guest, before=before, after=guest.state())


def is_checked_in(visit: Visit) -> bool:
    if not (season := visit.access.season):
        return roster.is_shown(visit.access, visit.player)
    return season.check_ins.filter(night=visit.access.night, player=visit.player).exists()


def arrive(visit: Visit) -> None:
    """Checks a phone's player in. One who is sitting out goes on doing so."""
    with writing():
        visit = require_still_in(visit)
        become_guests(visit.access, visit.player)
        if (season := visit.access.season) and not is_checked_in(visit):
            membership = season.members.filter(player=visit.player)
            was_a_member = membership.exists()
            nights.check_in(season, visit.player, "here", by=events.A_PHONE)
            if not was_a_member:
                visit.phone.added_member = membership.get()
            visit.phone.has_checked_in = True
            visit.phone.save()


def join_as(phone: Phone, player: Player, *, must_ask: bool = False) -> bool:
    """Takes the name and checks in. False if it waits for the organizer's yes."""
    with writing():
        if is_taken := take_name(phone, player, must_ask=must_ask):
            arrive(Visit(phone, player, _access_of(phone)))
        return is_taken


def join_by_name(phone: Phone, name: str, *, is_on_the_list: bool = False) -> bool:
    """A name that this night may not show is never answered with how the league has it."""
    with writing():
        phone, name = as_stored(phone), names.checked(name)
        access = _access_of(phone)
        is_new = not Player.objects.filter(key=names.key(name)).exists()
        if is_new:
            limits.spend(limits.NEW_NAMES, access, phone)
        [player] = players.find_or_add([name], by=events.A_PHONE)
        if is_new:
            phone.added_player = player
            phone.save()
        if player.is_anonymous:
            raise Refused(_("That name cannot be used. Add an initial or a nickname."))
        would_tell = player.name != name and not (is_on_the_list or roster.is_shown(access, player))
        return join_as(phone, player, must_ask=would_tell)


def _take_back_arrival(phone: Phone, player: Player, access: PhoneAccess, season: Season) -> None:
    seats = player.results.filter(table__season=season)
    is_in_a_field = Entry.objects.filter(player=player, field__in=Field.running()).exists()
    if is_in_a_field or seats.filter(table__night=access.night).exists():
        return
    if phone.has_checked_in or phone.added_player == player:
        nights.check_in(season, player, "away", by=events.A_PHONE)
    has_come = seats.exists() or season.check_ins.filter(player=player).exists()
    if phone.added_member_id and not has_come:
        season.members.filter(pk=phone.added_member_id, player=player).delete()


def give_up(phone: Phone) -> None:
    """For "not me". What this phone added under that name goes, unless it has been built on."""
    with writing():
        phone = as_stored(phone)
        player, access = phone.player, phone.access
        was_added = player and phone.added_player == player
        if player and access and access.season:
            _take_back_arrival(phone, player, access, access.season)
        phone.player = phone.claims = phone.added_player = phone.added_member = None
        phone.has_checked_in, phone.notice = False, ""
        phone.save()
        if not player:
            return
        log(events.A_PHONE, events.NAME_GIVEN_UP(player=player.mention()), player)
        if was_added:
            players.delete_unused(added := Player.objects.filter(pk=player.pk))
            if not added.exists():
                log(events.A_PHONE, league_events.PLAYER_DELETED(), player, before=player.state())


def _take_from_phones(player: Player, notice: Notice) -> None:
    """Without its night, a phone cannot simply take the name again."""
    for holder in player.phones.all():
        holder.player = holder.let_into = holder.added_player = holder.added_member = None
        holder.notice, holder.told_at = notice, timezone.now()
        holder.save()


def take_from_holders(player: Player, notice: Notice) -> None:
    player.personal_links.all().delete()
    _take_from_phones(player, notice)


def answer_claim(phone: Phone, player: Player, is_granted: bool, *, by: str) -> None:
    with writing():
        phone = as_stored(phone)
        if phone.claims != player or not (access := phone.access):
            raise Refused(_("That phone no longer asks to be %(player)s.") % {"player": player})
        if is_granted:
            take_from_holders(player, Notice.NAME_MOVED)
            phone.player = player
        phone.claims = None
        phone.save()
        if is_granted:
            arrive(Visit(phone, player, access))
        event = events.CLAIM_GRANTED if is_granted else events.CLAIM_REFUSED
        log(by, event(player=player.mention()), player)


def release(player: Player, *, by: str) -> None:
    with writing():
        if player.phones.exists() or player.personal_links.exists():
            take_from_holders(player, Notice.NAME_RELEASED)
            log(by, events.NAME_RELEASED(player=player.mention()), player)


def forget(player: Player) -> None:
    with writing():
        take_from_holders(player, Notice.NAME_DELETED)
        player.claims.update(claims=None)


def make_link(access: PhoneAccess, player: Player, *, by: str) -> str:
    """For someone who cannot scan the code. Gives its secret, which is stored nowhere."""
    with writing():
        access, player = as_stored(access), as_stored(player)
        if not access.is_live:
            raise Refused(_("This night has ended. Open it again to send a link."))
        require_listed(player)
        player.personal_links.all().delete()
        secret = new_secret()
        PersonalLink.objects.create(digest=digest_of(secret), access=access, player=player)
        log(by, events.LINK_MADE(player=player.mention()), player)
        return secret


def working_link(link_secret: str) -> PersonalLink:
    link: PersonalLink | None = PersonalLink.objects.filter(digest=digest_of(link_secret)).first()
    if not (link and link.access.is_live):
        raise Refused(_("This link has been used, or has ended. Ask the organizer for another."))
    return link


def use_link(link_secret: str, phone_secret: str, address: str = "") -> Phone:
    """The organizer has said whose name it is, so any other phone loses it."""
    with writing():
        link = working_link(link_secret)
        take_from_holders(link.player, Notice.NAME_MOVED)
        phone: Phone = Phone.objects.get_or_create(digest=digest_of(phone_secret))[0]
        phone.let_into, phone.player = link.access, link.player
        phone.claims, phone.has_checked_in = None, False
        phone.address, phone.notice = address, ""
        phone.save()
        become_guests(link.access, link.player)
        log(events.A_PHONE, events.LINK_USED(player=link.player.mention()), link.player)
        return phone
