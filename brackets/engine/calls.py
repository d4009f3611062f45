"""Which match is at which station. A call stays with its two players if matches are renumbered."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from brackets.engine.play import Pairing
from brackets.engine.structure import Match
from league.errors import Refused
from league.rules import names

MOST_STATIONS = 256
MOST_LETTERS = 30


class Station(NamedTuple):
    id: int
    name: str
    is_closed: bool = False

    @property
    def title(self) -> str:
        """A bare number could be mistaken for a match's number."""
        if self.name.isdecimal() or len(self.name) == 1:
            return _("Station %(name)s") % {"name": self.name}
        return self.name


class Call(NamedTuple):
    """An open match that is out of the queue: at a station or, with none, held back."""

    station: int | None
    number: int
    side: str  # So that a grand final's reset is a new call.
    first: int
    second: int
    at: datetime

    @classmethod
    def of(cls, pairing: Pairing, station: int | None, at: datetime) -> "Call":
        first, second = (player.id for player in pairing.players if player)
        return cls(station, pairing.number, pairing.match.side.value, first, second, at)

    @property
    def players(self) -> frozenset[int]:
        return frozenset((self.first, self.second))


def players_of(pairing: Pairing) -> frozenset[int]:
    return frozenset(player.id for player in pairing.players if player)


def busy(calls: Iterable[Call]) -> dict[int, int]:
    """The station of each entrant who is at one."""
    return {player: call.station for call in calls if call.station for player in call.players}


def still_open(calls: Sequence[Call], open_matches: Iterable[Pairing]) -> list[Call]:
    """The calls whose two players still have that match to play."""
    by_pair = {(call.side, call.players): call for call in calls}
    kept = []
    for pairing in open_matches if calls else ():
        if call := by_pair.pop((pairing.match.side.value, players_of(pairing)), None):
            kept.append(Call.of(pairing, call.station, call.at))
    return kept


def free(stations: Iterable[Station], calls: Iterable[Call]) -> list[Station]:
    taken = {call.station for call in calls}
    return [station for station in stations if not (station.is_closed or station.id in taken)]


def next_up(calls: Sequence[Call], open_matches: Iterable[Pairing]) -> Iterator[Pairing]:
    """In play order, the waiting matches that could all begin now."""
    out_of_queue = {call.number for call in calls}
    engaged = set(busy(calls))
    for pairing in open_matches:
        players = players_of(pairing)
        if pairing.number not in out_of_queue and engaged.isdisjoint(players):
            engaged |= players
            yield pairing


def fill_free_stations(
    stations: Sequence[Station],
    calls: Sequence[Call],
    open_matches: Iterable[Pairing],
    now: datetime,
    earlier: Iterable[Call] = (),
) -> list[Call]:
    """Each free station takes the next match. Two who play again keep their `earlier` station."""
    empty = [station.id for station in free(stations, calls)]
    sat_at = {call.players: call.station for call in earlier if call.station}
    made = []
    waiting = next_up(calls, open_matches)
    while empty and (pairing := next(waiting, None)):
        theirs = sat_at.get(players_of(pairing), 0)
        station = theirs if theirs in empty else empty[0]
        empty.remove(station)
        made.append(Call.of(pairing, station, now))
    return [*calls, *made]


def unblocked(matches: Iterable[Match], reported: Collection[int]) -> Iterator[int]:
    """The numbers of the matches that have no result, and whose feeders all have one."""
    for match in matches:
        if match.number not in reported and all(
            slot.source.number in reported for slot in match.slots if slot.source
        ):
            yield match.number


def without(calls: Iterable[Call], pairing: Pairing) -> list[Call]:
    return [call for call in calls if call.number != pairing.number]


def send_to_station(
    calls: Sequence[Call],
    pairing: Pairing,
    station: Station,
    now: datetime,
    instead_of: Collection[int] = (),
) -> list[Call]:
    """Calls a match to a station, or moves it there.

    `instead_of` are the players known to be there. Their match goes to where this one was.
    """
    if station.is_closed:
        raise Refused(_("%(station)s is closed.") % {"station": station.title})
    comes_from = next((call.station for call in calls if call.number == pairing.number), None)
    if comes_from == station.id:
        return list(calls)
    others = without(calls, pairing)
    there = next((call for call in others if call.station == station.id), None)
    if there:
        if there.players != set(instead_of):
            message = _("%(station)s is not free: match %(match)s has been called to it.")
            raise Refused(message % {"station": station.title, "match": there.number})
        others.remove(there)
        if comes_from:
            others.append(there._replace(station=comes_from, at=now))
    engaged = busy(others)
    for player in pairing.players:
        if player and player.id in engaged:
            raise Refused(_("%(name)s is playing another match.") % {"name": player.name})
    return [*others, Call.of(pairing, station.id, now)]


def read_names(text: str) -> list[str]:
    """A count, or names with commas or line breaks between them."""
    parts = [names.tidy(part) for line in text.splitlines() for part in line.split(",")]
    found = [part for part in parts if not names.is_blank(part)]
    if any(len(name) > MOST_LETTERS for name in found):
        message = _("A station's name can have at most %(most)s characters.")
        raise Refused(message % {"most": MOST_LETTERS})
    is_count = len(found) == 1 and found[0].isdecimal() and "," not in text
    count = int(found[0]) if is_count else len(found)
    if count > MOST_STATIONS:
        raise Refused(_("A bracket can have at most %(most)s stations.") % {"most": MOST_STATIONS})
    if is_count:
        return [str(number) for number in range(1, count + 1)]
    seen = set()
    for name in found:
        key = names.key(Station(0, name).title)
        if key in seen:
            raise Refused(_("“%(name)s” is in the list twice.") % {"name": name})
        seen.add(key)
    return found


def write_names(spelled: Sequence[str], between: str) -> str:
    """As `read_names` reads them."""
    if spelled and list(spelled) == [str(number) for number in range(1, len(spelled) + 1)]:
        return str(len(spelled))
    is_like_a_count = len(spelled) == 1 and spelled[0].isdecimal()
    return between.join(spelled) + ("," if is_like_a_count else "")
