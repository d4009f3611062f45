"""Filters and tags that only format what a view has given them. None makes a query."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from django import template
from django.conf import settings
from django.template import RequestContext
from django.template.base import FilterExpression, Parser, Token
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.translation import gettext as _

from league.formats import decimals, details, number, ordinal, points, signed, tone
from league.history import phrases
from league.ledger.standings import Move
from league.models import Result, Season, Table, when
from league.models.rows import TableRow
from league.rules import names
from league.rules.scoring import by_side, plainly
from league.views import explaining
from league.web import cache

register = template.Library()
register.filter("when", when)
register.filter("listed", names.listed)
register.filter("read", phrases.read)
register.filter("explaining", explaining.template)
register.filter(explaining.has_forecast)
for formatter in (ordinal, points, signed, number, details, tone, by_side):
    register.filter(formatter)


@register.simple_tag
def languages_offered() -> list[tuple[str, str]]:
    """Each by its own name. Django's tag would translate "English" too."""
    return list(settings.LANGUAGES)


@register.filter
def grouped(value: Decimal) -> str:
    """A number in a sentence. In a sum it is left plain, as its formula has it."""
    return number_format(Decimal(plainly(value)), force_grouping=True).replace("-", "−")


@register.filter
def at(items: Any, key: object) -> object:
    return items[key]


@register.filter
def percent(share: Decimal) -> str:
    return decimals(f"{Decimal(share).normalize():f}%")


@register.filter
def each_signed(changes: list[int]) -> list[str]:
    return [signed(change) for change in changes]


@register.filter
def in_round(moment: datetime, numbers: Mapping[datetime, int]) -> str:
    """A round's number and time. `numbers` is from `rounds.numbers`."""
    return _("Round %(number)s · %(when)s") % {"number": numbers[moment], "when": when(moment)}


@register.filter
def round_of(table: Table | TableRow, numbers: Mapping[datetime, int]) -> str:
    """A final is in no round, so it has only its time."""
    return when(table.played_at) if table.is_final else in_round(table.played_at, numbers)


@register.filter
def lack_a_rank(lines: Iterable[Any]) -> bool:
    return not all(line.rank for line in lines)


@register.filter
def leave_someone_unranked(moves: list[Move]) -> bool:
    return any((move.after.tables or move.after.points) and not move.after.rank for move in moves)


@register.filter
def partners(side: list[Result]) -> str:
    return names.together(seat.player for seat in side)


@register.filter
def worth_in(table: Table, season: Season) -> str:
    return explaining.of(season).worth(table)


@register.filter
def paid_in(result: Result, season: Season) -> int | None:
    return explaining.of(season).paid(result)


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, label: str, route: str, *args: object, also: str = "") -> str:
    """A link in a row of tabs. It is marked on its own page, and on the routes named in `also`."""
    url = reverse(route, args=args)
    here = context.request.resolver_match
    if here and here.view_name in (route, *also.split()):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


class Capture(template.Node):
    def __init__(self, name: str, nodelist: template.NodeList) -> None:
        self.name, self.nodelist = name, nodelist

    def render(self, context: template.Context) -> str:
        context[self.name] = self.nodelist.render(context)
        return ""


@register.tag
def capture(parser: Parser, token: Token) -> Capture:
    """`{% capture name %}…{% endcapture %}` keeps what it encloses, to be used more than once."""
    nodelist = parser.parse(["endcapture"])
    parser.delete_first_token()
    return Capture(token.split_contents()[1], nodelist)


class OnceInACopy(template.Node):
    def __init__(self, varies_by: list[FilterExpression], nodelist: template.NodeList) -> None:
        self.varies_by, self.nodelist = varies_by, nodelist

    def render(self, context: Any) -> str:
        key = self, *(value.resolve(context) for value in self.varies_by)
        request: Any = getattr(context, "request", None)  # An error page has none.
        return cache.once_in_a_copy(request, key, lambda: self.nodelist.render(context))


@register.tag
def once_in_a_copy(parser: Parser, token: Token) -> OnceInACopy:
    """A published copy draws what this encloses once for each value of its arguments."""
    nodelist = parser.parse(["end_once_in_a_copy"])
    parser.delete_first_token()
    return OnceInACopy(list(map(parser.compile_filter, token.split_contents()[1:])), nodelist)
