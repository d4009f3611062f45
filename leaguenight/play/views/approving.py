"""The organizer's side of players' reports: whether there are any, and deciding one."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from league.models.reporting import Reporting
from league.saving import SavingForm, refusals_on, saving
from league.views.access import organizer_page, scorekeeper_page, who
from league.views.organize.forms import posted
from league.views.responses import form_page
from leaguenight.play.actions import reports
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
        return done(gettext("Approved: %(what)s.") % {"what": side.matter.title}, back)


class ReportingForm(SavingForm):
    reporting = forms.ChoiceField(
        label=_("Players report results"), choices=Reporting.choices, widget=forms.RadioSelect
    )
    players_start_tables = forms.BooleanField(label=_("Players may start a table"), required=False)

    replaceable = True


@organizer_page
def choose(request: HttpRequest, pk: int) -> HttpResponse:
    night = live_night(pk)
    form = ReportingForm(posted(request), shows=night.host)
    form.initial["reporting"] = night.host.reporting
    if night.season:
        form.initial["players_start_tables"] = night.season.players_start_tables
        lead = _("This holds from now on, for %(host)s and any bracket being played in it.")
    else:
        del form.fields["players_start_tables"]
        lead = _("This holds from now on, for %(host)s.")
    back = reverse("night_code", args=[pk])
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            may_start = form.cleaned_data.get("players_start_tables", False)
            reporting = form.cleaned_data["reporting"]
            reports.choose(night, reporting, start_tables=may_start, by=who(request))
            return done(gettext("The settings are saved."), back)
    context = {
        "form": form,
        "title": _("What players may do"),
        "lead": lead % {"host": night.host},
        "button": _("Save"),
        "back": back,
    }
    return form_page(request, "organize/form.html", context)
