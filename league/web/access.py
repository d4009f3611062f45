"""Who may see and do what. The roles are in `league/models/accounts.py`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from league import privacy
from league.errors import Refused
from league.models import Role, Season, role_of
from league.models.prepared import prepared
from league.web.cache import once_in_a_copy
from league.web.saving import Gone, View, go_to, saves_once


def open_page(view: View) -> View:
    """A page that may save, for anyone who has its address. It is never kept."""
    guarded: View = never_cache(require_http_methods(["GET", "HEAD", "POST"])(saves_once(view)))
    return guarded


def _page_for(needed: Role) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        @open_page
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return go_to(request, redirect_to_login(request.get_full_path())["Location"])
            if role_of(request.user) < needed:
                raise PermissionDenied
            return view(request, **kwargs)

        return guarded

    return guard


scorekeeper_page = _page_for(Role.SCOREKEEPER)
organizer_page = _page_for(Role.ORGANIZER)


def role(request: HttpRequest) -> dict[str, Any]:
    """Gives every template the visitor's `role`."""
    return {"role": lambda: role_of(request.user)}


def who(request: HttpRequest) -> str:
    return request.user.get_username()


def visible(request: HttpRequest, model: Any) -> QuerySet:
    """The seasons or brackets that this visitor may read."""
    return privacy.visible_to(request.user, model)


@prepared
def _seasons_at(slug: str) -> QuerySet:
    return Season.objects.filter(slug=slug)


def season_or_404(request: HttpRequest, slug: str) -> Season:
    found: list[Season] = once_in_a_copy(request, ("season", slug), lambda: _seasons_at(slug))
    if not (found and privacy.may_read(request.user, found[0])):
        raise Http404
    return found[0]


def open_season(request: HttpRequest, slug: str) -> Season:
    """For the pages that run a night. A closed season has none, and its own page says why."""
    season = season_or_404(request, slug)
    try:
        season.require_open()
    except Refused as refusal:
        raise Gone(str(refusal), reverse("tonight", args=[slug])) from refusal
    return season
