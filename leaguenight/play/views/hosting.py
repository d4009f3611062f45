"""The organizer's side: tonight's code, whose phone is whose, and players' reports."""

from textwrap import wrap
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from brackets.models import Bracket
from league.actions import players
from league.errors import Refused
from league.history.phrases import read
from league.models import Player, Season
from league.models.reporting import Reporting
from league.web import picking, sharing
from league.web.access import organizer_page, scorekeeper_page, season_or_404, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.picking import Picker, ids, search_in
from league.web.responses import form_page, way_back
from league.web.saving import Gone, saving
from leaguenight import tonight
from leaguenight.play.actions import codes, phones, reports, roster
from leaguenight.play.models import Phone, PhoneAccess
from leaguenight.play.views.reporting import refusals_to


def desk_of(access: PhoneAccess) -> str:
    return reverse("tonight" if access.season else "run_bracket", args=[access.host.slug])


def invitation(request: HttpRequest, route: str, code: str) -> dict[str, Any]:
    """A link to a door, as a QR code and to type."""
    shown = sharing.invitation_to(request, f"{reverse(route)}#{code}")
    address = shown["qr_url"].partition("#")[0].partition("://")[2]
    return shown | {"address": address.rstrip("/"), "code": "-".join(wrap(code, 4))}


def _open(request: HttpRequest, host: Season | Bracket) -> HttpResponse:
    with saving(request) as done:
        access = codes.open_night(host, by=who(request))
        return done(_("The night is open to phones."), "night_code", access.pk)


@scorekeeper_page
@require_POST
def open_season(request: HttpRequest, slug: str) -> HttpResponse:
    return _open(request, season_or_404(request, slug))


