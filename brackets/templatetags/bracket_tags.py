"""How the league's pages show brackets, without the league importing them."""

from django import template
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from brackets import actions, pools, weekly
from brackets.actions.counting import counting_notice
from brackets.engine import play
from brackets.models import Bracket
from brackets.views import screen
from league.models import Player, Season, Table
from league.models.moments import this_night
from league.tonight import Night
from league.web.access import visible

register = template.Library()
register.filter("qualifying_notice", actions.qualifying_notice)
register.filter("pools", pools.pools)
register.filter("swiss_rounds", pools.swiss_rounds)
register.filter("counting_notice", counting_notice)
register.filter("latecomers", weekly.latecomers)
RECENT_BRACKETS = 10
RECENT_WEEKS = 5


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


@register.simple_tag
def careers_in(bracket: Bracket) -> dict[int, int]:
    """Player ids by entrant id. Someone in a private bracket may have no public career."""
    players = bracket.entrants.exclude(player=None).values_list("id", "player")
    return dict(players) if bracket.is_public else {}


@register.filter
def career_of(careers: dict[int, int], entrant: play.Entrant) -> int | None:
    return careers.get(entrant.id)


@register.simple_tag
def recent_weeklies(request: HttpRequest, season: Season) -> QuerySet:
    weeklies = visible(request, Bracket).filter(counts_in=season)
    return weeklies.order_by("-began_at", "-id")[:RECENT_WEEKS]


@register.simple_tag
def bracket_of(request: HttpRequest, table: Table) -> Bracket | None:
    """Whose final ranks a table is, if the visitor may see it. One query serves a whole page."""
    if not table.from_bracket:
        return None
    by_table: dict[int, Bracket] = vars(request).setdefault("brackets_by_table", {})
    seasons_read = vars(request).setdefault("seasons_with_brackets", set())
    if table.season_id not in seasons_read:
        seasons_read.add(table.season_id)
        weeklies = visible(request, Bracket).filter(table__season=table.season_id)
        by_table.update((bracket.table_id, bracket) for bracket in weeklies)
    return by_table.get(table.pk)


@register.simple_tag
def season_counted_in(request: HttpRequest, bracket: Bracket) -> Season | None:
    if not bracket.counts_in_id:
        return None
    return visible(request, Season).filter(pk=bracket.counts_in_id).first()


@register.simple_tag
def bracket_night(night: Night) -> weekly.BracketNight:
    return weekly.BracketNight(night)


@register.simple_tag
def brackets_tonight(request: HttpRequest, season: Season, with_private: bool = False) -> QuerySet:
    """The season's playoffs and weeklies that are being played."""
    brackets = Bracket.objects.all() if with_private else visible(request, Bracket)
    ours = Q(season=season) | Q(counts_in=season)
    return brackets.filter(ours, under_way__night=this_night()).order_by("-id")


@register.simple_tag
def floors_tonight(
    request: HttpRequest, season: Season, with_private: bool = False
) -> list[screen.InBrief]:
    return list(map(screen.in_brief, brackets_tonight(request, season, with_private)))
