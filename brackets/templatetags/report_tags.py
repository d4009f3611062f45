from django import template

from brackets.engine import outcomes

register = template.Library()
register.filter("corners", outcomes.corners)
