"""What the API answers with."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from ninja import Field, Schema

from brackets.engine.play import Pairing, State
from league.models import Result, Table
from league.rules.scoring import Rules, as_points

Points = Annotated[Decimal, Field(description="Text with two decimals, so that it stays exact")]
Version = Annotated[str, Field(description="Send it with a write, to have that refused if stale")]
Warnings = Annotated[list[str], Field(description="It was saved, but someone should look at this")]
Presence = Literal["here", "sitting_out", "away"]


def _points(hundredths: int | None) -> Decimal | None:
    return None if hundredths is None else as_points(hundredths)


class SeasonOut(Schema):
    slug: str
    name: str
    is_closed: bool
    is_demo: bool
    playoff_size: int
    rules: Rules
    keeps_scores: bool
    lowest_score_wins: bool
    keeps_knockouts: bool
    is_one_field: bool
    table_size: int
    rating: str = Field(description="The name of the rating that it counts in, or empty")
    champions: list[str] = Field(description="The final table's winners: several, if they tied")
    champion: str | None = Field(description="Their names as one text, or null if there are none")


class StandingOut(Schema):
    rank: int | None
    player_id: int
    player: str
    points: Points
    tables: int
    wins: int


class RatingOut(Schema):
    slug: str
    name: str
    foreseen: float | None = Field(description="How often the higher-rated finished ahead, in %")


class RatedOut(Schema):
    rank: int | None = Field(description="Null with too few games, or none lately")
    player_id: int
    player: str
    rating: float
    margin: float = Field(description="The rating's standard deviation")
    games: int
    recent_move: float


class SeatOut(Schema):
    player_id: int
    player: str = Field(alias="player.name")
    place: int | None
    rank_before: int | None
    change: Points | None
    payout: Points | None = Field(description="Before a floor or best results cut it to `change`")
    did_not_finish: bool
    score: Decimal | None = Field(alias="details.score")
    knockouts: int | None
    rebuys: int | None
    side: int | None = Field(description="Partners have the same number")
    seat: int | None = Field(description="From 1, at a table that was seated here")

    @staticmethod
    def resolve_payout(result: Result) -> Decimal | None:
        return _points(result.payout)

    @staticmethod
    def resolve_change(result: Result) -> Decimal | None:
        return _points(result.change)


class TableOut(Schema):
    id: int
    played_at: datetime
    night: date
    label: str
    status: str
    is_final: bool = Field(alias="names_the_champion")
    leads_to: int | None = Field(alias="leads_to_id")
    ends_night: bool
    bye: bool = Field(alias="is_bye", description="Its one player or side had nobody to play")
    counts: bool
    ranked: int | None
    weight: Decimal | None
    stake: Points | None
    multiplier: Decimal = Field(alias="occasion.multiplier")
    game: str
    venue: str
    results: list[SeatOut] = Field(alias="seats")
    version: Version

    @staticmethod
    def resolve_stake(table: Table) -> Decimal | None:
        return _points(table.stake)


class PlayerOut(Schema):
    id: int
    name: str


class PlayerSeasonOut(StandingOut):
    season: str


class PlayerDetailOut(PlayerOut):
    seasons: list[PlayerSeasonOut]


class BracketOut(Schema):
    slug: str
    name: str
    single: bool
    third_place: bool
    reset: bool
    side_size: int = Field(description="Players on a side: 2 for doubles")


class MemberOut(Schema):
    player_id: int | None = Field(description="Null for a guest")
    name: str


class EntrantOut(Schema):
    id: int
    name: str
    members: list[MemberOut] = Field(description="One, unless it is a side")
    seed: int
    withdrawn: bool
    final_rank: int | None


class BracketDetailOut(BracketOut):
    champion: str | None
    entrants: list[EntrantOut]


class MatchOut(Schema):
    number: int
    letter: str
    round: int
    round_name: str
    state: State
    slots: list[str] = Field(description="Each side's name, or where its player will come from")
    entrant_ids: list[int | None]
    winner_id: int | None
    score: str
    forfeit: bool
    version: Version


class SavedTableOut(TableOut):
    new_players: list[str] = Field(description="The names that made a player")
    warnings: Warnings


class SavedMatchOut(MatchOut):
    warnings: Warnings


class CheckInOut(Schema):
    player_id: int
    player: str
    state: Presence
    night: date
    new_players: list[str] = Field(description="The name, if it made a player")


class RoundOut(Schema):
    tables: list[TableOut] = Field(description="Each lists its players by seat")
    byes: list[str] = Field(description="The names of those who have a bye in this round")


class ErrorOut(Schema):
    code: str = Field(description="Stable, for a program")
    message: str = Field(description="The cause, in English. Its wording may change")
    detail: str | list[dict[str, Any]] | None = Field(
        None, description="With `invalid`: each field that is wrong, as `loc`, `msg` and `type`"
    )
    version: str | None = Field(None, description="With `stale`: the version that is stored now")
    cleared: list[MatchOut] | None = Field(
        None, description="With `would_clear`: the results that would go"
    )


def match_out(pairing: Pairing) -> dict[str, Any]:
    return {
        "number": pairing.number,
        "letter": pairing.match.letter,
        "round": pairing.match.round,
        "round_name": pairing.match.round_name,
        "state": pairing.state,
        "slots": pairing.labels,
        "entrant_ids": [entrant and entrant.id for entrant in pairing.players],
        "winner_id": pairing.winner and pairing.winner.id,
        "score": pairing.score,
        "forfeit": pairing.forfeit,
        "version": pairing.version,
    }
