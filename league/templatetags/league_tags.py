from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django import template
from django.conf import settings
from django.template.base import Parser, Token
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.formats import decimals
from league.ledger import standings
from league.models import Result, Table, when
from league.rules import names
from league.rules.scoring import as_points, plainly

SEATS_ON_A_CARD = 24

register = template.Library()
register.filter("when", when)
register.filter("listed", names.listed)
register.filter("is_draw", standings.is_draw)


@register.simple_tag
def languages_offered() -> list[tuple[str, str]]:
    """Each by its own name. Django's tag would translate "English" too."""
    return list(settings.LANGUAGES)


@register.filter
def points(hundredths: int | None) -> str:
    return "" if hundredths is None else decimals(as_points(hundredths)).replace("-", "−")


@register.filter
def signed(hundredths: int | None) -> str:
    return f"+{points(hundredths)}" if hundredths and hundredths > 0 else points(hundredths)


@register.filter
def number(value: Decimal) -> str:
    return decimals(plainly(value)).replace("-", "−")


@register.filter
def grouped(value: Decimal) -> str:
    """A number in a sentence. In a sum it is left plain, as its formula has it."""
    return number_format(Decimal(plainly(value)), force_grouping=True).replace("-", "−")


@register.filter
def details(result: Result) -> str:
    """What else is known of a result, such as “score 42300 · 2 knockouts”."""
    said = []
    if result.score is not None:
        said.append(_("score %(score)s") % {"score": number(result.score)})
    if count := result.knockouts:
        said.append(ngettext("%(count)s knockout", "%(count)s knockouts", count) % {"count": count})
    if count := result.rebuys:
        said.append(ngettext("%(count)s rebuy", "%(count)s rebuys", count) % {"count": count})
    return " · ".join(said)


class Card(NamedTuple):
    seats: list[Result]
    more: int


@register.filter
def card(table: Table) -> Card:
    """The seats that fit on a table's card. It may have been fetched without most of the rest."""
    seats = table.seats
    seated = getattr(seats[0], "seated", len(seats)) if seats else 0
    return Card(seats[:SEATS_ON_A_CARD], max(seated - SEATS_ON_A_CARD, 0))


@register.filter
def at(items: list[object], index: int) -> object:
    return items[index]


@register.filter
def tone(change: int | None) -> str:
    """The CSS class for a change."""
    return "level" if not change else "gain" if change > 0 else "loss"


@register.filter
def percent(share: Decimal) -> str:
    return decimals(f"{Decimal(share).normalize():f}%")


@register.filter
def each_signed(changes: list[int]) -> list[str]:
    return [signed(change) for change in changes]


@register.filter
def arrow(climbed: int) -> str:
    places = abs(climbed)
    if climbed > 0:
        sign, words = "▲", ngettext("up %(count)s place", "up %(count)s places", places)
    else:
        sign, words = "▼", ngettext("down %(count)s place", "down %(count)s places", places)
    label = '<span aria-hidden="true">{}{}</span><span class="visually-hidden">{}</span>'
    return format_html(label, sign, places, words % {"count": places})


@register.filter
def in_round(moment: datetime, numbers: Mapping[datetime, int]) -> str:
    """A round's number and time. `numbers` is from `rounds.numbers`."""
    return _("Round %(number)s · %(when)s") % {"number": numbers[moment], "when": when(moment)}


@register.filter
def round_of(table: Table, numbers: Mapping[datetime, int]) -> str:
    """A final is in no round, so it has only its time."""
    return when(table.played_at) if table.is_final else in_round(table.played_at, numbers)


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
