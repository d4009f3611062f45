from decimal import Decimal

from django import template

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
