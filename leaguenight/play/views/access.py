"""What a phone may open. It is known by its own cookie, and never by a session or an address."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from league.models import reading
from league.web.saving import go_to, saves_once
from leaguenight.play.actions.phones import visit_of
from leaguenight.play.models import OpenNight, Phone

COOKIE = "phone"
SCREEN_COOKIE = "screen"
REMEMBERED_SECONDS = 400 * 24 * 3600  # The most that browsers allow.
View = Callable[..., HttpResponseBase]


def phone_of(request: HttpRequest) -> Phone | None:
    return Phone.with_secret(request.COOKIES.get(COOKIE, ""))


def address_of(request: HttpRequest) -> str:
    """What its cookies belong to. The port is no part of that."""
    return split_domain_port(request.get_host())[0]


def remember(response: HttpResponseBase, secret: str, cookie: str = COOKIE) -> None:
    response.set_cookie(
        cookie,
        secret,
        max_age=REMEMBERED_SECONDS,
        path=reverse("play"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def open_page(view: View) -> View:
    """For any browser, whether it has been let in or not. It is never kept."""
    guarded: View = never_cache(require_http_methods(["GET", "HEAD", "POST"])(saves_once(view)))
    return guarded


def player_page(view: View) -> View:
    """The view is given the `Visit`, after the request. Anyone else is sent to /play/."""

    @wraps(view)
    @open_page
    def guarded(request: HttpRequest, **route: Any) -> HttpResponseBase:
        if visit := visit_of(phone_of(request)):
            return view(request, visit, **route)
        if request.method == "POST":
            messages.warning(request, _("Nothing was saved: this phone is not in tonight's game."))
        return go_to(request, reverse("play"))

    return guarded


def screen_page(view: View) -> View:
    """For the TV that has tonight's private link. The view is given the `OpenNight`."""

    @wraps(view)
    @never_cache
    @require_safe
    def guarded(request: HttpRequest, **route: Any) -> HttpResponseBase:
        with reading():
            night = OpenNight.with_screen_code(request.COOKIES.get(SCREEN_COOKIE, ""))
            if night and night.is_live:
                return view(request, night, **route)
        if night and night.host.is_public:
            public = "season_screen" if night.season else "bracket_screen"
            return go_to(request, reverse(public, args=[night.host.slug]))
        return go_to(request, reverse("play_tv"))

    return guarded