@scorekeeper_page
@require_POST
def open_bracket(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = get_object_or_404(Bracket, slug=slug)
    season = bracket.counts_in or bracket.season
    return _open(request, season if season and not season.is_closed else bracket)


def live_access(pk: int) -> PhoneAccess:
    access: PhoneAccess = get_object_or_404(PhoneAccess, pk=pk)
    if not access.is_live:
        raise Gone(_("That night has ended, so its code no longer works."), desk_of(access))
    return access


@scorekeeper_page
def code(request: HttpRequest, pk: int) -> HttpResponse:
    access = live_access(pk)
    form = SavingForm(posted(request), shows=access)
    if form.is_valid() and (wanted := request.POST.get("do")) in ("end", "code", "screen"):
        with refusals_on(form), saving(request, form) as done:
            if wanted == "end":
                codes.end_night(access, by=who(request))
                return done(_("The night has ended for every phone."), desk_of(access))
            codes.replace_code(access, by=who(request), screen_too=wanted == "screen")
            return done(_("This is the new code. Everyone must scan it."), request.path)
    context = {
        "access": access,
        "form": form,
        "back": desk_of(access),
        "other_choices": [
            one for one in access.running_brackets() if one.reporting != access.host.reporting
        ],
        "scan": invitation(request, "play_scan", access.code),
        "tv": invitation(request, "play_tv", access.screen_code),
    }
    return render(request, "play/code.html", context)


def _player(sent: str) -> Player:
    player: Player | None = Player.offered().filter(pk__in=ids([sent])).first()
    if not player:
        raise Refused(_("This player has been merged or deleted. Reload the list."))
    return player


def _send_link(request: HttpRequest, access: PhoneAccess) -> HttpResponse:
    with saving(request) as done:
        if guest := roster.guests(access).filter(pk__in=ids([request.POST.get("guest")])).first():
            [player] = players.find_or_add([guest.guest_name], by=who(request))
        else:
            player = _player(request.POST.get("link", ""))
        secret = phones.make_link(access, player, by=who(request))
        done("", request.path)
    context = {"access": access, "player": player, **invitation(request, "play_link", secret)}
    return render(request, "play/link.html", context)


@scorekeeper_page
def names(request: HttpRequest, pk: int) -> HttpResponse:
    access, search = live_access(pk), search_in(request)
    if "link" in request.POST or "guest" in request.POST:
        return _send_link(request, access)
    if "release" in request.POST:
        with saving(request) as done:
            phones.release(player := _player(request.POST["release"]), by=who(request))
            return done(_("No phone is %(player)s now.") % {"player": player}, request.path)
    picker = picking.of_season(access.season, search) if access.season else _entered(access, search)
    guests, has_more_guests = roster.guests_to_offer(access, search)
    picker.is_partial = picker.is_partial or has_more_guests
    held = Phone.objects.filter(player__in=picker.players)
    context = {
        "access": access,
        "claims": tonight.current().claims_to(access),
        "picker": picker,
        "guests": guests,
        "held": set(held.values_list("player", flat=True)),
        "in_tonight": set(held.filter(let_into=access).values_list("player", flat=True)),
    }
    return render(request, "play/names.html", context)


def _entered(access: PhoneAccess, search: str) -> Picker:
    """With those who have scanned and are not entered yet."""
    came = Player.offered().filter(pk__in=access.phones.values("player"))
    return Picker(roster.players(access) | came, search)


@scorekeeper_page
@require_POST
def answer_claim(request: HttpRequest, pk: int) -> HttpResponse:
    access, is_granted = live_access(pk), "yes" in request.POST
    try:
        with saving(request) as done:
            player = _player(request.POST.get("player", ""))
            phone = access.phones.filter(pk__in=ids([request.POST.get("phone")])).first()
            if not phone:
                raise Refused(_("That phone no longer asks to be %(player)s.") % {"player": player})
            phones.answer_claim(phone, player, is_granted, by=who(request))
            said = _("The new phone is %(player)s.") if is_granted else _("It is not %(player)s.")
            return done(said % {"player": player}, desk_of(access))
    except Refused as refusal:
        if request.sending.receipt():  # type: ignore[attr-defined]
            raise
        raise Gone(str(refusal), desk_of(access)) from refusal


@scorekeeper_page
@require_POST
def decide(request: HttpRequest) -> HttpResponse:
    key, version, asked = (request.POST.get(name, "") for name in ("about", "version", "next"))
    back = way_back(asked)
    with refusals_to(request, back), saving(request) as done:
        if "discard" in request.POST:
            reports.discard(key, version, by=who(request))
            return done(_("Discarded. Its players can report it again."), back)
        side = reports.approve(key, request.POST.get("approve", ""), version, by=who(request))
        if not side:
            return done(_("The result is in."), back)
        return done(_("Approved: %(what)s.") % {"what": read(side.target.title)}, back)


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

    def __init__(self, data: Any, access: PhoneAccess) -> None:
        host = access.host
        super().__init__(data, shows=host)
        self.fields["reporting"] = _reporting_field(_("Players report results"), host.reporting)
        self.own = {}
        for bracket in access.running_brackets():
            name = f"bracket-{bracket.pk}"
            if bracket.reporting != host.reporting or name in self.data:
                label = escape(_("In %(bracket)s") % {"bracket": bracket})
                self.fields[name] = _reporting_field(label, bracket.reporting, required=False)
                self.own[name] = bracket
        if access.season:
            self.fields["players_start_tables"] = forms.BooleanField(
                label=_("Players may start a table"),
                required=False,
                initial=access.season.players_start_tables,
            )

    def brackets_choices(self) -> dict[int, str]:
        """One that was given its choice after the form was opened keeps it."""
        entered = self.cleaned_data
        return {one.pk: entered[name] or one.reporting for name, one in self.own.items()}


@organizer_page
def choose(request: HttpRequest, pk: int) -> HttpResponse:
    access = live_access(pk)
    form = ReportingForm(posted(request), access)
    if access.season and not form.own:
        lead = _("This holds from now on, for %(host)s and any bracket being played in it.")
    else:
        lead = _("This holds from now on, for %(host)s.")
    back = reverse("night_code", args=[pk])
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            reports.choose(
                access,
                form.cleaned_data["reporting"],
                start_tables=form.cleaned_data.get("players_start_tables", False),
                but=form.brackets_choices(),
                by=who(request),
            )
            return done(_("The settings are saved."), back)
    context = {
        "form": form,
        "title": _("What players may do"),
        "lead": lead % {"host": access.host},
        "button": _("Save"),
        "back": back,
    }
    return form_page(request, "organize/form.html", context)
