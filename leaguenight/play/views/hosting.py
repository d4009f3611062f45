"""The organizer's side: opening a night to phones, its code, and whose phone is whose."""

from textwrap import wrap
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from brackets.models import Bracket
from league.actions import players
from league.errors import Refused
from league.models import Player, Season
from league.web import picking, sharing
from league.web.access import scorekeeper_page, season_or_404, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.picking import Picker, ids, search_in
from league.web.saving import Gone, saving
from leaguenight.play.actions import codes, links, phones, roster
from leaguenight.play.models import OpenNight, Phone


def desk_of(night: OpenNight) -> str:
    return reverse("tonight" if night.season else "run_bracket", args=[night.host.slug])


def invitation(request: HttpRequest, route: str, code: str) -> dict[str, Any]:
    """A link to a door, as a QR code and to type."""
    shown = sharing.invitation_to(request, f"{reverse(route)}#{code}")
    address = shown["qr_url"].partition("#")[0].partition("://")[2]
    return shown | {"address": address.rstrip("/"), "code": "-".join(wrap(code, 4))}


def _open(request: HttpRequest, host: Season | Bracket) -> HttpResponse:
    with saving(request) as done:
        night = codes.open_night(host, by=who(request))
        return done(_("The night is open to phones."), "night_code", night.pk)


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


def live_night(pk: int) -> OpenNight:
    night: OpenNight = get_object_or_404(OpenNight, pk=pk)
    if not night.is_live:
        raise Gone(_("That night has ended, so its code no longer works."), desk_of(night))
    return night


@scorekeeper_page
def code(request: HttpRequest, pk: int) -> HttpResponse:
    night = live_night(pk)
    form = SavingForm(posted(request), shows=night)
    if form.is_valid() and (wanted := request.POST.get("do")) in ("end", "code", "screen"):
        with refusals_on(form), saving(request, form) as done:
            if wanted == "end":
                codes.end_night(night, by=who(request))
                return done(_("The night has ended for every phone."), desk_of(night))
            codes.replace_code(night, by=who(request), screen_too=wanted == "screen")
            return done(_("This is the new code. Everyone must scan it."), request.path)
    context = {
        "night": night,
        "form": form,
        "back": desk_of(night),
        "scan": invitation(request, "play_scan", night.code),
        "tv": invitation(request, "play_tv", night.screen_code),
    }
    return render(request, "play/code.html", context)


def _player(sent: str) -> Player:
    player: Player | None = Player.offered().filter(pk__in=ids([sent])).first()
    if not player:
        raise Refused(_("This player has been merged or deleted. Reload the list."))
    return player


def _send_link(request: HttpRequest, night: OpenNight) -> HttpResponse:
    with saving(request) as done:
        if guest := roster.guests(night).filter(pk__in=ids([request.POST.get("guest")])).first():
            [player] = players.find_or_add([guest.guest_name], by=who(request))
        else:
            player = _player(request.POST.get("link", ""))
        secret = links.make(night, player, by=who(request))
        done("", request.path)
    context = {"night": night, "player": player, **invitation(request, "play_link", secret)}
    return render(request, "play/link.html", context)


@scorekeeper_page
def names(request: HttpRequest, pk: int) -> HttpResponse:
    night, search = live_night(pk), search_in(request)
    if "link" in request.POST or "guest" in request.POST:
        return _send_link(request, night)
    if "release" in request.POST:
        with saving(request) as done:
            phones.release(player := _player(request.POST["release"]), by=who(request))
            return done(_("No phone is %(player)s now.") % {"player": player}, request.path)
    picker = picking.of_season(night.season, search) if night.season else _entered(night, search)
    guests, has_more_guests = roster.guests_to_offer(night, search)
    picker.is_partial = picker.is_partial or has_more_guests
    held = Phone.objects.filter(player__in=picker.players)
    context = {
        "night": night,
        "picker": picker,
        "guests": guests,
        "held": set(held.values_list("player", flat=True)),
        "in_tonight": set(held.filter(let_into=night).values_list("player", flat=True)),
    }
    return render(request, "play/names.html", context)


def _entered(night: OpenNight, search: str) -> Picker:
    """With those who have scanned and are not entered yet."""
    came = Player.offered().filter(pk__in=night.phones.values("player"))
    return Picker(roster.players(night) | came, search)


@scorekeeper_page
@require_POST
def answer_claim(request: HttpRequest, pk: int) -> HttpResponse:
    night, is_granted = live_night(pk), "yes" in request.POST
    try:
        with saving(request) as done:
            player = _player(request.POST.get("player", ""))
            phone = night.phones.filter(pk__in=ids([request.POST.get("phone")])).first()
            if not phone:
                raise Refused(_("That phone no longer asks to be %(player)s.") % {"player": player})
            phones.answer_claim(phone, player, is_granted, by=who(request))
            said = _("The new phone is %(player)s.") if is_granted else _("It is not %(player)s.")
            return done(said % {"player": player}, desk_of(night))
    except Refused as refusal:
        if request.sending.receipt():  # type: ignore[attr-defined]
            raise
        raise Gone(str(refusal), desk_of(night)) from refusal
