"""Running a bracket: results, corrections and withdrawals."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.html import escape

from brackets import actions
from brackets.engine import scores
from brackets.models import Bracket
from brackets.views import picture
from league.saving import SavingForm, refusals_on
from league.views.access import organizer_page, scorekeeper_page, who
from league.views.caching import public_page
from league.views.organize.forms import posted
from league.views.responses import done, form_page, page_or_part


@scorekeeper_page
@public_page  # For its 304s. A signed-in page is never kept.
def run(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = get_object_or_404(Bracket, slug=slug)
    draw = bracket.draw()
    context = {"bracket": bracket, "draw": draw, "panels": picture.panels(draw), "running": True}
    return page_or_part(request, "brackets/run.html", "live", context)


class MatchForm(SavingForm):
    score = forms.CharField(
        label="Score, if you like", required=False, max_length=scores.MAX_LENGTH
    )
    version = forms.CharField(widget=forms.HiddenInput)
    winner = forms.IntegerField(required=False)  # Each player's button. None removes the result.


@scorekeeper_page
def match(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    bracket = get_object_or_404(Bracket, slug=slug)
    data = request.POST.copy() if request.method == "POST" else None
    form = MatchForm(data)
    context: dict[str, Any] = {"bracket": bracket, "form": form}
    if form.is_valid() and "winner" in request.POST:
        with refusals_on(form):
            try:
                confirm = request.POST.get("confirm", "")
                played = actions.report(
                    bracket, number, **form.cleaned_data, by=who(request), confirm=confirm
                )
                return done(request, f"{played}.", "run_bracket", slug)
            except actions.WouldClear as warning:
                context["warning"] = warning

    pairing = context["pairing"] = bracket.draw().playable(number)
    form.initial = {"score": pairing.score, "version": pairing.version}
    form.fields["score"].help_text = escape("Such as 2-1: {}, then {}.".format(*pairing.labels))
    if data and form.non_field_errors():  # The change has now been shown.
        data["version"] = pairing.version
    return form_page(request, "brackets/match.html", context)


class WithdrawalForm(SavingForm):
    withdraw = forms.IntegerField(required=False)
    reinstate = forms.IntegerField(required=False)


@organizer_page
def entrants(request: HttpRequest, slug: str) -> HttpResponse:
    bracket, form = get_object_or_404(Bracket, slug=slug), WithdrawalForm(posted(request))
    context: dict[str, Any] = {"bracket": bracket, "form": form}
    if form.is_valid():
        leaving, returning = form.cleaned_data["withdraw"], form.cleaned_data["reinstate"]
        entrant = get_object_or_404(bracket.entrants, pk=leaving or returning)
        try:
            confirm = request.POST.get("confirm", "")
            actions.set_withdrawn(
                bracket, entrant.pk, bool(leaving), by=who(request), confirm=confirm
            )
            return done(
                request,
                f"{entrant} {'has withdrawn' if leaving else 'is back in'}.",
                "run_bracket",
                slug,
            )
        except actions.WouldClear as warning:
            context |= {
                "warning": warning,
                "entrant": entrant,
                "verb": "withdraw" if leaving else "reinstate",
            }
    return form_page(request, "brackets/entrants.html", context | {"draw": bracket.draw()})
