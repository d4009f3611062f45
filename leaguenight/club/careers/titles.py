"""Who has won what, and where each entrant of a finished bracket came."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef, Q
from django.urls import reverse

from brackets.models import HAS_ENTRANTS, Bracket, tournaments_of
from league.ledger.facts import ORDER
from league.models import Result, Season, Table
from league.privacy import public
from league.rules import names, scoring
from league.web.cache import cached
from leaguenight.club.careers import public_rows


class Way(StrEnum):
    """How a title was won."""

    STANDINGS = "standings"
    FINAL_TABLE = "final table"
    PLAYOFF = "playoff"
    BRACKET = "bracket"
    WEEKLY = "weekly"  # A bracket that counts in a season. It is one night's win, and no title.


class Winner(NamedTuple):
    player_id: int | None  # None for a guest.
    name: str


class Title(NamedTuple):
    name: str
    slug: str
    way: Way
    night: date | None
    winners: list[Winner]
    is_demo: bool
    season_name: str = ""  # Of a playoff.

    @property
    def url(self) -> str:
        is_season = self.way in (Way.STANDINGS, Way.FINAL_TABLE)
        return reverse("leaderboard" if is_season else "bracket", args=[self.slug])

    def is_won_by(self, player_id: int) -> bool:
        return any(winner.player_id == player_id for winner in self.winners)


class Place(NamedTuple):
    rank: int
    of: int


@dataclass
class Honours:
    """Each list has the newest first."""

    titles: list[Title] = field(default_factory=list)
    weeklies: list[Title] = field(default_factory=list)
    places: dict[int, Place] = field(default_factory=dict)  # By entrant id.


def _of_season(season: Season, way: Way, night: date | None, winners: list[Winner]) -> Title:
    winners.sort(key=lambda winner: names.bare(winner.name))
    return Title(season.name, season.slug, way, night, winners, season.is_demo)


def _at_final_tables(seasons: dict[int, Season]) -> Iterator[Title]:
    finished = public_rows.final_tables().filter(status=Table.Status.FINISHED)
    last_finals = {final.season_id: final for final in finished.only("season", "night")}
    results = Result.objects.filter(table__in=finished)
    places: dict[int, dict[Winner, int]] = defaultdict(dict)
    for table_id, place, *player in results.values_list("table", ORDER, "player", "player__name"):
        if place:
            places[table_id][Winner(*player)] = place
    for season_id, final in last_finals.items():
        seats = places[final.pk]
        if seats and not scoring.is_draw(list(seats.values())):
            winners = [player for player, place in seats.items() if place == min(seats.values())]
            yield _of_season(seasons[season_id], Way.FINAL_TABLE, final.night, winners)


def _by_the_standings(seasons: dict[int, Season]) -> Iterator[Title]:
    """A private playoff changes nothing here, or the missing title would give it away."""
    undisputed = (
        public(Season)
        .filter(is_closed=True)
        .exclude(pk__in=public_rows.final_tables().values("season"))
        .exclude(Exists(public_rows.brackets().filter(season=OuterRef("pk"))))
    )
    last_nights = dict(undisputed.values_list("pk").annotate(Max("night_ranks__night")))
    leaders = public_rows.standings().filter(season__in=undisputed, rank=1)
    winners = defaultdict(list)
    for season_id, player_id, name in leaders.values_list("season", "player", "player__name"):
        winners[season_id].append(Winner(player_id, name))
    for pk in winners:
        yield _of_season(seasons[pk], Way.STANDINGS, last_nights[pk], winners[pk])


def _of_bracket(bracket: Bracket, winners: list[Winner], seasons: dict[int, Season]) -> Title:
    """The playoff of a private season is told as if it belonged to none."""
    title = Title(bracket.name, bracket.slug, Way.BRACKET, bracket.night, winners, bracket.is_demo)
    if bracket.season_id in seasons:
        return title._replace(way=Way.PLAYOFF, season_name=seasons[bracket.season_id].name)
    if bracket.counts_in_id:
        return title._replace(way=Way.WEEKLY)
    return title


def honours() -> Honours:
    """The whole league's. It plays each finished bracket again, so pages share it."""
    return cached("honours", [], _honours)


def _honours() -> Honours:
    seasons = {season.pk: season for season in public(Season)}
    found, won = Honours(), [*_at_final_tables(seasons), *_by_the_standings(seasons)]
    not_live = public_rows.brackets().filter(HAS_ENTRANTS, under_way=None)
    for bracket, tournament, members in tournaments_of(not_live):
        if not tournament.is_over:
            continue
        for entrant, rank in tournament.ranks.items():
            found.places[entrant.id] = Place(rank, len(tournament.lineup))
        if champion := tournament.champion:
            winners = [Winner(member.player_id, member.name) for member in members[champion.id]]
            won.append(_of_bracket(bracket, winners, seasons))
    for title in sorted(won, key=lambda title: (title.night or date.min, title.slug), reverse=True):
        (found.weeklies if title.way is Way.WEEKLY else found.titles).append(title)
    return found


class Pages(NamedTuple):
    """Which of the league's history pages have something to show."""

    champions: bool
    all_time: bool
    ratings: tuple[str, ...]  # Their names.


def pages() -> Pages:
    return cached("history pages", [], _pages)


def _pages() -> Pages:
    """Every page asks, so this reads only what invalidates the whole site, and plays nothing."""
    final = public_rows.final_tables().filter(season=OuterRef("pk"), status=Table.Status.FINISHED)
    final = final.filter(Q(results__place__gt=1) | Q(results__did_not_finish=True))  # No draw.
    playoff = public_rows.brackets().filter(season=OuterRef("pk"))
    seasons = public(Season)
    endings = list(seasons.values_list("is_closed", Exists(final), Exists(playoff), "rating"))
    is_won = any(
        has_final or (is_closed and not has_playoff)
        for is_closed, has_final, has_playoff, _rating in endings
    )
    brackets = set(public_rows.brackets().values_list("under_way", "rating").distinct())
    has_champions = is_won or any(not under_way for under_way, _rating in brackets)
    named = sorted(row[-1] for row in [*endings, *brackets] if row[-1])
    ratings = tuple({names.key(name): name for name in named}.values())
    return Pages(has_champions, has_champions or len(endings) > 1, ratings)
