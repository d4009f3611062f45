"""Where each player is in tonight's fields and brackets.

One tap there moves a stamp that the whole room shares. So the room is read once for all, as plain
values, and a phone's page is drawn again only if its own values differ.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cachetools import LRUCache, cached
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from brackets.engine import calls, scores
from brackets.engine.play import Draw, Entrant, Pairing, State
from brackets.engine.stages import StagedDraw
from brackets.floor import Spot, floor_of
from brackets.models import Bracket
from league.ledger.facts import stored_tallies, unwind
from league.models import Field
from league.models.moments import night_of
from league.models.reporting import Reporting
from league.rules import stakes
from league.rules.field import Chair
from league.rules.systems import board_of
from leaguenight.play.models import OpenNight

NIGHTS_KEPT = 8


class Mate(NamedTuple):
    seat: int
    name: str
    player: int


class InField(NamedTuple):
    """They have a chair or, if they are out, a place so far."""

    field: int
    chair: Chair | None
    mates: list[Mate]
    place: int | None
    still_in: int
    entered: int
    since: int
    stake: int | None = None  # In a season with stakes, if nobody else enters.


class NextMatch(NamedTuple):
    number: int
    round: str
    opponent: str  # Or who it will be, such as "Winner of 12".
    version: str
    is_open: bool
    is_on: bool  # It can be played now.
    station: str = ""
    ahead: int | None = None  # How many matches are before it in the queue.
    is_held: bool = False


class Played(NamedTuple):
    round: str
    opponent: str
    outcome: str
    score: str  # Their own figure first.


class InBracket(NamedTuple):
    bracket: int
    name: str
    link: str  # Empty if it is private.
    match: NextMatch | None
    played: list[Played]
    rank: int | None  # Once it is final.
    is_champion: bool
    is_withdrawn: bool
    waits_for: str
    stage_rank: int | None  # In their pool or the Swiss, while that is being played.
    may_report: list[int]  # The numbers of their open matches, if players report.

    @property
    def is_in(self) -> bool:
        return not (self.rank or self.is_withdrawn)


class Whereabouts(NamedTuple):
    field: InField | None
    brackets: list[InBracket]


class Room(NamedTuple):
    """By player."""

    fields: dict[int, InField]
    brackets: dict[int, list[InBracket]]


def _in_field(field: Field) -> Iterator[tuple[int, InField]]:
    play = field.play()
    name_of = dict(field.entries.values_list("player", "player__name"))
    tables = {
        number: [Mate(seat, name_of[player], player) for seat, player in sorted(seats.items())]
        for number, seats in play.tables.items()
    }
    places, counts = play.places, (len(play.chairs), len(play.since))
    for player, since in play.since.items():
        chair = play.chairs.get(player)
        mates = tables[chair.table] if chair else []
        yield player, InField(field.pk, chair, mates, places.get(player), *counts, since)


def _opponent(entrant: Entrant, pairing: Pairing) -> str:
    return pairing.labels[1 - pairing.players.index(entrant)]


def _next_match(entrant: Entrant, pairing: Pairing, spot: Spot | None, is_on: bool) -> NextMatch:
    match = NextMatch(
        pairing.number,
        pairing.match.round_title,
        _opponent(entrant, pairing),
        pairing.version,
        pairing.state is State.OPEN,
        is_on,
    )
    if not spot:
        return match
    return match._replace(
        station=spot.station.title if spot.station else "",
        ahead=spot.place - 1 if spot.place else None,
        is_held=spot.is_held,
    )


def _played(entrant: Entrant, pairing: Pairing) -> Played:
    if pairing.is_drawn:
        outcome = _("Drew")
    elif pairing.forfeit:
        outcome = _("Won by forfeit") if pairing.winner == entrant else _("Forfeited")
    else:
        outcome = _("Won") if pairing.winner == entrant else _("Lost")
    score = "" if pairing.forfeit else pairing.score
    if pairing.players[0] != entrant:
        score = scores.turned(score)
    return Played(pairing.match.round_title, _opponent(entrant, pairing), outcome, score)


def _waits(draw: Draw) -> dict[int, str]:
    """For each entrant of an opening stage, what to say while they have no match."""
    if not isinstance(draw, StagedDraw):
        return {}
    wait = (
        _("Waiting for the next round") if draw.has_rounds_to_pair else _("Your matches are done")
    )
    waits = {entrant.id: wait for entrant in draw.lineup}
    if draw.unplayed:
        latest = draw.last_round
        byes = [bye.first for bye in draw.byes if bye.round == latest]
        waits |= dict.fromkeys(byes, _("You have a bye in this round"))
    return waits


def _stage_ranks(draw: Draw) -> dict[int, int]:
    if not isinstance(draw, StagedDraw) or draw.went_on:
        return {}
    return {line.entrant.id: line.rank for pool in draw.pools for line in pool.lines if line.played}


def _in_bracket(bracket: Bracket, draw: Draw) -> Iterator[tuple[int, InBracket]]:
    floor = floor_of(bracket, draw)
    on = [spot.pairing for spot in floor.called] if floor else calls.next_up([], draw.open)
    match_on = {player: pairing for pairing in on for player in pairing.players}
    coming: dict[Entrant, Pairing] = {}
    played, may_report = defaultdict(list), defaultdict(list)
    for pairing in draw.matches:
        for entrant in filter(None, pairing.players):
            if pairing.is_done:
                played[entrant].append(_played(entrant, pairing))
            else:
                coming.setdefault(entrant, pairing)
            if pairing.state is State.OPEN and bracket.reporting != Reporting.OFF:
                may_report[entrant].append(pairing.number)

    player_of = dict(bracket.entrants.values_list("id", "player"))
    link = bracket.get_absolute_url() if bracket.is_public else ""
    waits, stage_ranks, champion = _waits(draw), _stage_ranks(draw), draw.champion
    for entrant in draw.lineup:
        if not (player := player_of.get(entrant.id)):
            continue
        spot, match = floor.spot_of(entrant.id), None
        theirs = spot.pairing if spot else match_on.get(entrant) or coming.get(entrant)
        if theirs and not entrant.withdrawn:
            match = _next_match(entrant, theirs, spot, entrant in match_on)
        found = InBracket(
            bracket=bracket.pk,
            name=bracket.name,
            link=link,
            match=match,
            played=played[entrant],
            rank=draw.ranks.get(entrant),
            is_champion=entrant == champion,
            is_withdrawn=entrant.withdrawn,
            waits_for=waits.get(entrant.id, ""),
            stage_rank=stage_ranks.get(entrant.id),
            may_report=may_report[entrant],
        )
        yield player, found


def _tonights_brackets(night: OpenNight) -> Iterator[tuple[Bracket, Draw]]:
    """A season's are those that began tonight, or have begun and are not over."""
    brackets = night.brackets()
    if night.season_id:
        brackets = brackets.exclude(table__night__lt=night.night)
    for bracket in brackets:
        draw, began = bracket.draw(), bracket.began_at and night_of(bracket.began_at)
        is_running = not draw.is_over and not (began and began > night.night)
        if night.bracket_id or is_running or began == night.night:
            yield bracket, draw


