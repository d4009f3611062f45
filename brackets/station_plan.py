"""A bracket's stations now: each station's match, the queue, and where an entrant should be."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from brackets.engine import calls
from brackets.engine.calls import Call, Station
from brackets.engine.play import Pairing, Tournament


class Spot(NamedTuple):
    """Where an open match is: at a `station`, at a `place` in the queue, or held back."""

    pairing: Pairing
    station: Station | None = None
    since: datetime | None = None  # When it was called, or held back.
    place: int = 0  # 1 is the first in the queue.
    is_ready: bool = False  # Neither player is at a station.

    @property
    def is_held(self) -> bool:
        return not (self.station or self.place)

    @property
    def players(self) -> frozenset[int]:
        """Their entrant ids."""
        return calls.players_of(self.pairing)

    @property
    def key(self) -> str:
        """Names the match in a form, by its players."""
        return "-".join(map(str, sorted(self.players)))


class StationNow(NamedTuple):
    station: Station
    call: Spot | None
    offered: Spot | None  # What it would take next, if it is free.


class StationPlan:
    """False, and with no queue, for a bracket without stations."""

    def __init__(
        self, stations: Sequence[Station], made: Sequence[Call], tournament: Tournament
    ) -> None:
        open_matches = tournament.open if stations else []
        made = calls.still_open(made, open_matches)
        by_id = {station.id: station for station in stations}
        by_number = {call.number: call for call in made}
        busy = calls.busy(made)

        self.called: list[Spot] = []
        self.queue: list[Spot] = []
        self.held: list[Spot] = []
        for pairing in open_matches:
            call = by_number.get(pairing.number)
            is_ready = busy.keys().isdisjoint(calls.players_of(pairing))
            if not call:
                self.queue.append(Spot(pairing, place=len(self.queue) + 1, is_ready=is_ready))
            elif call.station:
                self.called.append(Spot(pairing, by_id[call.station], call.at))
            else:
                self.held.append(Spot(pairing, since=call.at, is_ready=is_ready))
        self.by_number = {s.pairing.number: s for s in (*self.called, *self.queue, *self.held)}

        self.free = calls.free(stations, made)
        # The part of the queue that could all begin now. In a pool, the rest waits for its players.
        self.next_up = [self.by_number[p.number] for p in calls.next_up(made, open_matches)]
        offered = dict(zip(self.free, self.next_up, strict=False))
        at = {spot.station: spot for spot in self.called}
        self.stations = [StationNow(each, at.get(each), offered.get(each)) for each in stations]
        # What is at the stations or, without any, could all be played at once.
        self.playing = [at[station] for station in stations if station in at]
        if not stations:
            self.playing = [Spot(pairing) for pairing in calls.next_up([], tournament.open)]

    def __bool__(self) -> bool:
        return bool(self.stations)

    @cached_property
    def _by_entrant(self) -> dict[int, Spot]:
        found: dict[int, Spot] = {}
        for spot in (*self.called, *self.queue, *self.held):
            for entrant in spot.players:
                found.setdefault(entrant, spot)
        return found

    def spot_of(self, entrant: int) -> Spot | None:
        """By entrant id: their station's match, or else their first that is waiting or held."""
        return self._by_entrant.get(entrant)
