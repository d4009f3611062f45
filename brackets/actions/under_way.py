"""Keeps note of which brackets are being played tonight. Call these under the write lock."""

from brackets.actions.counting import may_be_over
from brackets.models import Bracket, UnderWay
from league.models import versions
from league.models.moments import this_night
from league.models.writes import invalidate


def mark(bracket: Bracket) -> None:
    if not UnderWay.objects.filter(bracket=bracket, night=this_night()).exists():
        UnderWay.objects.update_or_create(bracket=bracket, defaults={"night": this_night()})


def review(bracket: Bracket) -> None:
    """After a change. Only putting its seeds in order does not make a bracket live."""
    if may_be_over(bracket) and bracket.tournament().is_over:
        UnderWay.objects.filter(bracket=bracket).delete()
        invalidate([versions.SITE])  # It has a champion, or another one.
    elif bracket.reports.exists():
        mark(bracket)
