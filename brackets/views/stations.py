"""Naming a bracket's stations, and the desk's taps that call, move and hold matches."""

import re

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from brackets.actions import calls
from brackets.engine.calls import MOST_LETTERS, MOST_STATIONS, write_names
from brackets.models import Bracket
from brackets.views.forms import bracket_or_gone, header
from league.errors import Refused
from league.web.access import organizer_page, scorekeeper_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import form_page
from league.web.saving import Gone, saving

ID = r"(\d{1,9})"


class StationsForm(SavingForm):
    stations = forms.CharField(
        label=_("How many stations, or their names"),
        required=False,
        max_length=MOST_STATIONS * (MOST_LETTERS + 2),
        widget=forms.Textarea({"rows": 6}),
        help_text=_(
            "A number such as 6, or one name a line, such as Stream. Leave it empty for none."
        ),
    )
    calling = forms.ChoiceField(
        label=_("A free station takes the next match"),
        choices=[("by_itself", _("By itself")), ("on_a_tap", _("When I tap"))],
        widget=forms.RadioSelect,
    )

    replaceable = True

    def show(self, bracket: Bracket) -> None:
        self.initial = {
            "stations": write_names([station.name for station in bracket.station_list()], "\n"),
            "calling": "by_itself" if bracket.calls_by_itself else "on_a_tap",
            "version": calls.stations_version(bracket),
        }


@organizer_page
def name_stations(request: HttpRequest, slug: str) -> HttpResponse:
    bracket, form = bracket_or_gone(slug), StationsForm(posted(request))
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            calls.name_stations(
                bracket,
                form.cleaned_data["stations"],
                by=who(request),
                by_itself=form.cleaned_data["calling"] == "by_itself",
                version=form.cleaned_data["version"],
            )
            return done(gettext("The stations are saved."), "run_bracket", slug)
    form.show(bracket)
    return form_page(request, "brackets/stations.html", header(bracket) | {"form": form})


def _ids(request: HttpRequest, field: str, pattern: str = ID) -> list[int]:
    found = re.fullmatch(pattern, request.POST.get(field, ""))
    if not found:
        raise Refused(gettext("That tap was not understood. Nothing was saved."))
    return [int(number) for number in found.groups() if number]


def _act(request: HttpRequest, bracket: Bracket) -> str:
    """Does what the button says, and returns the message to show."""
    by, sent = who(request), request.POST
    if "close" in sent or "open" in sent:
        closed = "close" in sent
        [station_id] = _ids(request, "close" if closed else "open")
        station = calls.set_closed(bracket, station_id, closed, by=by)
        message = _("%(station)s is closed.") if closed else _("%(station)s is open.")
        return message % {"station": station.title}

    players = _ids(request, "players", f"{ID}-{ID}")
    if "hold" in sent or "release" in sent:
        held = "hold" in sent
        pairing = calls.set_held(bracket, players, held, by=by)
        message = _("%(match)s is held back.") if held else _("%(match)s is no longer held back.")
        return message % {"match": pairing.summary}
    if "absent" in sent:
        [absent], [number] = _ids(request, "absent"), _ids(request, "number")
        return f"{calls.no_show(bracket, players, absent, by=by, number=number)}."
    station_id, *there = _ids(request, "station", f"{ID}(?::{ID}-{ID})?")
    pairing, station = calls.call(bracket, players, station_id, by=by, instead_of=there)
    message = _("%(match)s is called to %(station)s.")
    return message % {"match": pairing.summary, "station": station.title}


@scorekeeper_page
@require_POST
def tap(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = bracket_or_gone(slug)
    try:
        with saving(request) as done:
            return done(_act(request, bracket), "run_bracket", slug)
    except Refused as refusal:
        raise Gone(str(refusal), reverse("run_bracket", args=[slug])) from refusal
