"""The names that a night's phones may see: its own, and those that are public anyway."""

from functools import partial

from django.db.models import Q, QuerySet

from brackets.models import Entrant
from league.models import Member, Player, Standing
from league.rules import names
from league.web.picking import LISTED_WHOLE, MOST_SHOWN, Picker, likeliest
from leaguenight.play.models import Phone, PhoneAccess


def _entrants(access: PhoneAccess) -> QuerySet[Entrant]:
    """A bracket that has given its result to a season has no guests left to be."""
    return Entrant.objects.filter(bracket__in=access.brackets().filter(table=None))


def players(access: PhoneAccess) -> QuerySet[Player]:
    if not (season := access.season):
        return Player.offered().filter(pk__in=_entrants(access).values("player"))
    public = {"season__is_public": True, "season__is_demo": season.is_demo}
    return Player.offered().filter(
        season.players_filter()
        | Q(pk__in=_entrants(access).values("player"))
        | Q(pk__in=Member.objects.filter(**public).values("player"))
        | Q(pk__in=Standing.objects.filter(**public).values("player"))
    )


def is_shown(access: PhoneAccess, player: Player) -> bool:
    return players(access).filter(pk=player.pk).exists()


def _on_phones(access: PhoneAccess) -> QuerySet[Phone]:
    return Phone.objects.filter(let_into=access, player__isnull=False)


def _at_hand(access: PhoneAccess, most: int) -> list[int]:
    """Past the likeliest, only those who have come and have no phone in the night yet."""
    if not access.season:
        return []
    found = likeliest(access.season, most)
    on_phones = set(_on_phones(access).values_list("player", flat=True))
    return [*found[:most], *(player for player in found[most:] if player not in on_phones)]


def picker(access: PhoneAccess, search: str = "") -> Picker:
    return Picker(players(access), search, likeliest=partial(_at_hand, access))


def guests(access: PhoneAccess) -> QuerySet[Entrant]:
    return _entrants(access).filter(player=None).order_by("guest_name")


def guests_to_offer(access: PhoneAccess, search: str = "") -> tuple[list[Entrant], bool]:
    """With whether there are more, which a search finds."""
    found = list(guests(access))
    if len(found) <= LISTED_WHOLE:
        return found, False
    wanted = names.bare(search[: names.MAX_LENGTH])
    matching = [guest for guest in found if wanted in names.bare(guest.guest_name)]
    return sorted(matching, key=lambda guest: len(guest.guest_name))[:MOST_SHOWN], True


def guests_called(access: PhoneAccess, player: Player) -> list[Entrant]:
    """Under this player's name or one that was merged into it, where they are not entered yet."""
    free = guests(access).exclude(bracket__entrants__player=player)
    keys = {player.key, *player.aliases.values_list("key", flat=True)}
    matching = [pk for pk, name in free.values_list("id", "guest_name") if names.key(name) in keys]
    return list({guest.bracket_id: guest for guest in free.filter(pk__in=matching)}.values())


def lookalikes(access: PhoneAccess, name: str) -> list[Player]:
    """Those on the list whom a typed name may be."""
    if same := players(access).filter(key=names.key(name)).first():
        return [same]
    listed = [player.name for player in picker(access).players]
    on_phones = _on_phones(access).values_list("player__name", flat=True)
    alike = names.Lookalikes(dict.fromkeys([*listed, *on_phones])).of(name)
    found = players(access).filter(name__in=alike)
    return sorted(found, key=lambda player: alike.index(player.name))
