"""Running a bracket: results, corrections and withdrawals."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from brackets import actions
from brackets.engine import scores
from brackets.engine.play import Pairing
from brackets.models import Bracket
from brackets.views import picture
from brackets.views.forms import ConfirmingForm, bracket_or_gone
from league.errors import Refused
from league.saving import Gone, refusals_on, saving
from league.views.access import organizer_page, scorekeeper_page, who
from league.views.caching import any_write, public
from league.views.organize.forms import posted
from league.views.responses import form_page, page_or_part


@scorekeeper_page
@public(any_write)  # For its 304s. A signed-in page is never kept.
def run(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = bracket_or_gone(slug)
    draw = bracket.draw()
    context = {"bracket": bracket, "draw": draw, "panels": picture.panels(draw), "running": True}
    return page_or_part(request, "brackets/run.html", "live", context)


class MatchForm(ConfirmingForm):
    score = forms.CharField(
        label=_("Score, if you like"), required=False, max_length=scores.MAX_LENGTH
    )
    version = forms.CharField(widget=forms.HiddenInput)
    winner = forms.IntegerField(required=False)  # Each player's button. None removes the result.

    replaceable = True

    def show(self, pairing: Pairing) -> None:
        self.initial = {"score": pairing.score, "version": pairing.version}
        first, second = pairing.labels
        hint = _("Such as 2-1: %(first)s, then %(second)s.") % {"first": first, "second": second}
        self.fields["score"].help_text = escape(hint)

    def entered(self, pairing: Pairing) -> str:
        """The result that was sent, to show beside someone else's."""
        winner = self.cleaned_data["winner"]
        if winner is None:
            return gettext("Remove the result")
        try:
            return pairing.won_by(winner, self.cleaned_data["score"]).summary
        except Refused as refusal:
            return str(refusal)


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
    if form.is_valid() and "winner" in request.POST:
        with refusals_on(form), saving(request, form) as done:
            entered = {name: form.cleaned_data[name] for name in ("winner", "score", "version")}
            played = actions.report(bracket, number, **entered, by=who(request), **form.consent())
            return done(f"{played}.", "run_bracket", slug)

    pairing = _playable(request, bracket, number)
    form.show(pairing)
    context = {"bracket": bracket, "form": form, "pairing": pairing, "warning": form.warning}
    if form.stale and form.stale.version:
        context["yours"] = form.entered(pairing)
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
