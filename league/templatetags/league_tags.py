from decimal import Decimal

from django import template
from django.template.base import Parser, Token
from django.utils.html import format_html

from league import names
from league.models import when
from league.scoring import as_points

register = template.Library()
register.filter("when", when)
register.filter("listed", names.listed)


@register.filter
def points(hundredths: int | None) -> str:
    return "" if hundredths is None else f"{as_points(hundredths)}".replace("-", "−")


@register.filter
def signed(hundredths: int | None) -> str:
    return f"+{points(hundredths)}" if hundredths and hundredths > 0 else points(hundredths)


@register.filter
def tone(change: int | None) -> str:
    """The CSS class for a change."""
    return "level" if not change else "gain" if change > 0 else "loss"


@register.filter
def percent(share: Decimal) -> str:
    return f"{Decimal(share).normalize():f}%"


@register.filter
def arrow(climbed: int) -> str:
    sign, word = ("▲", "up") if climbed > 0 else ("▼", "down")
    label = '<span aria-hidden="true">{}</span><span class="visually-hidden">{} </span>{}'
    return format_html(label, sign, word, abs(climbed))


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
