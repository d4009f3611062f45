"""Sign-ins that last for as long as they are used."""

import time
from contextlib import suppress
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.messages.storage.base import BaseStorage
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.messages.storage.fallback import FallbackStorage
from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse

from league.web.responses import is_probe
from league.web.saving import is_from_a_player

RENEWED = "renewed_at"
DAY = 24 * 3600


def _is_due(request: HttpRequest) -> bool:
    if RENEWED in request.session:
        return bool(time.time() - request.session[RENEWED] >= DAY)
    signed_in_at = getattr(request.user, "last_login", None)
    return not signed_in_at or time.time() - signed_in_at.timestamp() >= DAY


class RenewingSessions(SessionMiddleware):
    """Renews once a day. SESSION_SAVE_EVERY_REQUEST would make every page a write."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> Any:
        session = request.session
        # A probe's answer reaches no browser, and so nor would the renewed cookie.
        if session.accessed and SESSION_KEY in session and not is_probe(request):
            if session.modified:
                session[RENEWED] = time.time()
            elif _is_due(request):
                session[RENEWED] = time.time()
                with suppress(SessionInterrupted):
                    return super().process_response(request, response)
                session.modified = False  # A full disk must not take the page away.
        return super().process_response(request, response)


def message_storage(request: HttpRequest) -> BaseStorage:
    """Messages that overflow their cookie go to a session, which a player's phone never has."""
    return CookieStorage(request) if is_from_a_player(request) else FallbackStorage(request)
