"""A table as a program sends it, and as the actions take it."""

from typing import NamedTuple

from league.actions import players
from league.errors import Refused
from league.models import Player, Season, Table
from league.models.moments import night_of, this_night
from league.models.table import Occasion
from league.rules import names, scores, scoring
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
        if player in seats and seats[player].side != seat.side:
            raise Refused(f"{player} is on two sides.")
        if player in seats:
            raise Refused(f"{player} is at this table twice.")
        seats[player] = seat
    return seats


def _sides(seats: dict[Player, SeatIn], stored: dict[int, Details]) -> dict[int, int | None]:
    """A stored side's number is a label like any other, so that a stand-in can be given it."""
    labels = {player: str(own.side) for player, own in stored.items() if own.side}
    labels |= {
        p.pk: seat.side or "" for p, seat in seats.items() if "side" in seat.model_fields_set
    }
    numbers = {label: number for number, label in enumerate(labels.values(), 1) if label}
    return {player.pk: numbers.get(labels.get(player.pk, "")) for player in seats}


def _details(seats: dict[Player, SeatIn], table: Table | None) -> dict[int, Details]:
    stored = {seat.player_id: seat.details for seat in table.seats} if table else {}
    sides, details = _sides(seats, stored), {}
    scored = {p.pk: seat.score for p, seat in seats.items() if "score" in seat.model_fields_set}
    scored = scoring.with_partners(scored, sides)
    for player, seat in seats.items():
        own = stored.get(player.pk, NO_DETAILS)
        counts = seat.model_dump(include={"knockouts", "rebuys"}, exclude_unset=True)
        score = scored.get(player.pk, own.score)
        details[player.pk] = own._replace(score=score, side=sides[player.pk], **counts)
    return details


def _places(
    season: Season, seats: dict[Player, SeatIn], details: dict[int, Details]
) -> dict[int, int]:
    given = {
        player.pk: DNF if seat.place == "DNF" else seat.place
        for player, seat in seats.items()
        if seat.place
    }
    given = scoring.with_partners(given, {player: own.side for player, own in details.items()})
    if len(given) == len(seats):
        return given
    finishers = [player for player in seats if given.get(player.pk) != DNF]
    scored = {
        player.pk: score for player in finishers if (score := details[player.pk].score) is not None
    }
    if len(scored) < len(finishers):
        unplaced = names.listed(player for player in seats if player.pk not in given)
        raise Refused(f"Give a place to {unplaced}, or a score to everyone who finished.")
    by_score = scores.places(scored, season.lowest_score_wins, given)
    return given | scoring.side_finishes(by_score, details)


def results_of(sent: TableIn, season: Season, table: Table | None, *, by: str) -> Results:
    """What is not sent stays as `table` has it."""
    found = named([seat.player for seat in sent.results], by=by)
    seats = _seats(found.players, sent.results)
    details = _details(seats, table)
    is_bye = table and table.is_bye
    places = dict.fromkeys(details, 1) if is_bye else _places(season, seats, details)

    night = night_of(sent.played_at) if sent.played_at else this_night()
    usual = table.occasion if table else Occasion(season.multiplier_on(night))
    told = {name: value for name in Occasion._fields if (value := getattr(sent, name)) is not None}
    occasion = usual._replace(**told)
    return Results(places, details, occasion, found.new)
