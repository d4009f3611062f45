"""The names that a night's phones may see: its own, and those that are public anyway."""

from functools import partial

from django.db.models import Q, QuerySet

from brackets.models import Entrant
from league import tonight
from league.models import Member, Player, Standing
from league.rules import names
from league.web.picking import LISTED_WHOLE, MOST_SHOWN, Picker
from leaguenight.play.models import OpenNight


def _entrants(night: OpenNight) -> QuerySet[Entrant]:
    """A bracket that has given its result to a season has no guests left to be."""
    return Entrant.objects.filter(bracket__in=night.brackets().filter(table=None))


def players(night: OpenNight) -> QuerySet[Player]:
    if not (season := night.season):
        return Player.offered().filter(pk__in=_entrants(night).values("player"))
    public = {"season__is_public": True, "season__is_demo": season.is_demo}
    return Player.offered().filter(
        season.players_filter()
        | Q(pk__in=_entrants(night).values("player"))
        | Q(pk__in=Member.objects.filter(**public).values("player"))
        | Q(pk__in=Standing.objects.filter(**public).values("player"))
    )


def is_shown(night: OpenNight, player: Player) -> bool:
    return players(night).filter(pk=player.pk).exists()


def picker(night: OpenNight, search: str = "") -> Picker:
    if night.season:
        return Picker(players(night), search, likeliest=partial(tonight.likeliest, night.season))
    return Picker(players(night), search)


def guests(night: OpenNight) -> QuerySet[Entrant]:
    return _entrants(night).filter(player=None).order_by("guest_name")


def guests_to_offer(night: OpenNight, search: str = "") -> tuple[list[Entrant], bool]:
    """With whether there are more, which a search finds."""
    found = list(guests(night))
    if len(found) <= LISTED_WHOLE:
        return found, False
    wanted = names.bare(search[: names.MAX_LENGTH])
    matching = [guest for guest in found if wanted in names.bare(guest.guest_name)]
    return sorted(matching, key=lambda guest: len(guest.guest_name))[:MOST_SHOWN], True


def guests_called(night: OpenNight, player: Player) -> list[Entrant]:
    """Under this player's name or one that was merged into it, where they are not entered yet."""
    free = guests(night).exclude(bracket__entrants__player=player)
    keys = {player.key, *player.aliases.values_list("key", flat=True)}
    matching = [pk for pk, name in free.values_list("id", "guest_name") if names.key(name) in keys]
    return list({guest.bracket_id: guest for guest in free.filter(pk__in=matching)}.values())


def lookalikes(night: OpenNight, name: str) -> list[Player]:
    """Those on the list whom a typed name may be."""
    if same := players(night).filter(key=names.key(name)).first():
        return [same]
    listed = {player.name: player for player in picker(night).players}
    return [listed[alike] for alike in names.Lookalikes(listed).of(name)]
