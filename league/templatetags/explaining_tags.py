"""Templates reach a season's point system through these."""

from django import template

from league.models import Result, Season
from league.views import explaining

register = template.Library()
register.filter("explaining", explaining.template)


@register.filter
def has_forecast(season: Season) -> bool:
    return explaining.of(season).HAS_FORECAST


@register.filter
def paid_in(result: Result, season: Season) -> int | None:
    return explaining.of(season).paid(result)
