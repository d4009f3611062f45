from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, label: str, route: str, *args: object, also: str = "") -> str:
    """A link in a row of tabs. It is marked on its own page, and on the routes named in `also`."""
    url = reverse(route, args=args)
    here = context.request.resolver_match
    if here and here.view_name in (route, *also.split()):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
