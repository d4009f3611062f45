from django import template

from brackets import pools
from brackets.engine import outcomes

register = template.Library()
register.filter("winner_choices", outcomes.winner_choices)
register.filter("pools", pools.pools)
register.filter("swiss_rounds", pools.swiss_rounds)
