"""Which language a request is answered in. docs/languages.md gives the order."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, QueryDict, parse_cookie
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.translation.trans_real import parse_accept_lang_header

from league.web.cache import cached
from leaguenight.club.models import Club

PARAMETER = "lang"
# The API but for its manual, downloads, and files that hold no words.
NEVER_TRANSLATED = re.compile(
    r"^/api/v1/(?!docs$)|^/static/|^/healthz$|\.(csv|xlsx|json|svg|css|png)$"
)
# By route. A room reads these, so the browser that shows them has no say.
ON_THE_TV = {"season_screen", "bracket_screen", "play_screen", "play_tv"}
EMBEDDED = {"season_embed", "bracket_embed"}


def _ours(code: str) -> str | None:
    """The nearest that we have: pt-br for pt, and de for de-AT."""
    try:
        return translation.get_supported_language_variant(code.lower().replace("_", "-"))
    except LookupError:
        return None


def _named_in(query: str) -> str | None:
    return _ours(parse_qs(query).get(PARAMETER, [""])[-1]) if PARAMETER in query else None


def _of_the_address(meta: Mapping[str, Any]) -> str | None:
    """A part of a page follows its page, so an embed stays in its language with no cookie."""
    page = meta.get("HTTP_HX_CURRENT_URL", "").partition("#")[0]
    return _named_in(meta.get("QUERY_STRING", "")) or _named_in(page.partition("?")[2])


def _of_the_browser(meta: Mapping[str, Any]) -> str | None:
    chosen = parse_cookie(meta.get("HTTP_COOKIE", "")).get(settings.LANGUAGE_COOKIE_NAME)
    accepted = parse_accept_lang_header(meta.get("HTTP_ACCEPT_LANGUAGE", ""))
    codes = [chosen, *(code for code, weight in accepted if weight)]
    return next((ours for code in codes if code and (ours := _ours(code))), None)


def asked_for(meta: Mapping[str, Any]) -> str | None:
    """None leaves it to the league. This needs no database."""
    if NEVER_TRANSLATED.search(meta["PATH_INFO"]):
        return settings.LANGUAGE_CODE
    return _of_the_address(meta) or _of_the_browser(meta)


def of_the_league() -> str:
    with suppress(Error):  # The view meets the same fault, and explains it.
        return cached("language", [], Club.stored_language) or settings.LANGUAGE_CODE
    return settings.LANGUAGE_CODE


def _route(request: HttpRequest) -> str | None:
    return request.resolver_match.url_name if request.resolver_match else None


class ChoosesLanguage:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        named = _named_in(request.META.get("QUERY_STRING", ""))
        request.META["LEAGUES_LANGUAGE"] = of_the_league
        with translation.override(asked_for(request.META) or of_the_league()):
            response = self.get_response(request)
        if NEVER_TRANSLATED.search(request.path_info):
            return response
        patch_vary_headers(response, ["Accept-Language", "Cookie"])
        if named and _route(request) not in ON_THE_TV | EMBEDDED:
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                named,
                max_age=settings.LANGUAGE_COOKIE_AGE,
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
        return response

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> None:
        is_the_browsers = _of_the_browser(request.META) and not _of_the_address(request.META)
        if _route(request) in ON_THE_TV and is_the_browsers:
            translation.activate(of_the_league())
        if request.META.get("QUERY_STRING") and PARAMETER in request.GET:
            others = request.GET.copy()  # The admin would take it for a filter.
            del others[PARAMETER]
            request.META["QUERY_STRING"] = query = others.urlencode()
            request.GET = QueryDict(query)
