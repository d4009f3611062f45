"""Running a bracket: its desk, the form that reports a match, and withdrawals."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from brackets.actions import results
from brackets.actions.counting import counting_notice
from brackets.actions.making import qualifying_notice
from brackets.actions.results import set_withdrawn
from brackets.actions.stages import going_on_notice
from brackets.engine import scores
from brackets.engine.outcomes import Offer, Outcome, readings
from brackets.engine.play import Pairing, Tournament
from brackets.engine.stages import StagedTournament
from brackets.models import Bracket
from brackets.shortcuts import open_match
from brackets.tonight import BracketRow
from brackets.views import public
from brackets.views.forms import ConfirmingForm, bracket_or_gone, header
from league.errors import Refused
from league.rules import names
from league.web.access import organizer_page, scorekeeper_page, who
from league.web.fields import posted
from league.web.forms import refusal_as_error, refusals_on
from league.web.responses import form_page
from league.web.saving import Gone, saving

MOST_LISTED = 32  # In each list. One entrant's matches in the largest pool fit.
MOST_UNFOLDED = 500  # Matches of an opening stage. The largest pool alone fits.


class MatchForm(ConfirmingForm):
    """Check `is_ready`, then `save` inside `saving`. `show` fills in a form that is not saved."""

    score = forms.CharField(
        label=_("Another score, if you like"), required=False, max_length=scores.MAX_LENGTH
    )
    version = forms.CharField(widget=forms.HiddenInput)
    winner = forms.IntegerField(required=False)  # Each player's button. None removes the result.
    drawn = forms.BooleanField(required=False)
    result = forms.CharField(required=False)  # A winner and a score in one tap: an outcome's code.
    as_typed = forms.CharField(required=False)  # The same, in answer to the `question`.

    replaceable = True
    question: list[Offer] | None = None
    picked: Offer | None = None
    yours = ""

    def clean(self) -> None:
        sent = self.cleaned_data
        if self.errors:
            return
        with refusal_as_error():
            if code := sent["as_typed"] or sent["result"]:
                sent["outcome"] = Outcome.read(code)
            elif sent["drawn"]:
                sent["outcome"] = Outcome(None, sent["score"], drawn=True)
            elif "winner" in self.data:
                sent["outcome"] = Outcome(sent["winner"], sent["score"])

    @property
    def outcome(self) -> Outcome | None:
        outcome: Outcome | None = self.cleaned_data.get("outcome") if self.is_bound else None
        return outcome

    def is_ready(self, bracket: Bracket, number: int) -> bool:
        """Whether there is a result to save, and no `question` about it."""
        if not self.is_valid() or not (said := self.outcome):
            return False
        if said.score and not self.cleaned_data["as_typed"]:
            with suppress(Refused):  # Saving refuses it too, and says why.
                pairing = open_match(bracket, number) or bracket.tournament().playable(number)
                meant = readings(said, pairing)
                self.question = [Offer(one.summary(pairing), one.code) for one in meant]
        return not self.question

    def save(self, bracket: Bracket, number: int, *, by: str) -> Pairing:
        said = self.outcome
        assert said
        return results.report(
            bracket,
            number,
            said.winner,
            said.score,
            drawn=said.drawn,
            as_typed=bool(self.cleaned_data["as_typed"]),
            version=self.cleaned_data["version"],
            by=by,
            confirm=self.confirmed,
            guard_champion=True,
        )

    def show(self, pairing: Pairing, picked: str = "") -> None:
        """`picked` is the code of a score that was tapped on another page, to be confirmed here."""
        self.initial = {"score": pairing.score, "version": pairing.version}
        first, second = pairing.labels
        hint = _("Such as 2-1: %(first)s, then %(second)s.") % {"first": first, "second": second}
        self.fields["score"].help_text = escape(hint)
        if picked and not (self.is_bound or pairing.report):
            with suppress(Refused):  # The match has other players by now.
                outcome = Outcome.read(picked)
                self.picked = Offer(outcome.summary(pairing), outcome.code)
        if self.outcome and (self.unconfirmed or (self.stale and self.stale.version)):
            try:
                self.yours = self.outcome.summary(pairing)
            except Refused as refusal:
                self.yours = str(refusal)

    def sent_again(self) -> list[tuple[str, Any]]:
        """What the next step must carry."""
        fields = ("score", "winner", "drawn", "result", "as_typed")
        return [(name, self.data[name]) for name in fields if name in self.data]


def _found(pairings: list[Pairing], tournament: Tournament, search: str) -> list[Pairing]:
    """Those of anyone with `search` in their name. Whoever has just that name comes first."""
    if not (wanted := names.bare(search)):
        return pairings
    bare = {entrant: names.bare(entrant.name) for entrant in tournament.lineup}
    alike = {entrant for entrant, name in bare.items() if wanted in name}
    exact = {entrant for entrant in alike if bare[entrant] == wanted}
    found = [pairing for pairing in pairings if not alike.isdisjoint(pairing.players)]
    return sorted(found, key=lambda pairing: exact.isdisjoint(pairing.players))


def _folded_stage(request: HttpRequest, tournament: Tournament) -> dict[str, Any]:
    """A large opening stage shows its standings, and the matches of only the pool asked for."""
    if not (isinstance(tournament, StagedTournament) and len(tournament.fixtures) > MOST_UNFOLDED):
        return {"live_url": request.path}
    pool = request.GET.get("pool", "")
    return {
        "folded_pools": [each.name for each in tournament.pools if each.name != pool],
        "is_too_large": True,  # So printing goes by way of the public page, which has every pool.
        "live_url": f"{request.path}?{urlencode({'pool': pool})}" if pool else request.path,
    }


def desk(request: HttpRequest, bracket: Bracket, row: BracketRow) -> dict[str, Any]:
    """The context of run.html, but for what it shows of the rest of the night."""
    tournament, search = row.tournament, request.GET.get("q", "")
    latest_first = bracket.reports.order_by("-id").values_list("number", flat=True)
    played = [tournament.match(number) for number in latest_first if number in tournament.reports]
    queue = _found([spot.pairing for spot in row.station_plan.queue], tournament, search)
    return {
        **public.pictured(request, row),
        **header(bracket),
        **_folded_stage(request, tournament),
        "matches_url": reverse("run_bracket", args=[bracket.slug]) + "matches/",
        "search": search,
        "most_listed": MOST_LISTED,
        "ready": _found(tournament.open, tournament, search),
        "queue": [row.station_plan.by_number[pairing.number] for pairing in queue],
        "played": _found(played, tournament, search),
        "withdrawn": [entrant.name for entrant in tournament.entrants if entrant.withdrawn],
        "resting": [] if tournament.elimination or tournament.is_over else tournament.on_a_bye,
        "going_on_notice": going_on_notice(tournament),
        "notices": [qualifying_notice(bracket), counting_notice(bracket)],
    }


def _playable(request: HttpRequest, bracket: Bracket, number: int) -> Pairing:
    if pairing := open_match(bracket, number):
        return pairing
    tournament = bracket.tournament()
    tournament.match(number)  # A match that never was is a plain refusal.
    try:
        return tournament.playable(number)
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
            set_withdrawn(
                bracket,
                entrant.pk,
                bool(leaving),
                by=who(request),
                confirm=form.confirmed,
                guard_champion=True,
            )
            message = _("%(name)s has withdrawn.") if leaving else _("%(name)s is back in.")
            return done(message % {"name": entrant}, "run_bracket", slug)
    context = {
        **header(bracket),
        "form": form,
        "tournament": bracket.tournament(),
        "entrant": entrant,
    }
    return form_page(request, "brackets/entrants.html", context)
