"""A table as a program sends it, and as the actions take it."""

from typing import NamedTuple

from league.actions import players
from league.errors import Refused
from league.models import Player, Season, Table
from league.models.moments import night_of, this_night
from league.models.table import Occasion
from league.rules import names, scores
from league.rules.scoring import DNF, NO_DETAILS, Details
from leaguenight.api.bodies import SeatIn, TableIn


class Named(NamedTuple):
    players: list[Player]
    new: list[str]


class Results(NamedTuple):
    places: dict[int, int]
    details: dict[int, Details]
    occasion: Occasion
    new_players: list[str]


def named(spelled: list[str], *, by: str) -> Named:
    """Call under the write lock. A refusal later in the write takes the new players back."""
    last = Player.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    found = players.find_or_add(spelled, by=by)
    return Named(found, [player.name for player in found if player.pk > last])


def _seats(found: list[Player], sent: list[SeatIn]) -> dict[Player, SeatIn]:
    seats: dict[Player, SeatIn] = {}
    for player, seat in zip(found, sent, strict=True):
        if player in seats:
            raise Refused(f"{player} is at this table twice.")
        seats[player] = seat
    return seats


def _places(
    season: Season, seats: dict[Player, SeatIn], details: dict[int, Details]
) -> dict[int, int]:
    given = {
        player.pk: DNF if seat.place == "DNF" else seat.place
        for player, seat in seats.items()
        if seat.place
    }
    if len(given) == len(seats):
        return given
    finishers = [player for player in seats if given.get(player.pk) != DNF]
    scored = {
        player.pk: score for player in finishers if (score := details[player.pk].score) is not None
    }
    if len(scored) < len(finishers):
        unplaced = names.listed(player for player in seats if player.pk not in given)
        raise Refused(f"Give a place to {unplaced}, or a score to everyone who finished.")
    return given | scores.places(scored, season.lowest_score_wins, given)


def results_of(sent: TableIn, season: Season, table: Table | None, *, by: str) -> Results:
    """What is not sent stays as `table` has it."""
    found = named([seat.player for seat in sent.results], by=by)
    seats = _seats(found.players, sent.results)
    stored = {seat.player_id: seat.details for seat in table.seats} if table else {}
    details = {}
    for player, seat in seats.items():
        changed = {name: getattr(seat, name) for name in seat.model_fields_set & {*Details._fields}}
        details[player.pk] = stored.get(player.pk, NO_DETAILS)._replace(**changed)
    places = _places(season, seats, details)

    night = night_of(sent.played_at) if sent.played_at else this_night()
    usual = table.occasion if table else Occasion(season.multiplier_on(night))
    told = {name: value for name in Occasion._fields if (value := getattr(sent, name)) is not None}
    occasion = usual._replace(**told)
    return Results(places, details, occasion, found.new)
