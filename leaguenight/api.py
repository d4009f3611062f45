"""The read-only JSON API. Whoever asks, it shows only what an outsider's pages show."""

from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import wraps
from typing import Annotated, Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from ninja import Field, NinjaAPI, Schema
from ninja.openapi.docs import DocsBase
from ninja.pagination import LimitOffsetPagination, paginate

from brackets.engine.play import Pairing, State
from brackets.models import Bracket, Entrant
from league import names, standings
from league.models import Member, Player, Result, Season, Standing, Table
from league.scoring import Rules, as_points
from league.views.caching import any_write, public

Points = Annotated[Decimal, Field(description="Text with two decimals, so that it stays exact")]
PARAMETERS = ("limit", "offset", "night", "name", "state")


class OwnDocs(DocsBase):
    """Swagger UI and Redoc need a looser content policy than ours."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        return render(request, "api.html", {"schema": api.get_openapi_schema()})


class Paging(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=500)
        offset: int = Field(0, ge=0, le=10**9)


def for_anyone(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    cached = public(any_write, reads=PARAMETERS)(view)

    @wraps(view)
    def shared(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        with translation.override("en"):  # Programs read it.
            response = cached(request, **kwargs)
        response["Access-Control-Allow-Origin"] = "*"  # A stream overlay is a page of its own.
        response["Access-Control-Expose-Headers"] = "ETag"
        return response

    return shared


def with_preflight(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A browser asks first, before it lets another site's script send If-None-Match."""

    @wraps(view)
    def answer(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if request.method != "OPTIONS":
            return view(request, **kwargs)
        allowed = {
            "Allow": "GET, HEAD, OPTIONS",
            "Access-Control-Allow-Origin": "*",
            "Access-Control-Allow-Methods": "GET, HEAD",
            "Access-Control-Allow-Headers": "If-None-Match",
            "Access-Control-Max-Age": "86400",
        }
        return HttpResponse(status=204, headers=allowed)

    return answer


api = NinjaAPI(
    title="League Night", version="1", urls_namespace="api", docs=OwnDocs(), docs_url="/docs"
)
api.add_decorator(for_anyone, mode="view")
api.add_decorator(with_preflight, mode="view")


def readable(path: str, **options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A GET route that also answers HEAD and OPTIONS, which the schema leaves out."""

    def register(view: Callable[..., Any]) -> Callable[..., Any]:
        unlisted: dict[str, Any] = options | {"include_in_schema": False}
        api.api_operation(["HEAD", "OPTIONS"], path, **unlisted)(view)
        return api.get(path, **options)(view)

    return register


def _points(hundredths: int | None) -> Decimal | None:
    return None if hundredths is None else as_points(hundredths)


def _season(slug: str) -> Season:
    return get_object_or_404(Season, slug=slug, is_public=True)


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
    champions: list[str] = Field(description="The final table's winners: several, if they tied")
    champion: str | None = Field(description="Their names as one text, or null if there are none")


class StandingOut(Schema):
    rank: int | None
    player_id: int
    player: str
    points: Points
    tables: int
    wins: int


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
    is_final: bool
    counts: bool
    ranked: int | None
    weight: Decimal | None
    stake: Points | None
    multiplier: Decimal = Field(alias="occasion.multiplier")
    game: str
    venue: str
    results: list[SeatOut] = Field(alias="seats")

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


class EntrantOut(Schema):
    id: int
    name: str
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


def _standings(season: Season) -> list[dict[str, Any]]:
    lines = standings.leaderboard(season)
    return [vars(line) | {"player": line.name, "points": as_points(line.points)} for line in lines]


def _with_champions(seasons: list[Season]) -> list[dict[str, Any]]:
    champions_of = standings.champions_of(seasons)
    rows = []
    for season in seasons:
        champions = champions_of[season.pk]
        champion = names.listed(champions) or None
        rows.append(
            vars(season) | {"rules": season.rules, "champions": champions, "champion": champion}
        )
    return rows


def _players() -> Any:
    ranked = Standing.objects.filter(season__is_public=True)
    expected = Member.objects.filter(season__is_public=True)
    seated = Result.objects.filter(table__season__is_public=True, table__counts=False)
    entered = Entrant.objects.filter(bracket__is_public=True)
    return Player.listed().filter(
        Q(pk__in=ranked.values("player"))
        | Q(pk__in=expected.values("player"))
        | Q(pk__in=seated.values("player"))
        | Q(pk__in=entered.values("player"))
    )


def _match(pairing: Pairing) -> dict[str, Any]:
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
    }


@readable("/", include_in_schema=False)
def index(request: HttpRequest) -> dict[str, str]:
    parts = ("seasons", "players", "brackets", "docs", "openapi.json")
    return {part: request.build_absolute_uri(part) for part in parts}


@readable("/seasons", response=list[SeasonOut], summary="The public seasons")
@paginate(Paging)
def seasons(request: HttpRequest) -> Any:
    return _with_champions(list(Season.objects.filter(is_public=True)))


@readable("/seasons/{slug:slug}", response=SeasonOut, summary="A season and its rules")
def season(request: HttpRequest, slug: str) -> dict[str, Any]:
    [found] = _with_champions([_season(slug)])
    return found


@readable("/seasons/{slug:slug}/standings", response=list[StandingOut], summary="Its leaderboard")
@paginate(Paging)
def season_standings(request: HttpRequest, slug: str) -> Any:
    return _standings(_season(slug))


@readable(
    "/seasons/{slug:slug}/tables", response=list[TableOut], summary="Its tables, newest first"
)
@paginate(Paging)
def season_tables(request: HttpRequest, slug: str, night: date | None = None) -> Any:
    tables = _season(slug).seated_tables().reverse()
    return tables.filter(night=night) if night else tables


@readable("/seasons/{slug:slug}/tables/{int:id}", response=TableOut, summary="One table")
def table(request: HttpRequest, slug: str, id: int) -> Table:
    return get_object_or_404(_season(slug).seated_tables(), pk=id)


@readable(
    "/players", response=list[PlayerOut], summary="Players, or those with some text in their name"
)
@paginate(Paging)
def players(request: HttpRequest, name: str = "") -> Any:
    found = _players().filter(key__contains=names.key(name))
    return sorted(found, key=lambda player: names.bare(player.name))


@readable(
    "/players/{int:id}", response=PlayerDetailOut, summary="A player's standing in each season"
)
def player(request: HttpRequest, id: int) -> dict[str, Any]:
    found = get_object_or_404(_players(), pk=id)
    played = Season.objects.filter(is_public=True, standings__player=found)
    lines = [
        line | {"season": s.slug}
        for s in played
        for line in _standings(s)
        if line["player_id"] == id
    ]
    return {"id": id, "name": found.name, "seasons": lines}


@readable("/brackets", response=list[BracketOut], summary="The public brackets")
@paginate(Paging)
def brackets(request: HttpRequest) -> Any:
    return Bracket.objects.filter(is_public=True).order_by("-id")


@readable("/brackets/{slug:slug}", response=BracketDetailOut, summary="A bracket and its entrants")
def bracket(request: HttpRequest, slug: str) -> dict[str, Any]:
    found = get_object_or_404(Bracket, slug=slug, is_public=True)
    draw = found.draw()
    entrants = [e._asdict() | {"final_rank": draw.ranks.get(e)} for e in draw.entrants]
    return vars(found) | {"champion": draw.champion and draw.champion.name, "entrants": entrants}


@readable(
    "/brackets/{slug:slug}/matches",
    response=list[MatchOut],
    summary="Its matches, in the order of play",
)
@paginate(Paging)
def matches(request: HttpRequest, slug: str, state: State | None = None) -> Any:
    draw = get_object_or_404(Bracket, slug=slug, is_public=True).draw()
    return [_match(pairing) for pairing in draw.matches if state in (None, pairing.state)]
