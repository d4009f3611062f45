import ipaddress
import logging
from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from league.db_errors import is_storage_fault, storage_fault
from league.errors import Refused
from league.files.limits import MAX_BYTES, TOO_LARGE
from leaguenight.server.error_pages import explain

Handler = Callable[[HttpRequest], HttpResponse]
FORM_OVERHEAD = 100_000
LARGEST_BODY = MAX_BYTES + FORM_OVERHEAD


def too_large() -> HttpResponse:
    return explain(_("That file is too large"), _(TOO_LARGE), 413)


def _is_ours(domain: str) -> bool:
    """Whether this is one of our names, or a bare address, which no outside name can rebind to."""
    if validate_host(domain, settings.HOST_NAMES):
        return True
    try:
        ipaddress.ip_address(domain.strip("[]"))
    except ValueError:
        return False
    return True


def refuse_strange_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_ours(split_domain_port(request.get_host())[0]):
            return HttpResponse(
                "This league does not answer to that name. Set LEAGUENIGHT_URL to its address.",
                content_type="text/plain",
                status=400,
            )
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > LARGEST_BODY:
            return too_large()
        return get_response(request)

    return middleware


def client_address(request: HttpRequest) -> str:
    """The address to throttle. Only the last forwarded entry is our own proxy's word."""
    forwarded = request.headers.get("X-Forwarded-For") if settings.BEHIND_HTTPS_PROXY else None
    return str(forwarded or request.META.get("REMOTE_ADDR", "")).rpartition(",")[2].strip()


def after_fault(request: HttpRequest, error: Exception) -> str:
    """Logs a failed database, and lets go of it. Gives what to tell the user."""
    logging.getLogger(__name__).error("Database fault at %r: %s", request.path, error)
    connection.close()
    return storage_fault(error)


class ExplainFaults(MiddlewareMixin):
    """Gives a plain page for what a user can mend, where the view had no better place for it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refused):
            return explain(_("Nothing was changed"), str(error), 409)
        if is_storage_fault(error):
            advice = after_fault(request, error)
            return explain(_("The league's data cannot be reached"), advice, 503)
        return None
