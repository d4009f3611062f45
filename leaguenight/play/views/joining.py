"""From the scan to being checked in."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from leaguenight.play.models import Phone


def outside(request: HttpRequest, phone: Phone | None) -> HttpResponseBase:
    """What /play/ answers, to a load or a poll, while a phone is not in tonight's game."""
    return render(request, "play/base.html")
