"""The routes that write. A key may do here what a scorekeeper may, in what is private too."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Router, Schema
from ninja.security import HttpBearer

from brackets.actions import results as bracket_results
from brackets.actions.stages import going_on_notice
from brackets.engine.outcomes import Outcome
from brackets.engine.play import Pairing
from brackets.models import Bracket
from brackets.shortcuts import open_match
from league.actions import nights, partners, round_checks, tables
from league.actions.conflicts import Stale
from league.errors import Refused
from league.models import Player, Season, Table
from league.models.moments import this_night
from league.models.writes import apply_points
from league.rules import names
from leaguenight.api import errors
from leaguenight.api.bodies import LARGEST_BODY, CheckInIn, CorrectionIn, MatchIn, RoundIn, TableIn
from leaguenight.api.errors import Problem, not_found, refusals_as
from leaguenight.api.idempotency import ApiWrite, described_header
from leaguenight.api.responses import (
    CheckInOut,
    RoundOut,
    SavedMatchOut,
    SavedTableOut,
    TableOut,
    match_out,
)
from leaguenight.api.results import Results, named, results_of
from leaguenight.keys import actions as keys
from leaguenight.keys.models import ApiKey

View = Callable[..., Any]
Json = dict[str, Any]
Host = TypeVar("Host", Season, Bracket)


class Key(HttpBearer):
    openapi_description = "An organizer makes one under Organize, or with the command api_key."

    def authenticate(self, request: HttpRequest, token: str) -> ApiKey | None:
        """A body is judged only once its sender is known."""
        if key := keys.with_secret(token.strip()):
            _require_body(request)
        return key


def _require_body(request: HttpRequest) -> None:
    length = request.META.get("CONTENT_LENGTH") or ""
    if length.isdecimal() and int(length) > LARGEST_BODY:
        raise Problem(413, *errors.BY_STATUS[413])
    if not request.body:
        raise Problem(400, "malformed_json", "The body is empty. Send a JSON object.")


router = Router(auth=Key())


def writable(
    method: str, path: str, answer: type[Schema], summary: str, *, adds: bool = False
) -> Callable[[View], View]:
    """Its view runs under the write lock, with `request.write`. One that `adds` answers 201."""
    status = 201 if adds else 200
    described = errors.described(*errors.CODES) | {"parameters": [described_header(adds)]}

    def register(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **given: Any) -> HttpResponse:
            write = request.write = ApiWrite(request, needs_retry_key=adds)  # type: ignore[attr-defined]
            return write.answer(status, lambda: view(request, **given))

        return router.api_operation(
            [method], path, response={status: answer}, summary=summary, openapi_extra=described
        )(guarded)

    return register


def _write(request: HttpRequest) -> ApiWrite:
    write: ApiWrite = request.write  # type: ignore[attr-defined]
    return write


def _called(model: type[Host], slug: str) -> Host:
    found: Host | None = model.objects.filter(slug=slug).first()
    if not found:
        raise not_found(f"There is no {model._meta.model_name} “{slug}”.")
    return found


def _require_open(season: Season) -> None:
    with refusals_as(409, "season_closed"):
        season.require_open()


@writable("POST", "/seasons/{slug:slug}/check-ins", CheckInOut, "Checks a player in or out tonight")
def check_in(request: HttpRequest, slug: str, sent: CheckInIn) -> Json:
    season, by = _called(Season, slug), _write(request).key.actor
    _require_open(season)
    if sent.state == "away" and not Player.objects.filter(key=names.key(sent.player)).exists():
        raise Refused(f"There is no player called {names.shown(sent.player)}.")
    if sent.partners and sent.state != "here":
        raise Refused("Partners check in together only with the state “here”.")
    [player, *others], new = named([sent.player, *sent.partners], by=by)
    nights.check_in(season, player, sent.state.replace("_", " "), by=by)
    if others:
        partners.check_in_together(season, [player, *others], by=by)
    return {
        "player_id": player.pk,
        "player": player.name,
        "state": sent.state,
        "night": this_night(),
        "new_players": new,
    }


@writable("POST", "/seasons/{slug:slug}/rounds", RoundOut, "Seats those who are free", adds=True)
def seat_round(request: HttpRequest, slug: str, sent: RoundIn) -> Json:
    season = _called(Season, slug)
    _require_open(season)
    made = nights.deal_and_open(season, sent.method, by=_write(request).key.actor)
    apply_points()  # So that the answer has its stakes.
    seated = list(season.seated_tables().filter(pk__in=made.filter(is_bye=False)))
    of_round = season.seated_tables().filter(played_at=seated[0].played_at)
    byes = of_round.filter(is_bye=True, status=Table.Status.FINISHED)
    return {
        "tables": [TableOut.from_orm(table).model_dump() for table in seated],
        "byes": [seat.player.name for bye in byes for seat in bye.seats],
    }


def _saved_table(season: Season, pk: int, results: Results) -> Json:
    apply_points()  # So that the answer has its points.
    table = season.seated_tables().get(pk=pk)
    warnings = [
        round_checks.doubled_in_round(table),
        "" if table.is_final else table.why_it_does_not_count,
    ]
    if table.multiplier != 1 and not season.point_system.multiplies:
        warnings.append("A multiplier applies only to a league's own points.")
    more = {"new_players": results.new_players, "warnings": list(filter(None, warnings))}
    return TableOut.from_orm(table).model_dump() | more


@writable("POST", "/seasons/{slug:slug}/tables", SavedTableOut, "Enters a table", adds=True)
def enter_table(request: HttpRequest, slug: str, sent: TableIn) -> Json:
    season, write = _called(Season, slug), _write(request)
    _require_open(season)
    results = results_of(sent, season, None, by=write.key.actor)
    table = tables.enter(
        season,
        sent.played_at or timezone.now(),
        results.places,
        write.token,
        by=write.key.actor,
        details=results.details,
        occasion=results.occasion,
        confirm=sent.confirm,
    )
    return _saved_table(season, table.pk, results)


def _editable(season: Season, pk: int) -> Table:
    if not (table := season.seated_tables().filter(pk=pk).first()):
        raise not_found(f"{season} has no table with the id {pk}.")
    with refusals_as(409, "table_locked"):
        tables.require_editable(table)
    if not table.is_final:
        _require_open(season)
    return table


@writable(
    "PUT",
    "/seasons/{slug:slug}/tables/{int:id}",
    SavedTableOut,
    "Corrects a table, or gives a seated one its result",
)
def correct_table(request: HttpRequest, slug: str, id: int, sent: CorrectionIn) -> Json:
    season, by = _called(Season, slug), _write(request).key.actor
    table = _editable(season, id)
    results = results_of(sent, season, table, by=by)
    tables.report(
        table,
        sent.played_at or table.played_at,
        results.places,
        table.version if sent.version is None else sent.version,
        by=by,
        may_change_finalists=False,
        details=results.details,
        occasion=results.occasion,
        confirm=sent.confirm,
    )
    return _saved_table(season, id, results)


def _playable(bracket: Bracket, number: int) -> Pairing:
    if pairing := open_match(bracket, number):
        return pairing
    tournament = bracket.tournament()
    with refusals_as(404, "not_found"):
        tournament.match(number)
    with refusals_as(409, "match_not_playable"):
        return tournament.playable(number)


@writable(
    "PUT",
    "/brackets/{slug:slug}/matches/{int:number}",
    SavedMatchOut,
    "Reports or corrects a match",
)
def report_match(request: HttpRequest, slug: str, number: int, sent: MatchIn) -> Json:
    bracket = _called(Bracket, slug)
    pairing = _playable(bracket, number)
    if sent.version is not None and not pairing.has_players_of(sent.version):
        raise Stale(
            f"That version is not this match's. It now reads “{pairing.summary}”.", pairing.version
        )
    winner, score, drawn = Outcome.named(pairing, sent.winner, sent.score)
    played = bracket_results.report(
        bracket,
        number,
        winner,
        score,
        by=_write(request).key.actor,
        version=sent.version,
        confirm=sent.confirm,
        drawn=drawn,
    )
    is_stage_correction = pairing.report and pairing.can_be_drawn
    notice = going_on_notice(bracket.tournament()) if is_stage_correction else ""
    return match_out(played) | {"warnings": [notice] if notice else []}
