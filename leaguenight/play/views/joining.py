"""From the scan to being checked in."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotModified
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from league.actions.conflicts import as_stored
from league.errors import Refused
from league.models import Player
from league.rules import names
from league.web.access import open_page
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.picking import ids, search_in
from league.web.responses import fingerprint, is_htmx, is_probe, page_or_part
from league.web.saving import go_to, saving
from leaguenight.play.actions import phones, roster
from leaguenight.play.actions.phones import Visit
from leaguenight.play.models import Phone, PhoneAccess
from leaguenight.play.views import doors
from leaguenight.play.views.doors import phone_of, player_page

GUEST = "guest-"


class NameForm(SavingForm):
    who = forms.CharField(required=False, max_length=30)
    name = forms.CharField(
        label=gettext_lazy("New? Type your name"),
        required=False,
        max_length=names.MAX_LENGTH,
    )

    def clean(self) -> dict[str, Any]:
        if not (self.errors or self.cleaned_data["who"] or self.cleaned_data["name"]):
            raise forms.ValidationError(_("Tap your name, or type it."))
        return self.cleaned_data


def outside(request: HttpRequest, phone: Phone | None) -> HttpResponseBase:
    """What /play/ answers, to a load or a refresh, while a phone is not in tonight's game."""
    if phone and phone.access:
        return go_to(request, reverse("play_name"))
    if is_htmx(request):
        return go_to(request, reverse("play"))
    return doors.door(request, "play/scan.html", doors.CodeForm(), doors.secret_of(request))


def _join(phone: Phone, access: PhoneAccess, who: str, name: str) -> None:
    if holder := as_stored(phone).player:
        raise Refused(_("This phone is %(player)s already.") % {"player": holder})
    chosen = ids([who.removeprefix(GUEST)])
    if not who:
        phones.join_by_name(phone, name)
    elif who.startswith(GUEST) and (guest := roster.guests(access).filter(pk__in=chosen).first()):
        phones.join_by_name(phone, guest.guest_name, is_on_the_list=True)
    elif who.isdecimal() and (player := roster.players(access).filter(pk__in=chosen).first()):
        phones.join_as(phone, player)
    else:
        raise Refused(_("The list has changed since this page was drawn. Choose again."))


def _waiting(request: HttpRequest, access: PhoneAccess, wanted: Player) -> HttpResponseBase:
    context = {"access": access, "wanted": wanted if roster.is_shown(access, wanted) else None}
    return render(request, "play/waiting.html", context)


@open_page
def choose_name(request: HttpRequest) -> HttpResponseBase:
    phone = phone_of(request)
    if not (phone and (access := phone.access)) or phone.player:
        if request.method == "POST":
            messages.warning(request, _("Nothing was saved: that page was out of date."))
        return go_to(request, reverse("play"))
    if phone.claims and request.method != "POST":
        return _waiting(request, access, phone.claims)

    form, alike = NameForm(posted(request)), []
    if form.is_valid():
        who, name = form.cleaned_data["who"], form.cleaned_data["name"]
        if not who and request.POST.get("new") != name:
            alike = roster.lookalikes(access, name)
        if not alike:
            with refusals_on(form), saving(request, form) as done:
                _join(phone, access, who, name)
                return done("", "play")
    picker = roster.picker(access, search_in(request))
    guests, has_more_guests = roster.guests_to_offer(access, search_in(request))
    picker.is_partial = picker.is_partial or has_more_guests
    context = {
        "access": access,
        "phone": phone,
        "form": form,
        "picker": picker,
        "guests": guests,
        "alike": alike,
        "is_same": bool(alike) and alike[0].key == names.key(form.cleaned_data["name"]),
    }
    return page_or_part(request, "play/choose_name.html", "form", context)


@open_page
def answer(request: HttpRequest) -> HttpResponseBase:
    """Watched by a phone that waits for the organizer's yes."""
    phone = phone_of(request)
    if phone and phone.access and not phone.player:
        if phone.claims and is_htmx(request):
            return fingerprint("waiting") if is_probe(request) else HttpResponseNotModified()
        if not phone.claims:
            messages.warning(request, _("You were not given that name. Ask the organizer why."))
    return go_to(request, reverse("play"))


@player_page
def welcome(request: HttpRequest, visit: Visit) -> HttpResponseBase:
    """For a phone that has its name already."""
    if request.method == "POST":
        with saving(request) as done:
            _require_shown_to(request, visit.player)
            phones.arrive(visit)
            return done("", "play")
    if phones.is_checked_in(visit):
        return go_to(request, reverse("play"))
    may_arrive = visit.access.season or roster.guests_called(visit.access, visit.player)
    return render(request, "play/welcome.html", {"visit": visit, "may_arrive": may_arrive})


def _require_shown_to(request: HttpRequest, player: Player | None) -> None:
    if player and request.POST.get("version", "") != str(player.pk):
        raise Refused(_("This phone is %(player)s now. Reload the page.") % {"player": player})


@open_page
@require_POST
def not_me(request: HttpRequest) -> HttpResponseBase:
    if not (phone := phone_of(request)):
        return go_to(request, reverse("play"))
    with saving(request) as done:
        _require_shown_to(request, as_stored(phone).player)
        phones.give_up(phone)
        return done("", "play")
