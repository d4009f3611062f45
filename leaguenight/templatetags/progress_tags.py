"""A season's state depends on its brackets, which the league's own views know nothing of."""

from django import template

from league.models import Season
from leaguenight.pages import progress

register = template.Library()
register.filter("bracket_state", progress.state_of)


@register.filter
def season_state(season: Season) -> progress.State:
    return progress.states_of([season])[season]
