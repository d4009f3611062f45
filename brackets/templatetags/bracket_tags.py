"""How the league's pages show brackets, without the league importing them."""

from django import template
from django.db.models import QuerySet
from django.http import HttpRequest

from brackets import actions, pools
from brackets.models import Bracket
from league.models import Player, Season
from league.views.access import visible

register = template.Library()
register.filter("qualifying_notice", actions.qualifying_notice)
register.filter("pools", pools.pools)
register.filter("swiss_rounds", pools.swiss_rounds)
RECENT_BRACKETS = 10


@register.simple_tag
def playoffs_of(request: HttpRequest, season: Season) -> QuerySet:
    return visible(request, Bracket).filter(season=season)


@register.simple_tag
def bracket_finishes(request: HttpRequest, player: Player) -> list[tuple[Bracket, int | None]]:
    entries = player.entries.filter(bracket__in=visible(request, Bracket)).select_related("bracket")
    finishes = []
    for entry in entries.order_by("-bracket_id")[:RECENT_BRACKETS]:
        ranks = {entrant.id: rank for entrant, rank in entry.bracket.draw().ranks.items()}
        finishes.append((entry.bracket, ranks.get(entry.pk)))
    return finishes
