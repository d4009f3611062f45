"""What a phone may open. It is known by its own cookie, and never by a session or an address."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from league.saving import go_to, saves_once
from leaguenight.play.actions.phones import visit_of
from leaguenight.play.models import Phone

COOKIE = "phone"
REMEMBERED_SECONDS = 400 * 24 * 3600  # The most that browsers allow.
View = Callable[..., HttpResponseBase]


def phone_of(request: HttpRequest) -> Phone | None:
    return Phone.with_secret(request.COOKIES.get(COOKIE, ""))


def remember(response: HttpResponseBase, secret: str) -> None:
    response.set_cookie(
        COOKIE,
        secret,
        max_age=REMEMBERED_SECONDS,
        path=reverse("play"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def player_page(view: View) -> View:
    """The view is given the `Visit`, after the request. Anyone else is sent to /play/."""

    @wraps(view)
    @never_cache
    @require_http_methods(["GET", "HEAD", "POST"])
    @saves_once
    def guarded(request: HttpRequest, **route: Any) -> HttpResponseBase:
        if visit := visit_of(phone_of(request)):
            return view(request, visit, **route)
        if request.method == "POST":
            messages.warning(request, _("Nothing was saved: this phone is not in tonight's game."))
        return go_to(request, reverse("play"))

    return guarded
