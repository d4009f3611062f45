"""/play/, which answers "where do I go?"."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from leaguenight.play.actions.phones import visit_of
from leaguenight.play.views import joining
from leaguenight.play.views.access import phone_of


@never_cache
def play(request: HttpRequest) -> HttpResponseBase:
    phone = phone_of(request)
    if not (visit := visit_of(phone)):
        return joining.outside(request, phone)
    return render(request, "play/base.html", {"visit": visit})
