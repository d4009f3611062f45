"""A player reports, through the organizer's own forms, and answers another's report."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from brackets.views.running import MatchForm
from league.actions import table_checks
from league.errors import Refused
from league.models import Player, Receipt, Table
from league.views.organize.result_form import DETAILS, ResultForm
from league.web import picking
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import form_page, is_htmx
from league.web.saving import Gone, saving
from leaguenight.play import targets
from leaguenight.play.actions import reports
from leaguenight.play.actions.phones import Visit
from leaguenight.play.views.doors import player_page


class SeatedResultForm(ResultForm):
    """It reads the seated players' places and details alone, and so can name nobody else."""

    is_a_players = True

    def __init__(self, data: Any, table: Table) -> None:
        own = None
        if data is not None:
            seated = [seat.player_id for seat in table.seats]
            # Partners who were seated together are the organizer's to change.
            fixed = {"side"} if any(seat.side for seat in table.seats) else set()
            told = {"place", *DETAILS} - fixed
            of_seats = [f"{name}-{player}" for player in seated for name in told]
            own = QueryDict(mutable=True)
            for name in ["token", "version", "way", "confirm", *of_seats]:
                if name in data:
                    own[name] = data[name]
        super().__init__(own, table.season, table)
        self.picker = picking.Picker(Player.objects.none())

    def may_change_partners(self) -> bool:
        return super().may_change_partners() and not self.has_sides


@contextmanager
def refusals_to(request: HttpRequest, back: str) -> Iterator[None]:
    """For a refusal that no form is left to show."""
    try:
        yield
    except Refused as refusal:
        said = _("Nothing was changed. %(cause)s") if request.method == "POST" else "%(cause)s"
        raise Gone(said % {"cause": refusal}, back) from refusal


def _told(sent: reports.Sent) -> str:
    if sent.is_accepted:
        return _("The result is in.")
    if sent.case.is_disputed:
        return _("Sent. You do not all agree, so the organizer will decide.")
    if sent.case.needs_organizer:
        return _("Sent. It counts when the organizer approves it.")
    if sent.case.needs_opponent:
        return _("Sent. It counts when an opponent confirms it.")
    return _("Sent. It counts when another player confirms it.")


def _require_form(
    request: HttpRequest, visit: Visit, target: targets.AtTable | targets.InMatch, version: str
) -> None:
    """A form that is sent after the result is still read, since it may say the same."""
    if not (request.method == "POST" and reports.is_late(visit, target)):
        reports.require_may_report(visit, target)
        reports.require_as_shown(target, version)


def _refusals(
    request: HttpRequest, form: SavingForm, target: targets.ReportTarget
) -> AbstractContextManager[None]:
    """With the result in, there is nothing to mend on the form."""
    return refusals_to(request, reverse("play")) if target.result else refusals_on(form)


@player_page
def table(request: HttpRequest, visit: Visit, pk: int) -> HttpResponse:
    with refusals_to(request, reverse("play")):
        target = targets.at_table(pk)
        _require_form(request, visit, target, request.POST.get("version", target.table.version))
    form = SeatedResultForm(posted(request), target.table)
    context = {"season": form.season, "table": target.table, "form": form}
    if "preview" in request.POST:
        # It shows no points: they would tell of the season's standings, and cost a replay a phone.
        said: list[object] = [text for texts in form.errors.values() for text in texts]
        if not said:
            entered = form.cleaned_data
            said += table_checks.in_scores(form.season, entered["places"], entered["details"], [])
        context["hint"] = " ".join(map(str, said))
        if is_htmx(request):
            return render(request, "organize/parts/result_preview.html", context)
    elif form.is_valid():
        entered = form.cleaned_data
        places, details, version = entered["places"], entered["details"], entered.get("version", "")
        with _refusals(request, form, target), saving(request, form) as done:
            sent = reports.report_table(visit, pk, places, details, version, form.confirmed)
            return done(_told(sent), "play")
    return form_page(request, "play/report_table.html", context)


@player_page
def receipt(request: HttpRequest, visit: Visit, token: UUID) -> HttpResponse:
    """Tells a phone that has found old taps whether they were sent. Empty if they were not."""
    if not Receipt.objects.filter(token=token).exists():
        return HttpResponse()
    context = {"saved": _("Already saved."), "link": reverse("play")}
    return render(request, "organize/already_saved.html#notice", context)


@player_page
def match(request: HttpRequest, visit: Visit, pk: int, number: int) -> HttpResponse:
    with refusals_to(request, reverse("play")):
        target = targets.in_match(pk, number)
        _require_form(request, visit, target, request.POST.get("version", target.pairing.version))
    form = MatchForm(posted(request))
    if form.is_ready(target.bracket, number) and form.outcome:
        with _refusals(request, form, target), saving(request, form) as done:
            version = form.cleaned_data["version"]
            sent = reports.report_match(visit, pk, number, form.outcome, version)
            return done(_told(sent), "play")
    form.show(target.pairing)
    context = {"form": form, "bracket": target.bracket, "pairing": target.pairing}
    return form_page(request, "play/report_match.html", context | {"back": reverse("play")})


@player_page
@require_POST
def out(request: HttpRequest, visit: Visit) -> HttpResponse:
    with refusals_to(request, reverse("play")), saving(request) as done:
        numbers = picking.ids([request.POST.get("field"), request.POST.get("version")])
        if len(numbers) != 2:
            raise Refused(_("That tap could not be read. Try again."))
        return done(_told(reports.report_out(visit, *numbers)), "play")


@player_page
@require_POST
def respond(request: HttpRequest, visit: Visit) -> HttpResponse:
    sent, key = request.POST, request.POST.get("about", "")
    with refusals_to(request, reverse("play")), saving(request) as done:
        if "take_back" in sent:
            reports.take_back(visit, key)
            return done(_("You have taken it back."), "play")
        if "dispute" in sent:
            return done(_told(reports.dispute(visit, key, sent["dispute"])), "play")
        return done(_told(reports.confirm(visit, key, sent.get("agree", ""))), "play")


@player_page
@require_POST
def dismiss(request: HttpRequest, visit: Visit) -> HttpResponse:
    with saving(request) as done:
        reports.dismiss(visit, request.POST.get("version", ""))
        return done("", "play")
