"""Every error as JSON, with a stable code. docs/api.md lists them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.responses import NinjaJSONEncoder

from brackets.actions.results import ScoreDisagrees
from brackets.actions.storing import WouldClear
from league.actions.conflicts import Stale
from league.db_errors import is_storage_fault
from league.errors import Refused, Unconfirmed
from leaguenight.api.bodies import LARGEST_BODY
from leaguenight.api.responses import match_out
from leaguenight.server.middleware import after_fault

Handler = Callable[[HttpRequest], HttpResponse]
MOST_PROBLEMS = 20

CODES = {
    400: "`malformed_json`, `idempotency_key_missing`, `idempotency_key_invalid` or `bad_request`",
    401: "`unauthorized`",
    404: "`not_found`",
    409: "`stale`, `would_clear`, `wrong_total`, `score_disagrees`, `same_game`, "
    "`final_played`, "
    "`season_closed`, `table_locked`, `match_not_playable`, `already_saved` or `restored`",
    413: "`too_large`",
    422: "`invalid`, or from a write `refused` or `idempotency_key_reused`",
    503: "`unavailable`",
}
# For what goes wrong before a request reaches its route, or after.
BY_STATUS = {
    400: ("bad_request", "The Host header is none of this league's names, or cannot be read."),
    404: ("not_found", "The API has no such address. /api/v1/docs lists them."),
    408: ("cut_short", "The request did not arrive whole, so nothing was saved."),
    413: ("too_large", f"A body can have {LARGEST_BODY:,} bytes at most."),
    500: ("server_error", "Something went wrong on our side. The server's log names the cause."),
    503: ("unavailable", "The server is busy, or has no room. Nothing was saved. Try again."),
}


class Problem(Exception):
    """`more` has the other fields of `ErrorOut`."""

    def __init__(self, status: int, code: str, message: str, **more: Any) -> None:
        super().__init__(message)
        self.status, self.body = status, {"code": code, "message": message, **more}

    def response(self) -> HttpResponse:
        response = JsonResponse(self.body, NinjaJSONEncoder, status=self.status)
        response["Cache-Control"] = "no-store"
        if self.status == 401:
            response["WWW-Authenticate"] = "Bearer"
        if self.status == 503:
            response["Retry-After"] = "5"
        return response


def described(*statuses: int) -> dict[str, Any]:
    """A route's errors, for its OpenAPI description."""
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorOut"}}}
    answers = {status: {"description": CODES[status], "content": content} for status in statuses}
    return {"responses": answers}


def not_found(message: str) -> Problem:
    return Problem(404, "not_found", message, detail="Not Found")


def wrong_method(allowed: list[str]) -> HttpResponse:
    methods = ", ".join(allowed)
    response = Problem(405, "method_not_allowed", f"This address takes {methods}.").response()
    response["Allow"] = methods
    return response


@contextmanager
def refusals_as(status: int, code: str) -> Iterator[None]:
    """Gives an action's refusal its code."""
    try:
        yield
    except (ScoreDisagrees, WouldClear) as question:
        message = f'{str(question).strip()}\nSend "confirm": true to go ahead.'
        cleared = [match_out(pairing) for pairing in question.cleared]
        raise Problem(409, question.code, message, cleared=cleared) from question
    except Unconfirmed as question:
        message = f'{question} Send "confirm": true to save it anyway.'
        raise Problem(409, question.code, message) from question
    except Stale as stale:
        raise Problem(409, "stale", str(stale), version=stale.version or None) from stale
    except Refused as refusal:
        raise Problem(status, code, str(refusal)) from refusal


def _invalid(found: list[dict[str, Any]]) -> Problem:
    detail, said = [], []
    for problem in found[:MOST_PROBLEMS]:
        source, *where = problem["loc"]
        if source == "body":
            where = where[1:]  # The first is our own name for the body.
        detail.append(problem | {"loc": [source, *where]})
        said.append(f"{'.'.join(map(str, where)) or source}: {problem['msg']}.")
    return Problem(422, "invalid", " ".join(said), detail=detail)


def _problem_of(request: HttpRequest, error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, AuthenticationError):
        message = "Send Authorization: Bearer KEY, with a key that an organizer has not revoked."
        return Problem(401, "unauthorized", message)
    if isinstance(error, HttpError):  # From the parser.
        return Problem(400, "malformed_json", f"The body is not JSON: {error.__cause__}.")
    if isinstance(error, ValidationError):
        return _invalid(error.errors)
    if isinstance(error, Http404):
        return not_found("There is no such thing, or it is not public.")
    if is_storage_fault(error):
        return Problem(503, "unavailable", after_fault(request, error))
    raise error


def answer_to(request: HttpRequest, error: Exception) -> HttpResponse:
    """A bug of ours is raised again, for Django to log."""
    return _problem_of(request, error).response()


def is_for_api(path: str) -> bool:
    return path.startswith("/api/")


def in_json(status: int) -> HttpResponse:
    """What a program gets in place of an error page."""
    return Problem(status, *BY_STATUS[status]).response()


def errors_in_json(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code not in BY_STATUS or not is_for_api(request.path):
            return response
        is_json = response.get("Content-Type", "").startswith("application/json")
        return response if is_json else in_json(response.status_code)

    return middleware
