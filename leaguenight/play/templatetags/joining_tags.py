"""How the league's and the brackets' templates reach tonight's code."""

from typing import Any

from django import template
from django.http import HttpRequest

from brackets.models import Bracket
from league.models import Season
from leaguenight.play import cases
from leaguenight.play.models import OpenNight, Phone
from leaguenight.play.views.hosting import invitation

register = template.Library()


@register.simple_tag
def open_night_of(host: Season | Bracket) -> OpenNight | None:
    """A season's bracket is played in that season's night."""
    if isinstance(host, Season):
        return OpenNight.live().filter(season=host).first()
    own = OpenNight.live().filter(bracket=host).first()
    season = host.counts_in or host.season
    return own or (open_night_of(season) if season else None)


@register.simple_tag
def invitation_to(request: HttpRequest, night: OpenNight) -> dict[str, Any]:
    return invitation(request, "play_scan", night.code)


@register.simple_tag
def claims_in(night: OpenNight | None) -> list[Phone]:
    if not night:
        return []
    return list(night.phones.exclude(claims=None).select_related("claims").order_by("id")[:50])


@register.simple_tag
def cases_in(host: Season | Bracket) -> dict[str, list[cases.Case]]:
    """They outlast the night's code, so that no report is lost by ending it."""
    waiting = cases.waiting_in(host)
    return {
        "urgent": [case for case in waiting if case.needs_organizer],
        "unconfirmed": [case for case in waiting if not case.needs_organizer],
    }
