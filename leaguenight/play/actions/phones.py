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
from league.models.field import Entry
from league.rules import names
from league.web import network
from leaguenight.play import events
from leaguenight.play.actions import limits, roster
from leaguenight.play.models import Notice, OpenNight, Phone, digest_of

OF_NAMES = (Notice.NAME_MOVED, Notice.NAME_RELEASED, Notice.NAME_DELETED)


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


def night_with(code: str) -> OpenNight:
    if not (night := OpenNight.with_code(code)):
        raise Refused(_("That code is not tonight's. Scan the one that is shown now."))
    return night


def let_in(code: str, secret: str, address: str = "") -> Phone:
    """`secret` is the browser's own, whether it has been here before or not."""
    with writing():
        night = night_with(code)
        phone = Phone.with_secret(secret) or Phone(digest=digest_of(secret))
        if phone.let_into != night:
            if not phone.player:  # So that a flood of strangers never shuts a regular out.
                limits.spend(limits.NEW_PHONES, night)
            phone.let_into, phone.claims, phone.has_checked_in = night, None, False
            phone.address = address
            if phone.notice not in OF_NAMES:  # Those are read where a name is chosen.
                phone.notice = ""
            phone.save()
        return phone


def _night_of(phone: Phone) -> OpenNight:
    if not phone.tonight:
        raise Refused(_("That code is not tonight's. Scan the one that is shown now."))
    return phone.tonight


def require_listed(player: Player) -> None:
    if player.merged_into_id or player.is_anonymous:
        raise Refused(_("That name is no longer on the list. Choose again."))


def _is_cut_off(holder: Phone, taker: Phone) -> bool:
    """Whether its cookie is for an address that the server no longer has, as after a new Wi-Fi.

    A phone can claim to have come by any address, so the taker's word alone is not enough.
    """
    if holder.tonight or not holder.address or holder.address == taker.address:
        return False
    return not validate_host(holder.address, [*settings.HOST_NAMES, *network.addresses()])


def take_name(phone: Phone, player: Player, *, must_ask: bool = False) -> bool:
    """False if another phone holds it. This one then waits for the organizer's yes."""
    with writing():
        phone, player = as_stored(phone), as_stored(player)
        night = _night_of(phone)
        require_listed(player)
        if player == phone.player:
            return True
        is_free = not must_ask and all(_is_cut_off(held, phone) for held in player.phones.all())
        if is_free or player != phone.claims:
            limits.spend(limits.NAMES if is_free else limits.CLAIMS, night, phone)
            if is_free:
                _take_from_phones(player, Notice.NAME_MOVED)
            phone.player, phone.claims = (player, None) if is_free else (None, player)
            phone.has_checked_in, phone.notice = False, ""
            phone.save()
            event = events.NAME_TAKEN if is_free else events.NAME_CLAIMED
            log(events.A_PHONE, event(player=player.mention()), player)
        return is_free


def become_guests(night: OpenNight, player: Player) -> None:
    """A guest of their name in tonight's brackets is this player from now on."""
    for guest in roster.guests_called(night, player):
        before = guest.state()
        guest.player, guest.guest_name = player, ""
        guest.save()
        event = bracket_events.ENTRANT_RENAMED(bracket=guest.bracket.mention())
        log(events.A_PHONE, event, guest, before=before, after=guest.state())


def is_checked_in(visit: Visit) -> bool:
    if not (season := visit.night.season):
        return roster.is_shown(visit.night, visit.player)
    return season.check_ins.filter(night=visit.night.night, player=visit.player).exists()


def arrive(visit: Visit) -> None:
    """Checks a phone's player in. One who is sitting out goes on doing so."""
    with writing():
        visit = require_still_in(visit)
        become_guests(visit.night, visit.player)
        if (season := visit.night.season) and not is_checked_in(visit):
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
            arrive(Visit(phone, player, _night_of(phone)))
        return is_taken


def join_by_name(phone: Phone, name: str, *, is_on_the_list: bool = False) -> bool:
    """A name that this night may not show is never answered with how the league has it."""
    with writing():
        phone, name = as_stored(phone), names.checked(name)
        night = _night_of(phone)
        is_new = not Player.objects.filter(key=names.key(name)).exists()
        if is_new:
            limits.spend(limits.NEW_NAMES, night, phone)
        [player] = players.find_or_add([name], by=events.A_PHONE)
        if is_new:
            phone.added_player = player
            phone.save()
        if player.is_anonymous:
            raise Refused(_("That name cannot be used. Add an initial or a nickname."))
        would_tell = player.name != name and not (is_on_the_list or roster.is_shown(night, player))
        return join_as(phone, player, must_ask=would_tell)


def _take_back_arrival(phone: Phone, player: Player, night: OpenNight, season: Season) -> None:
    seats = player.results.filter(table__season=season)
    is_in_a_field = Entry.objects.filter(player=player, field__in=Field.running()).exists()
    if is_in_a_field or seats.filter(table__night=night.night).exists():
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
        player, night = phone.player, phone.tonight
        was_added = player and phone.added_player == player
        if player and night and night.season:
            _take_back_arrival(phone, player, night, night.season)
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
        if phone.claims != player or not (night := phone.tonight):
            raise Refused(_("That phone no longer asks to be %(player)s.") % {"player": player})
        if is_granted:
            take_from_holders(player, Notice.NAME_MOVED)
            phone.player = player
        phone.claims = None
        phone.save()
        if is_granted:
            arrive(Visit(phone, player, night))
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
