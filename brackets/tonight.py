"""Brackets as they stand, and where that leaves each of their players."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext_noop

from brackets.engine import calls, scores
from brackets.engine.play import Entrant, Pairing, State, Tournament
from brackets.engine.stages import StagedTournament
from brackets.engine.structure import Match
from brackets.models import HAS_ENTRANTS, Bracket, Call, Station, by_bracket, tournaments_of
from brackets.sides import Members, player_ids
from brackets.station_plan import StationPlan
from league.models.reporting import Reporting
from league.models.rows import Words


class NextMatch(NamedTuple):
    number: int
    round: Words
    opponent: Words | str  # Or who it will be, such as "Winner of 12".
    version: str
    is_on: bool  # It can be played now.
    may_report: bool
    station: calls.Station | None
    ahead: int | None  # How many matches are before it in the queue.
    is_held: bool


class PastMatch(NamedTuple):
    round: Words
    opponent: Words | str
    outcome: Words
    score: str  # Their own figure first.


class Progress(NamedTuple):
    """One player's, in one bracket."""

    bracket: int
    name: str
    slug: str  # Empty if it is private.
    match: NextMatch | None
    played: list[PastMatch]
    rank: int | None  # Once it is final.
    is_champion: bool
    is_withdrawn: bool
    waits_for: Words | None  # In an opening stage, while they have no match.
    stage_rank: int | None  # In their pool or the Swiss, while that is being played.

    @property
    def is_in(self) -> bool:
        return not (self.rank or self.is_withdrawn)


def round_of(match: Match) -> Words:
    return Words(match.round_message, match.round_values)


def _opponent(entrant: Entrant, pairing: Pairing) -> Words | str:
    side = 1 - pairing.players.index(entrant)
    other, slot = pairing.players[side], pairing.match.slots[side]
    if other:
        return other.name
    assert slot.source  # A seed's own slot is never empty.
    if slot.loser:
        return Words(gettext_noop("Loser of %(match)s"), {"match": slot.source.number})
    return Words(gettext_noop("Winner of %(match)s"), {"match": slot.source.number})


def _past_match(entrant: Entrant, pairing: Pairing) -> PastMatch:
    has_won, score = pairing.winner == entrant, pairing.score
    if pairing.is_drawn:
        outcome = gettext_noop("Drew")
    elif pairing.forfeit:
        outcome = gettext_noop("Won by forfeit") if has_won else gettext_noop("Forfeited")
        score = ""
    else:
        outcome = gettext_noop("Won") if has_won else gettext_noop("Lost")
    if pairing.players[0] != entrant:
        score = scores.turned(score)
    return PastMatch(round_of(pairing.match), _opponent(entrant, pairing), Words(outcome), score)


def _waits(tournament: Tournament) -> dict[int, Words]:
    """By entrant id."""
    if not isinstance(tournament, StagedTournament):
        return {}
    wait = gettext_noop("Your matches are done")
    if tournament.has_rounds_to_pair:
        wait = gettext_noop("Waiting for the next round")
    waits = dict.fromkeys((entrant.id for entrant in tournament.lineup), Words(wait))
    if tournament.unplayed:
        for entrant in tournament.on_a_bye:
            waits[entrant.id] = Words(gettext_noop("You have a bye in this round"))
    return waits


def _stage_ranks(tournament: Tournament) -> dict[int, int]:
    if not isinstance(tournament, StagedTournament) or tournament.went_on:
        return {}
    return {
        line.entrant.id: line.rank
        for pool in tournament.pools
        for line in pool.lines
        if line.played
    }


@dataclass(frozen=True)
class BracketRow:
    """A `Bracket` after all of its results and calls. Nothing here makes a query."""

    bracket: Bracket
    tournament: Tournament
    station_plan: StationPlan
    members: Members

    @cached_property
    def progress(self) -> dict[int, Progress]:
        """By the player's id."""
        bracket, tournament = self.bracket, self.tournament
        now = {
            player: spot.pairing for spot in self.station_plan.playing for player in spot.players
        }
        coming: dict[Entrant, Pairing] = {}
        played = defaultdict(list)
        for pairing in tournament.matches:
            for entrant in filter(None, pairing.players):
                if pairing.is_done:
                    played[entrant].append(_past_match(entrant, pairing))
                else:
                    coming.setdefault(entrant, pairing)

        def next_match(entrant: Entrant) -> NextMatch | None:
            spot = self.station_plan.spot_of(entrant.id)
            pairing = spot.pairing if spot else now.get(entrant.id) or coming.get(entrant)
            if not pairing or entrant.withdrawn:
                return None
            return NextMatch(
                number=pairing.number,
                round=round_of(pairing.match),
                opponent=_opponent(entrant, pairing),
                version=pairing.version,
                is_on=entrant.id in now,
                may_report=pairing.state is State.OPEN and bracket.reporting != Reporting.OFF,
                station=spot.station if spot else None,
                ahead=spot.place - 1 if spot and spot.place else None,
                is_held=bool(spot and spot.is_held),
            )

        waits, stage_ranks = _waits(tournament), _stage_ranks(tournament)
        champion = tournament.champion
        return {
            player: Progress(
                bracket=bracket.pk,
                name=bracket.name,
                slug=bracket.slug if bracket.is_public else "",
                match=next_match(entrant),
                played=played[entrant],
                rank=tournament.ranks.get(entrant),
                is_champion=entrant == champion,
                is_withdrawn=entrant.withdrawn,
                waits_for=waits.get(entrant.id),
                stage_rank=stage_ranks.get(entrant.id),
            )
            for entrant in tournament.lineup
            for player in player_ids(self.members[entrant.id])
        }


def _rows(brackets: Iterable[Bracket]) -> Iterator[BracketRow]:
    stations = by_bracket(Station.objects.filter(bracket__in=brackets), *calls.Station._fields)
    made = by_bracket(Call.objects.filter(bracket__in=brackets), *calls.Call._fields)
    for bracket, tournament, members in tournaments_of(brackets):
        own_stations = [calls.Station(*values) for values in stations[bracket.pk]]
        own_calls = [calls.Call(*values) for values in made[bracket.pk]]
        yield BracketRow(
            bracket, tournament, StationPlan(own_stations, own_calls, tournament), members
        )


def bracket_row(bracket: Bracket) -> BracketRow:
    return next(_rows([bracket]))


def bracket_rows(ids: Collection[int]) -> dict[int, BracketRow]:
    """By id, newest first, in the same few queries however many there are."""
    brackets = list(Bracket.objects.filter(HAS_ENTRANTS, pk__in=ids).order_by("-id"))
    return {row.bracket.pk: row for row in _rows(brackets)}
