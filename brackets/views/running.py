"""Running a bracket: results, corrections and withdrawals."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from brackets import actions, weekly
from brackets.actions.stages import going_on_notice
from brackets.engine.play import Pairing
from brackets.floor import floor_of
from brackets.models import Bracket
from brackets.views import following, picture, staging
from brackets.views.forms import ConfirmingForm, bracket_or_gone
from brackets.views.match_form import MatchForm
from brackets.views.public import on_paper
from league.errors import Refused
from league.web.access import organizer_page, scorekeeper_page, who
from league.web.cache import any_write, cached_page
from league.web.fields import posted
from league.web.forms import refusals_on
from league.web.responses import form_page, page_or_part
from league.web.saving import Gone, saving


@scorekeeper_page
@cached_page(any_write)  # For its 304s. A signed-in page is never kept.
def run(request: HttpRequest, slug: str) -> HttpResponse:
    if request.headers.get("HX-Target") == "said":  # After a save in place.
        return render(request, "brackets/run.html#said")
    bracket = bracket_or_gone(slug)
    draw = bracket.draw()
    context = {"bracket": bracket, "draw": draw, "panels": picture.panels(draw), "running": True}
    floor = floor_of(bracket, draw)
    latest_first = bracket.reports.order_by("-id").values_list("number", flat=True)
    context |= {
        "floor": floor,
        "whereabouts": following.everyone(draw, floor),
        "played": [draw.match(number) for number in latest_first if number in draw.reports],
        "leavers": weekly.leavers(bracket, draw),
        "withdrawn": [entrant.name for entrant in draw.entrants if entrant.withdrawn],
        "resting": staging.resting(draw),
        "going_on_notice": going_on_notice(draw),
    }
    return page_or_part(request, "brackets/run.html", "live", context | on_paper(draw))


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
        "bracket": bracket,
        "form": form,
        "draw": bracket.draw(),
        "warning": form.warning,
        "entrant": entrant,
    }
    return form_page(request, "brackets/entrants.html", context)
