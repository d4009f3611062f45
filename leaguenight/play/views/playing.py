"""The forms on /play/ that are not reports."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from league.models.rows import Person
from league.tonight import PRESENCE
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import form_page
from league.web.saving import Gone, go_to, saving
from leaguenight import tonight
from leaguenight.play.actions import playing
from leaguenight.play.actions.phones import Visit
from leaguenight.play.views.doors import player_page

SAID = {
    "here": gettext_lazy("You are ready to play."),
    "sitting out": gettext_lazy("You are sitting out."),
    "away": gettext_lazy("You are checked out."),
}


class PresenceForm(SavingForm):
    presence = forms.ChoiceField(choices=[(state, state) for state in PRESENCE.values()])


class WithdrawForm(SavingForm):
    bracket = forms.IntegerField(min_value=1, max_value=2**31)


class OwnTableForm(SavingForm):
    others = forms.TypedMultipleChoiceField(
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": gettext_lazy("Choose who is playing with you."),
            "invalid_choice": gettext_lazy(
                "One of these players is no longer free. Look at the names again."
            ),
        },
    )

    def __init__(self, *args: Any, free: list[Person]) -> None:
        super().__init__(*args)
        self.fields["others"].choices = free  # type: ignore[attr-defined]


def _back_unsaved(request: HttpRequest, form: SavingForm) -> HttpResponse:
    unread = _("Nothing was changed, because that tap could not be read. Try again.")
    messages.warning(request, " ".join(map(str, form.non_field_errors())) or unread)
    return go_to(request, reverse("play"))


@player_page
@require_POST
def presence(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = PresenceForm(request.POST)
    if form.is_valid():
        wanted = form.cleaned_data["presence"]
        with refusals_on(form), saving(request, form) as done:
            playing.set_presence(visit, wanted, form.cleaned_data["version"])
            return done(str(SAID[wanted]), "play")
    return _back_unsaved(request, form)


@player_page
@require_POST
def withdraw(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = WithdrawForm(request.POST)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            playing.withdraw(visit, form.cleaned_data["bracket"])
            return done(_("You have left the bracket."), "play")
    return _back_unsaved(request, form)


@player_page
def own_table(request: HttpRequest, visit: Visit) -> HttpResponse:
    season = visit.access.season
    if not season or not season.players_start_tables:
        raise Gone(_("Tonight, the organizer decides who plays whom."), reverse("play"))
    plan = tonight.current().plans[season.pk]
    is_free = visit.player.pk in plan.free
    free = [person for person in plan.by_name(plan.free) if person.pk != visit.player.pk]
    form = OwnTableForm(posted(request), free=free)
    if is_free and form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            table = playing.start_table(visit, form.cleaned_data["others"])
            return done(_("%(table)s is yours.") % {"table": table.title}, "play")
    others = {"fewest": season.min_seats - 1, "most": season.max_seats - 1}
    context = {"form": form, "is_free": is_free, **others}
    return form_page(request, "play/own_table.html", context)
