"""What carries the league's name and look: to every page, to a phone's home screen and as files."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.functional import SimpleLazyObject
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from league.web.cache import cached_page, is_published
from leaguenight.club import house_rules, palette
from leaguenight.club.careers import titles
from leaguenight.club.models import Club, StoredLogo
from leaguenight.server.assets import KEEP


def club(request: HttpRequest) -> dict[str, Any]:
    """The context of every page's header and menu. It is lazy, so a fragment costs no query."""
    if is_published(request):  # It is read once for the whole copy.
        return request.look  # type: ignore[attr-defined, no-any-return]
    return {"club": SimpleLazyObject(Club.current), "history_pages": SimpleLazyObject(titles.pages)}


@cached_page()
def rules(request: HttpRequest) -> HttpResponse:
    html = house_rules.as_html(Club.current().house_rules)
    return render(request, "club/house_rules.html", {"rules": mark_safe(html)})


@require_safe
def colours(request: HttpRequest, colour: str) -> HttpResponse:
    css = palette.stylesheet(f"#{colour}")
    return HttpResponse(css, content_type="text/css", headers={"Cache-Control": "max-age=86400"})


@require_safe
def logo(request: HttpRequest, shape: str) -> HttpResponse:
    picture = getattr(get_object_or_404(StoredLogo.objects.only(shape)), shape)
    is_current = request.GET.get("v") == Club.current().logo_version
    headers = {"Cache-Control": KEEP if is_current else "no-cache"}
    return HttpResponse(bytes(picture), content_type="image/png", headers=headers)


@cached_page()
def manifest(request: HttpRequest) -> HttpResponse:
    club = Club.current()
    described = {
        "name": str(club),
        "start_url": "./",
        # As an app of its own, it would lack the cookie by which the browser knows its player.
        "display": "browser",
        "theme_color": club.masthead,
        "background_color": club.masthead,
        "icons": [{"src": club.icon_url, "sizes": "512x512", "type": "image/png"}],
    }
    return JsonResponse(described, content_type="application/manifest+json")
