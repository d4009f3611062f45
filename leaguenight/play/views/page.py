"""/play/, which answers "where do I go?".

It is one player's own, so it is never kept. A poll is a 304 unless that player's page has changed,
and if other people's results have only moved their rank, it is sent that line alone.
"""

import hashlib
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified
from django.shortcuts import render
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh, retarget

from league.models import reading, versions
from league.web.responses import is_htmx
from leaguenight.play.actions.phones import Visit, visit_of
from leaguenight.play.views import joining, whereabouts
from leaguenight.play.views.access import phone_of
from leaguenight.play.views.my_night import MyNight

PART = "my-night"  # The id of what polls.
POLL_SECONDS = 4  # So that a call shows within 5.
TRIGGER = f"every {POLL_SECONDS}s, wake"


class Version(NamedTuple):
    rest: str
    rank: str

    @property
    def etag(self) -> str:
        return f'W/"{self.rest}-{self.rank}"'

    def has_rest_of(self, etag: str) -> bool:
        return etag.startswith(f'W/"{self.rest}-')


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def _look(request: HttpRequest, visit: Visit) -> tuple[MyNight, Version]:
    written = _digest(versions.read([versions.ANY_WRITE]))
    mine = MyNight(visit, whereabouts.of(visit.player.pk, visit.night, written))
    return mine, Version(_digest(visit.player.pk, visit.night.pk, get_language(), written), "")


def _answer(request: HttpRequest, visit: Visit) -> HttpResponse:
    mine, version = _look(request, visit)
    request.META["PART_ETAG"] = version.etag
    context = {"visit": visit, "mine": mine, "season": mine.season, "trigger": TRIGGER}
    if not is_htmx(request):
        return render(request, "play/page.html", context)
    shown = request.headers.get("If-None-Match", "")
    response: HttpResponse
    if shown == version.etag:
        response = HttpResponseNotModified()
    elif version.has_rest_of(shown):
        response = retarget(render(request, "play/parts/rank.html", context), "#my-rank")
    else:
        response = render(request, "play/page.html#night", context)
    response["ETag"] = version.etag
    return response


@never_cache
@require_safe
def play(request: HttpRequest) -> HttpResponseBase:
    asker = request.headers.get("HX-Trigger")
    with reading():
        phone = phone_of(request)
        visit = visit_of(phone)
        if asker and (asker == PART) != bool(visit):
            return HttpResponseClientRefresh()  # It has come in or gone out since it was drawn.
        if visit:
            return _answer(request, visit)
    return joining.outside(request, phone)
