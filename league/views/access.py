"""Who may see and do what. An organizer is a superuser; any other account is a scorekeeper."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from league.models import Season
from league.views.responses import is_htmx

View = Callable[..., HttpResponseBase]


def scorekeeper_page(view: View) -> View:
    @wraps(view)
    @never_cache
    @require_http_methods(["GET", "HEAD", "POST"])
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, **kwargs)
        login: HttpResponse = redirect_to_login(request.get_full_path())
        return HttpResponseClientRedirect(login["Location"]) if is_htmx(request) else login

    return guarded


def organizer_page(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied
        return view(request, **kwargs)

    return scorekeeper_page(guarded)


def who(request: HttpRequest) -> str:
    return request.user.get_username()


def visible(request: HttpRequest, model: Any) -> QuerySet:
    """The seasons or brackets that this visitor may read."""
    found: QuerySet = model.objects.all()
    return found if request.user.is_authenticated else found.filter(is_public=True)


def season_or_404(request: HttpRequest, slug: str) -> Season:
    season: Season = get_object_or_404(visible(request, Season), slug=slug)
    return season