def _key(night: OpenNight, version: str) -> object:
    return night.pk, version, get_language()


_rooms: LRUCache[object, Room] = LRUCache(NIGHTS_KEPT)


# With a condition, one phone reads the room and the rest wait for it.
@cached(_rooms, key=_key, condition=threading.Condition())
def _room(night: OpenNight, version: str) -> Room:
    room = Room({}, {})
    for field in Field.running().filter(season=night.season_id, night=night.night):
        for player, in_field in _in_field(field):
            earlier = room.fields.get(player)
            if in_field.chair or not (earlier and earlier.chair):
                room.fields[player] = in_field
    for bracket, draw in _tonights_brackets(night):
        for player, in_bracket in _in_bracket(bracket, draw):
            room.brackets.setdefault(player, []).append(in_bracket)
    return room


_stakes: LRUCache[object, int] = LRUCache(NIGHTS_KEPT)


@cached(_stakes, condition=threading.Condition())
def _stake(field_id: int, version: str) -> int:
    """A field has no table, and so no stored stake, until it ends."""
    field = Field.objects.select_related("season").get(pk=field_id)
    tallies = stored_tallies(field.season_id)
    unwind(tallies, field.season_id, played_at__gte=field.played_at)
    entered = list(field.play().since)
    return stakes.price(field.season.rules, board_of(tallies), entered).stake


def forget() -> None:
    _rooms.clear()
    _stakes.clear()


def of(player: int, night: OpenNight, version: str, of_points: str = "") -> Whereabouts:
    """`version` must differ after any change to a field, a bracket or a name.

    `of_points` must differ after any change to the season's points.
    """
    room = _room(night, version)
    field = room.fields.get(player)
    if field and field.chair and night.season and night.season.point_system.has_stakes:
        field = field._replace(stake=_stake(field.field, version + of_points))
    return Whereabouts(field, room.brackets.get(player, []))
