"""Running a bracket: results, corrections and withdrawals."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from brackets import actions
from brackets.actions.counting import counting_notice
from brackets.actions.stages import going_on_notice
from brackets.engine.play import Draw, Entrant, Pairing
from brackets.models import Bracket
from brackets.tonight import BracketRow, on_a_bye
from brackets.views import public
from brackets.views.forms import ConfirmingForm, bracket_or_gone, header
from brackets.views.match_form import MatchForm
from league.errors import Refused
from league.web.access import organizer_page, scorekeeper_page, who
from league.web.fields import posted
from league.web.forms import refusals_on
from league.web.responses import form_page
from league.web.saving import Gone, saving


def _resting(draw: Draw) -> list[Entrant]:
    """Whoever has a bye in the Swiss round that is being played."""
    if not (draw.opening and draw.opening.is_swiss) or draw.elimination or draw.is_over:
        return []
    byes = on_a_bye(draw)
    return [entrant for entrant in draw.entrants if entrant.id in byes]


def desk(request: HttpRequest, bracket: Bracket, row: BracketRow) -> dict[str, Any]:
    """The context of run.html, but for what it shows of the rest of the night."""
    draw = row.draw
    latest_first = bracket.reports.order_by("-id").values_list("number", flat=True)
    return (
        public.pictured(request, row)
        | header(bracket)
        | {
            "running": True,
            "played": [draw.match(number) for number in latest_first if number in draw.reports],
            "withdrawn": [entrant.name for entrant in draw.entrants if entrant.withdrawn],
            "resting": _resting(draw),
            "going_on_notice": going_on_notice(draw),
            "notices": [actions.qualifying_notice(bracket), counting_notice(bracket)],
        }
    )


def _playable(request: HttpRequest, bracket: Bracket, number: int) -> Pairing:
    draw = bracket.draw()
    draw.match(number)  # A match that never was is a plain refusal.
    try:
        return draw.playable(number)
    except Refused as refusal:
        message = str(refusal)
        if request.method == "POST":
            message = _("Your result was not saved. %(cause)s") % {"cause": refusal}
        raise Gone(message, reverse("run_bracket", args=[bracket.slug])) from refusal


@scorekeeper_page
def match(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    bracket, form = bracket_or_gone(slug), MatchForm(posted(request))
    if form.is_ready(bracket, number):
        with refusals_on(form), saving(request, form) as done:
            return done(f"{form.save(bracket, number, by=who(request))}.", "run_bracket", slug)

    pairing = _playable(request, bracket, number)
    form.show(pairing, request.GET.get("result", ""))
    context = {
        "bracket": bracket,
        "form": form,
        "pairing": pairing,
        "warning": form.warning,
        "back": reverse("run_bracket", args=[slug]),
    }
    return form_page(request, "brackets/match.html", context)


class WithdrawalForm(ConfirmingForm):
    withdraw = forms.IntegerField(required=False)
    reinstate = forms.IntegerField(required=False)


@organizer_page
def entrants(request: HttpRequest, slug: str) -> HttpResponse:
    bracket, form = bracket_or_gone(slug), WithdrawalForm(posted(request))
    entrant = None
    if form.is_valid():
        leaving, returning = form.cleaned_data["withdraw"], form.cleaned_data["reinstate"]
        with refusals_on(form), saving(request, form) as done:
            entrant = bracket.entrants.filter(pk=leaving or returning).first()
            if not entrant:
                raise Refused(gettext("That entrant is no longer in this bracket."))
            actions.set_withdrawn(
                bracket, entrant.pk, bool(leaving), by=who(request), **form.consent()
            )
            message = _("%(name)s has withdrawn.") if leaving else _("%(name)s is back in.")
            return done(message % {"name": entrant}, "run_bracket", slug)
    context = {
        **header(bracket),
        "form": form,
        "draw": bracket.draw(),
        "warning": form.warning,
        "entrant": entrant,
    }
    return form_page(request, "brackets/entrants.html", context)
