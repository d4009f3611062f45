"""A round's length, and the buttons of its clock."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from league.actions import clock
from league.errors import Refused
from league.models import RoundClock, Season
from league.models.clock import MOST_MINUTES
from league.web.access import open_season, scorekeeper_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import form_page
from league.web.saving import saving

NO_CLOCK = "none"
BUTTONS = {
    "start": (clock.start, _("The clock is running.")),
    "pause": (clock.pause, _("The clock is paused.")),
    "reset": (clock.reset, _("The clock is reset.")),
}


class LengthForm(SavingForm):
    minutes = forms.IntegerField(
        label=_("Minutes in a round"),
        required=False,
        min_value=1,
        max_value=MOST_MINUTES,
        help_text=_("Leave it empty for no clock."),
    )
    replaceable = True

    def __init__(self, data: Any, season: Season) -> None:
        self.season, stored = season, RoundClock.of(season)
        super().__init__(data, shows=stored, initial={"minutes": stored and stored.minutes})
        self.initial.setdefault("version", NO_CLOCK)

    def shown_now(self) -> RoundClock | None:
        return RoundClock.of(self.season)


@scorekeeper_page
def length(request: HttpRequest, slug: str) -> HttpResponse:
    season = open_season(request, slug)
    form = LengthForm(posted(request), season)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            minutes = form.cleaned_data["minutes"]
            clock.set_length(season, minutes, by=who(request))
            if minutes:
                return done(gettext("The round's length is saved."), "tonight", slug)
            return done(gettext("There is no round clock now."), "tonight", slug)
    context = {
        "form": form,
        "title": _("Round clock"),
        "lead": _("The big screen counts down each round. You start it from the night's page."),
        "button": _("Save"),
        "back": reverse("tonight", args=[slug]),
    }
    return form_page(request, "organize/form.html", context)


@scorekeeper_page
@require_POST
def run(request: HttpRequest, slug: str) -> HttpResponse:
    season, pressed = open_season(request, slug), request.POST.get("do", "")
    if pressed not in BUTTONS:
        raise Refused(gettext("Choose Start, Pause or Reset."))
    action, said = BUTTONS[pressed]
    with saving(request) as done:
        action(season, by=who(request))
        return done(str(said), "tonight", slug)
