"""Naming stations, and calling matches to them. A match is named by its players' entrant ids."""

from collections.abc import Collection, Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from brackets import events
from brackets.actions.derived import call_next_matches, save_calls
from brackets.actions.results import report
from brackets.engine import calls
from brackets.engine.play import Pairing
from brackets.models import Bracket, Station
from league.actions.conflicts import Stale, as_stored
from league.errors import Refused
from league.history import phrases
from league.models import log, writing
from league.models.history import last_to_change, subject_of
from league.models.versions import digest
from league.rules import names


def _subject(bracket: Bracket) -> str:
    return f"{subject_of(bracket)} stations"


def _state(bracket: Bracket) -> phrases.Fact:
    stations = [phrases.text(text=station.name) for station in bracket.station_list()]
    return events.stations_state(stations=stations, by_itself=bracket.calls_by_itself)


def stations_version(bracket: Bracket) -> str:
    named = [(station.id, station.name) for station in bracket.station_list()]
    return digest((named, bracket.calls_by_itself))


def _stations_called(spelled: Sequence[str], bracket: Bracket) -> list[Station]:
    """The old station of each name. A new name in the place of one that has gone renames it."""
    old = list(bracket.stations.all())
    by_key = {names.key(station.name): station for station in old}
    kept = [by_key.pop(names.key(name), None) for name in spelled]
    gone = {station.position: station for station in by_key.values()}
    stations = []
    for position, (name, same) in enumerate(zip(spelled, kept, strict=True), 1):
        station = same or gone.get(position) or Station(bracket=bracket)
        station.name, station.position = name, position
        stations.append(station)
    return stations


def name_stations(
    bracket: Bracket, text: str, *, by: str, by_itself: bool = True, version: str | None = None
) -> None:
    """`text` is a count, or the names. With none, the bracket has no stations."""
    spelled = calls.read_names(text)
    with writing():
        stored = as_stored(bracket)
        now = stations_version(stored)
        if version not in (None, now):
            message = _("Someone else has changed the stations. They are now: %(stations)s.")
            message %= {"stations": phrases.read(_state(stored))}
            raise Stale(message, now, last_to_change(_subject(bracket)))
        was = _state(stored)
        stations = _stations_called(spelled, stored)
        for station in stations:
            station.save()
        stored.stations.exclude(pk__in=[station.pk for station in stations]).delete()
        if not stations:
            stored.calls.all().delete()
        if stored.calls_by_itself != by_itself:
            stored.calls_by_itself = by_itself
            stored.save()
        event = events.STATIONS_NAMED(bracket=stored.mention())
        log(by, event, _subject(bracket), before=was, after=_state(stored))
        call_next_matches(stored)
    bracket.calls_by_itself = by_itself


def _open_between(bracket: Bracket, players: Collection[int]) -> Pairing:
    for pairing in as_stored(bracket).tournament().open:
        if calls.players_of(pairing) == set(players):
            return pairing
    raise Refused(_("That match has been played, or its players have changed. Nothing was saved."))


def _station(bracket: Bracket, station_id: int) -> calls.Station:
    for station in bracket.station_list():
        if station.id == station_id:
            return station
    raise Refused(_("That station is no longer there. Nothing was saved."))


def _change(
    bracket: Bracket, pairing: Pairing, after: list[calls.Call], event: phrases.Fact, by: str
) -> None:
    before = bracket.call_ids()
    if set(after) != set(before):
        save_calls(bracket, before, after)
        [state] = bracket.match_states([pairing])
        log(by, event, f"{subject_of(bracket)} calls", after=state)
        call_next_matches(bracket)


def call(
    bracket: Bracket,
    players: Collection[int],
    station_id: int,
    *,
    by: str,
    instead_of: Collection[int] = (),
) -> tuple[Pairing, calls.Station]:
    """Calls a match to a station, or moves it there. `instead_of` are the players it displaces."""
    with writing():
        pairing, station = _open_between(bracket, players), _station(bracket, station_id)
        after = calls.send_to_station(
            bracket.call_list(), pairing, station, timezone.now(), instead_of
        )
        event = events.CALLED(station=phrases.text(text=station.name), bracket=bracket.mention())
        _change(bracket, pairing, after, event, by)
        return pairing, station


def set_held(bracket: Bracket, players: Collection[int], held: bool, *, by: str) -> Pairing:
    """Holds a match back, from the queue or from its station, or lets it into the queue again."""
    with writing():
        pairing, made = _open_between(bracket, players), bracket.call_list()
        if not bracket.stations.exists():
            raise Refused(_("This bracket has no stations, so it has no queue."))
        if held != any(each.number == pairing.number and not each.station for each in made):
            after = calls.without(made, pairing)
            if held:
                after.append(calls.Call.of(pairing, None, timezone.now()))
            event = events.HELD if held else events.RELEASED
            _change(bracket, pairing, after, event(bracket=bracket.mention()), by)
        return pairing


def set_closed(bracket: Bracket, station_id: int, closed: bool, *, by: str) -> calls.Station:
    """The match of a station that closes goes back to its place in the queue."""
    with writing():
        station = _station(bracket, station_id)
        if station.is_closed != closed:
            stored = bracket.stations.get(pk=station_id)
            stored.is_closed = closed
            stored.save()
            bracket.calls.filter(station=stored).delete()
            event = events.STATION_CLOSED if closed else events.STATION_OPENED
            name = phrases.text(text=station.name)
            log(by, event(station=name, bracket=bracket.mention()), f"{subject_of(bracket)} calls")
            call_next_matches(bracket)
        return station


def no_show(
    bracket: Bracket, players: Collection[int], absent: int, *, by: str, number: int | None = None
) -> Pairing:
    """Forfeits this one match. `number` is the one shown: two who play again have another."""
    with writing():
        pairing = _open_between(bracket, players)
        if number not in (None, pairing.number):
            message = _("These two now play match %(match)s. Nothing was saved.")
            raise Refused(message % {"match": pairing.number})
        if absent not in players:
            raise Refused(_("That entrant is not in this match."))
        [winner] = set(players) - {absent}
        return report(bracket, pairing.number, winner, by=by, forfeit=True)
