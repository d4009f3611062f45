"""A field as its pages show it: each table's seats, and those who are out."""

from datetime import date
from typing import NamedTuple

from league.models import Field, Player, Season
from league.rules.field import Play


class Seat(NamedTuple):
    number: int
    player: Player | None
    since: int | None


class Finisher(NamedTuple):
    place: int
    player: Player
    by: Player | None
    since: int


class Shown(NamedTuple):
    field: Field
    still_in: int
    entered: int
    tables: list[tuple[int, list[Seat]]]
    finishers: list[Finisher]


def of(field: Field, play: Play, people: dict[int, Player]) -> Shown:
    def seat(number: int, player: int | None) -> Seat:
        if player is None:
            return Seat(number, None, None)
        return Seat(number, people[player], play.since[player])

    # Empty seats are kept, so that no name moves under a finger when another goes out.
    tables = []
    for table, seats in sorted(play.tables.items()):
        numbers = range(1, max(field.table_size, *seats) + 1)
        tables.append((table, [seat(number, seats.get(number)) for number in numbers]))
    finishers = []
    for player, place in play.places.items():
        by = play.out[player].step.by if player in play.out else None
        knocker = people[by] if by else None
        finishers.append(Finisher(place, people[player], knocker, play.since[player]))
    return Shown(field, len(play.chairs), len(play.since), tables, finishers)


def running(season: Season, night: date) -> list[Shown]:
    fields = Field.running().filter(season=season, night=night)
    return [of(field, field.play(), field.players()) for field in fields]
