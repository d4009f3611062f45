"""The export of the app BG Stats: the fields that we read, and the rows that show them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from league.errors import Refused
from league.importing.sheets import kinds
from league.rules import names

HEADER = ["play", "date", "game", "location", "player", "score", "rank", "winner"]


class _Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Named(_Record):
    id: int
    name: str | None = None

    @property
    def called(self) -> str:
        return names.tidy(self.name or "")


class Player(_Named):
    is_anonymous: bool | None = None


class Game(_Named):
    highest_wins: bool | None = None
    no_points: bool | None = None
    cooperative: bool | None = None


class Entry(_Record):
    player_ref_id: int
    score: str | None = None
    rank: int | None = None  # 0 is unset.
    winner: bool | None = None


class _Play(_Record):
    game_ref_id: int
    location_ref_id: int | None = None
    play_date: str | None = None
    uses_teams: bool | None = None
    ignored: bool | None = None
    incomplete: bool | None = None
    player_scores: list[Entry] | None = None


class _Export(_Record):
    players: list[Player]
    games: list[Game]
    locations: list[_Named] | None = None
    plays: list[_Play]


class Play(NamedTuple):
    """With what it refers to looked up."""

    number: int
    row: int
    date: str
    game: Game
    venue: str
    players: list[Player]
    entries: list[Entry]
    in_teams: bool
    is_ignored: bool


def _checked(content: bytes) -> _Export:
    try:
        return _Export.model_validate(kinds.parsed_json(content))
    except ValidationError as error:
        where = error.errors()[0]["loc"]
        if len(where) < 2:
            message = _("This is not a whole export of BG Stats, with players, games and plays.")
            raise Refused(message) from error
        message = _("Entry %(number)s of the export's “%(list)s” has no usable “%(field)s”.")
        found = {"list": where[0], "number": int(where[1]) + 1, "field": where[-1]}
        raise Refused(message % found) from error


def read(content: bytes) -> list[Play]:
    export = _checked(content)
    players = {player.id: player for player in export.players}
    games = {game.id: game for game in export.games}
    venues: dict[int | None, str] = {place.id: place.called for place in export.locations or ()}
    plays, row = [], 2
    for number, play in enumerate(export.plays, 1):
        entries = play.player_scores or []
        try:
            game, seated = games[play.game_ref_id], [players[e.player_ref_id] for e in entries]
        except KeyError as error:
            message = _("Play %(number)s has a game or a player that the export does not list.")
            raise Refused(message % {"number": number}) from error
        plays.append(
            Play(
                number,
                row,
                (play.play_date or "").strip(),
                game,
                venues.get(play.location_ref_id, ""),
                seated,
                entries,
                in_teams=bool(play.uses_teams),
                is_ignored=bool(play.ignored or play.incomplete),
            )
        )
        row += len(entries)
    if not plays:
        raise Refused(_("This export of BG Stats holds no plays."))
    return plays


def rows(plays: Sequence[Play]) -> Iterator[list[str]]:
    """A row for each player of each play, as the file has them."""
    yield [*HEADER]
    for play in plays:
        start = [str(play.number), play.date, play.game.called, play.venue]
        for player, entry in zip(play.players, play.entries, strict=True):
            marks = [str(entry.rank or ""), "✓" if entry.winner else ""]
            yield [*start, player.called, entry.score or "", *marks]
