"""Who goes on from an opening stage, and with which seeds."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from brackets.engine.play import Entrant
from brackets.engine.standings import Standing
from brackets.engine.structure import Format, build, seed_order
from league.errors import Refused
from league.rules import names


class Cut(NamedTuple):
    """One pool's: those who are through, and those who are level for the places left."""

    through: list[Standing]
    level: list[Standing]
    places_left: int = 0


def cut(lines: Sequence[Standing], advance: int) -> Cut:
    """Someone who has withdrawn leaves their place to the next."""
    still_in = [line for line in lines if not line.entrant.withdrawn]
    if len(still_in) <= advance or still_in[advance - 1].rank != still_in[advance].rank:
        return Cut(still_in[:advance], [])
    shared = still_in[advance].rank
    through = [line for line in still_in if line.rank < shared]
    return Cut(through, [line for line in still_in if line.rank == shared], advance - len(through))


def _level_at_the_cut(cut: Cut) -> Refused:
    message = ngettext(
        "%(names)s are level after every tiebreak, for the last place. Choose who goes on.",
        "%(names)s are level after every tiebreak, for the last %(places)s places. "
        "Choose who goes on.",
        cut.places_left,
    )
    level = names.listed((line.entrant.name for line in cut.level), most=32)
    return Refused(message % {"names": level, "places": cut.places_left}, "--choose NAME")


class Qualifier(NamedTuple):
    line: Standing
    pool: int


def _by_finishing_place(cuts: Sequence[Cut], chosen: Collection[int]) -> list[list[Qualifier]]:
    places: list[list[Qualifier]] = []
    for pool, pools_cut in enumerate(cuts):
        picked = [line for line in pools_cut.level if line.entrant.id in chosen]
        if len(picked) != pools_cut.places_left:
            raise _level_at_the_cut(pools_cut)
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


def _nearest_first(seat: int, peers: range) -> Iterator[int]:
    for distance in range(1, len(peers)):
        yield from (other for other in (seat + distance, seat - distance) if other in peers)


class _Seeding:
    """Keeps a pool's entrants apart. A seat is an index among the seeds."""

    def __init__(self, places: list[list[Qualifier]]) -> None:
        self.seeded = [qualifier for peers in places for qualifier in peers]
        ends = accumulate(map(len, places), initial=0)
        self.peers = [range(start, end) for start, end in pairwise(ends)]
        self.seats: dict[int, list[int]] = defaultdict(list)  # Each pool's, by finishing place.
        for seat, qualifier in enumerate(self.seeded):
            self.seats[qualifier.pool].append(seat)
        self.opponents = _first_opponents(len(self.seeded))
        self.rounds = (len(self.seeded) - 1).bit_length()
        self.slots = {seed - 1: slot for slot, seed in enumerate(seed_order(self.rounds))}

    def _costs(self, seats: list[int]) -> list[int]:
        """By finishing place, what is wrong with one pool having these seats."""
        worst = 4 * self.rounds  # A first match within the pool outweighs any early meetings.
        costs = [worst if self.opponents.get(seat) in seats else 0 for seat in seats]
        if len(seats) > 1:
            best_two_meet_in = (self.slots[seats[0]] ^ self.slots[seats[1]]).bit_length()
            for place in (0, 1):
                costs[place] += self.rounds - best_two_meet_in
        return costs

    def _exchanges(self, own: list[int]) -> Iterator[tuple[list[int], slice]]:
        """Another pool's seats and the places to exchange with it. Worse seeds are tried first."""
        costs = self._costs(own)
        for best in reversed(range(len(own))):
            for end in range(best + 1, len(own) + 1):
                if any(costs[best:end]):
                    for seat in _nearest_first(own[best], self.peers[best]):
                        other = self.seats[self.seeded[seat].pool]
                        yield other, slice(best, min(end, len(other)))

    def _exchange(self, own: list[int], other: list[int], places: slice) -> int:
        """Swaps the seats, and returns the cost that this saves. A second call undoes it."""
        before = sum(self._costs(own) + self._costs(other))
        for one, two in zip(own[places], other[places], strict=True):
            self.seeded[one], self.seeded[two] = self.seeded[two], self.seeded[one]
        own[places], other[places] = other[places], own[places]
        return before - sum(self._costs(own) + self._costs(other))

    def improve(self, own: list[int], in_two_steps: bool = False) -> bool:
        """Makes the first exchange that helps this pool, or that clears the way for one."""
        for other, places in self._exchanges(own):
            gain = self._exchange(own, other, places)
            if gain > 0 or (in_two_steps and not gain and any(map(self.improve, (own, other)))):
                return True
            self._exchange(own, other, places)
        return False


def seeds(cuts: Sequence[Cut], chosen: Collection[int] = ()) -> list[Entrant]:
    """Best first. `chosen` are the ids that go on from a tie at a cut."""
    places = _by_finishing_place(cuts, chosen)
    if sum(map(len, places)) < 2:
        raise Refused(_("Fewer than 2 entrants are left to go on."))
    seeding = _Seeding(places)
    pools = list(seeding.seats.values()) if len(cuts) > 1 else []
    for in_two_steps in (False, True):
        while sum(seeding.improve(pool, in_two_steps) for pool in pools):
            pass
    return [qualifier.line.entrant for qualifier in seeding.seeded]
