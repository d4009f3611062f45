"""Who goes on from an opening stage, and with which seeds."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from brackets.engine.play import Entrant
from brackets.engine.standings import Line
from brackets.engine.structure import Format, build
from league import names
from league.errors import Refused
from league.translation import gettext as _
from league.translation import ngettext


class Cut(NamedTuple):
    """One pool's: those who are through, and those who are level for the places left."""

    through: list[Line]
    level: list[Line]
    places_left: int = 0


def cut(lines: Sequence[Line], advance: int) -> Cut:
    """Someone who has withdrawn leaves their place to the next."""
    still_in = [line for line in lines if not line.entrant.withdrawn]
    if len(still_in) <= advance or still_in[advance - 1].rank != still_in[advance].rank:
        return Cut(still_in[:advance], [])
    shared = still_in[advance].rank
    through = [line for line in still_in if line.rank < shared]
    return Cut(through, [line for line in still_in if line.rank == shared], advance - len(through))


class LevelAtTheCut(Refused):
    def __init__(self, cut: Cut) -> None:
        message = ngettext(
            "%(names)s are level after every tiebreak, for the last place. Choose who goes on.",
            "%(names)s are level after every tiebreak, for the last %(places)s places. "
            "Choose who goes on.",
            cut.places_left,
        )
        level = names.listed((line.entrant.name for line in cut.level), most=32)
        super().__init__(message % {"names": level, "places": cut.places_left}, "--choose NAME")


class Qualifier(NamedTuple):
    line: Line
    pool: int


def _by_finishing_place(cuts: Sequence[Cut], chosen: Collection[int]) -> list[list[Qualifier]]:
    places: list[list[Qualifier]] = []
    for pool, pools_cut in enumerate(cuts):
        picked = [line for line in pools_cut.level if line.entrant.id in chosen]
        if len(picked) != pools_cut.places_left:
            raise LevelAtTheCut(pools_cut)
        for place, line in enumerate(pools_cut.through + picked):
            if place == len(places):
                places.append([])
            places[place].append(Qualifier(line, pool))
    for peers in places:
        peers.sort(key=lambda peer: (-peer.line.points_a_match, peer.line.entrant.seed))
    return places


def _first_opponents(entrants: int) -> dict[int, int]:
    """Both ways, by index among the seeds, for the matches that two entrants begin with."""
    opponents: dict[int, int] = {}
    for match in build(entrants, Format(single=True)):
        one, other = (slot.seed for slot in match.slots)
        if one and other:
            opponents |= {one - 1: other - 1, other - 1: one - 1}
    return opponents


def _keep_apart(seeded: list[Qualifier], peers: range, opponents: dict[int, int]) -> None:
    """Exchanges those of one finishing place, who are all from different pools."""
    barred = {
        seat: seeded[opponents[seat]].pool
        for seat in peers
        if seat in opponents and opponents[seat] not in peers
    }
    for seat, pool in barred.items():
        free = [other for other in peers if barred.get(other) != pool]
        if seeded[seat].pool == pool and free:
            nearest = min(free, key=lambda other: abs(other - seat))
            seeded[seat], seeded[nearest] = seeded[nearest], seeded[seat]


def seeds(cuts: Sequence[Cut], chosen: Collection[int] = ()) -> list[Entrant]:
    """Best first. `chosen` are the ids that settle a tie at a cut."""
    places = _by_finishing_place(cuts, chosen)
    seeded = [qualifier for peers in places for qualifier in peers]
    if len(seeded) < 2:
        raise Refused(_("Fewer than 2 entrants are left to go on."))
    opponents, end = _first_opponents(len(seeded)), len(seeded)
    for peers in reversed(places):  # So the better seeds move only where the worse cannot.
        _keep_apart(seeded, range(end - len(peers), end), opponents)
        end -= len(peers)
    return [qualifier.line.entrant for qualifier in seeded]
