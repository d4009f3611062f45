"""Fixed partners, who check in together and are seated as one side."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Max
from django.utils.translation import gettext as _

from league.actions.conflicts import as_stored
from league.actions.nights import check_in
from league.errors import Refused
from league.history import events
from league.models import Player, Season, log, writing
from league.models.moments import this_night
from league.rules import names
from league.tonight import plan_of


def check_in_together(season: Season, players: Sequence[Player], *, by: str) -> None:
    """Fixed partners, who are seated as one side tonight."""
    with writing():
        season = as_stored(season)
        season.require_open()
        size = season.side_size
        if size == 1:
            raise Refused(_("%(season)s is not played in sides.") % {"season": season})
        if not len(set(players)) == len(players) == size:
            raise Refused(_("Choose %(size)s different players for a side.") % {"size": size})
        plan, ids = plan_of(season), {player.pk for player in players}
        for side in plan.sides:
            if ids != set(side) and ids.intersection(side):
                message = _("%(names)s have checked in together. Split them up first.")
                raise Refused(message % {"names": names.listed(plan.by_name(side))})
        for player in players:
            if player.pk not in plan.willing:
                check_in(season, player, "here", by=by)
        _set_side(season, players, together=True, by=by)


def last_sides(season: Season) -> list[list[Player]]:
    """The fixed partners of the last night that had any."""
    earlier = season.check_ins.filter(night__lt=this_night(), side__isnull=False)
    last = earlier.order_by("-night").values("night")[:1]
    sides = defaultdict(list)
    for row in earlier.filter(night=last).select_related("player"):
        sides[row.side].append(row.player)
    return [side for side in sides.values() if len(side) == season.side_size]


def pair_as_last_time(season: Season, *, by: str) -> int:
    """For those who are here, and have no fixed partner yet. Gives how many sides it made."""
    with writing():
        season.require_open()
        plan = plan_of(season)
        loose = set(plan.sits_out).difference(*plan.sides)
        sides = [side for side in last_sides(season) if all(one.pk in loose for one in side)]
        for side in sides:
            _set_side(season, side, together=True, by=by)
        return len(sides)


def split_up(season: Season, *players: int, by: str) -> None:
    """Frees the side that has all of these. A stale page so leaves a newer side alone."""
    with writing():
        as_stored(season).require_open()
        for side in plan_of(season).sides:
            if players and set(side).issuperset(players):
                _set_side(season, list(Player.objects.filter(pk__in=side)), together=False, by=by)


def _set_side(season: Season, players: Sequence[Player], *, together: bool, by: str) -> None:
    tonights = season.check_ins.filter(night=this_night())
    side = (tonights.aggregate(last=Max("side"))["last"] or 0) + 1 if together else None
    for row in tonights.filter(player__in=players):
        row.side = side
        row.save()
    said = events.fixed_partners(players=[player.mention() for player in players])
    event = events.CHECKED_IN(season=season.mention())
    log(by, event, before=None if together else said, after=said if together else None)
