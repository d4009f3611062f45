"""Moving an opening stage on: pairing a round, and starting the elimination or undoing that."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from brackets.actions.stages import (
    pair_round,
    staged_tournament,
    start_elimination,
    undo_elimination,
)
from brackets.engine.stages import StagedTournament
from brackets.models import Bracket
from brackets.views.forms import ConfirmingForm, bracket_or_gone
from league.errors import Refused
from league.models.versions import digest
from league.web.access import organizer_page, who
from league.web.fields import posted
from league.web.forms import refusals_on
from league.web.responses import form_page
from league.web.saving import saving

STEPS = ("pair", "again", "start", "undo")


def _version(tournament: StagedTournament) -> str:
    return digest((tournament.fixtures, tournament.went_on))


def _next_step(tournament: StagedTournament) -> str:
    if tournament.went_on:
        return "undo"
    return "pair" if tournament.has_rounds_to_pair or not tournament.opening.advance else "start"


class StageForm(ConfirmingForm):
    step = forms.ChoiceField(choices=[(step, step) for step in STEPS], widget=forms.HiddenInput)

    @property
    def chosen(self) -> set[int]:
        """Among those who are level at a cut."""
        sent = self.data.getlist("chosen") if self.is_bound else []  # type: ignore[attr-defined]
        return {int(pk) for pk in sent if pk.isdecimal() and len(pk) < 19}

    def take_step(self, bracket: Bracket, by: str) -> str:
        """Call under the write lock. Returns the message to show."""
        before, step = staged_tournament(bracket), self.cleaned_data["step"]
        if self.cleaned_data["version"] != _version(before):
            raise Refused(_changed_meanwhile(before))
        if step == "undo":
            undo_elimination(bracket, by=by, confirm=self.confirmed)
            return _("The start of the elimination is undone.")
        if step == "start":
            if self.confirmed != digest(before.with_elimination(self.chosen).went_on):
                raise Refused(_("These are not the seeds that were shown. Check them again."))
            start_elimination(bracket, self.chosen, by=by)
            return _("The elimination has started.")
        after = pair_round(bracket, by=by, again=step == "again", confirm=self.confirmed)
        if after.fixtures == before.fixtures:
            return _("Round %(number)s came out the same.") % {"number": after.last_round}
        return _("Round %(number)s is paired.") % {"number": after.last_round}


def _changed_meanwhile(tournament: StagedTournament) -> str:
    if tournament.went_on:
        return _("Nothing was changed: someone has started the elimination meanwhile.")
    if tournament.opening.is_swiss:
        message = _("Nothing was changed: someone has paired round %(number)s meanwhile.")
        return message % {"number": tournament.last_round}
    return _("Nothing was changed: someone has changed the pools or the elimination meanwhile.")


def _preview(tournament: StagedTournament, step: str, chosen: set[int]) -> dict[str, Any]:
    """What the step would do, or the `obstacle` to it."""
    context: dict[str, Any] = {"tournament": tournament, "step": step, "chosen": chosen}
    try:
        if step == "pair":
            tournament.require_next_round()
        elif step == "again" and not tournament.can_pair_again:
            tournament.with_round_paired_again()
        elif step == "undo" and not tournament.went_on:
            raise Refused(_("The elimination has not started."))
        elif step == "start":
            if tournament.opening_is_complete and not tournament.went_on:
                both = zip(tournament.pools, tournament.cuts, strict=False)
                context["ties"] = [(pool, cut) for pool, cut in both if cut.level]
            seeded = tournament.with_elimination(chosen).went_on
            lines = {
                line.entrant.id: (pool, line) for pool in tournament.pools for line in pool.lines
            }
            context["seeds"] = [lines[entrant] for entrant in seeded]
            context["seeds_token"] = digest(seeded)
    except Refused as refusal:
        context["obstacle"] = str(refusal)
    return context


@organizer_page
def stage(request: HttpRequest, slug: str) -> HttpResponse:
    bracket, form = bracket_or_gone(slug), StageForm(posted(request))
    if form.is_valid() and "confirm" in request.POST:
        with refusals_on(form), saving(request, form) as done:
            return done(form.take_step(bracket, who(request)), "run_bracket", slug)

    context: dict[str, Any] = {"bracket": bracket, "form": form}
    try:
        tournament = staged_tournament(bracket)
    except Refused as refusal:
        return form_page(request, "brackets/stage.html", context | {"obstacle": str(refusal)})
    asked = request.POST.get("step", request.GET.get("step", ""))
    step = asked if asked in STEPS else _next_step(tournament)
    form.initial = {"step": step, "version": _version(tournament)}
    context |= _preview(tournament, step, form.chosen)
    context["is_overtaken"] = form["version"].value() not in (None, "", _version(tournament))
    return form_page(request, "brackets/stage.html", context)
