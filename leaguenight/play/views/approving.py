"""The organizer's side of players' reports: whether there are any, and deciding one."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import escape
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from league.models.reporting import Reporting
from league.web.access import organizer_page, scorekeeper_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import form_page
from league.web.saving import saving
from leaguenight.play.actions import reports
from leaguenight.play.models import OpenNight
from leaguenight.play.views.hosting import live_night
from leaguenight.play.views.reporting import refusals_to


@scorekeeper_page
@require_POST
def decide(request: HttpRequest) -> HttpResponse:
    key, version, back = (request.POST.get(name, "") for name in ("about", "version", "next"))
    if not (
        back.startswith("/") and back.isprintable() and url_has_allowed_host_and_scheme(back, None)
    ):
        back = reverse("organize")
    with refusals_to(request, back), saving(request) as done:
        if "discard" in request.POST:
            reports.discard(key, version, by=who(request))
            return done(gettext("Discarded. Its players can report it again."), back)
        side = reports.approve(key, request.POST.get("approve", ""), version, by=who(request))
        if not side:
            return done(gettext("The result is in."), back)
        return done(gettext("Approved: %(what)s.") % {"what": side.matter.title}, back)


def _reporting_field(label: Any, initial: str, required: bool = True) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label,
        choices=Reporting.choices,
        widget=forms.RadioSelect,
        initial=initial,
        required=required,
    )


class ReportingForm(SavingForm):
    """One choice for the night, and one more for each bracket that has been given another."""

    replaceable = True

    def __init__(self, data: Any, night: OpenNight) -> None:
        host = night.host
        super().__init__(data, shows=host)
        self.fields["reporting"] = _reporting_field(_("Players report results"), host.reporting)
        self.own = {}
        for bracket in night.running_brackets():
            name = f"bracket-{bracket.pk}"
            if bracket.reporting != host.reporting or name in self.data:
                label = escape(_("In %(bracket)s") % {"bracket": bracket})
                self.fields[name] = _reporting_field(label, bracket.reporting, required=False)
                self.own[name] = bracket
        if night.season:
            self.fields["players_start_tables"] = forms.BooleanField(
                label=_("Players may start a table"),
                required=False,
                initial=night.season.players_start_tables,
            )

    def brackets_choices(self) -> dict[int, str]:
        """One that was given its choice after the form was drawn keeps it."""
        entered = self.cleaned_data
        return {one.pk: entered[name] or one.reporting for name, one in self.own.items()}


@organizer_page
def choose(request: HttpRequest, pk: int) -> HttpResponse:
    night = live_night(pk)
    form = ReportingForm(posted(request), night)
    if night.season and not form.own:
        lead = _("This holds from now on, for %(host)s and any bracket being played in it.")
    else:
        lead = _("This holds from now on, for %(host)s.")
    back = reverse("night_code", args=[pk])
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            reports.choose(
                night,
                form.cleaned_data["reporting"],
                start_tables=form.cleaned_data.get("players_start_tables", False),
                but=form.brackets_choices(),
                by=who(request),
            )
            return done(gettext("The settings are saved."), back)
    context = {
        "form": form,
        "title": _("What players may do"),
        "lead": lead % {"host": night.host},
        "button": _("Save"),
        "back": back,
    }
    return form_page(request, "organize/form.html", context)
