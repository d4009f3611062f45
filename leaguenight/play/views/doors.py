"""How a browser gets in: a secret is exchanged for a cookie, by which alone it is then known.

A link has its secret after the #, which a browser sends to no server, and `door.js` posts it.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.errors import Refused
from league.web.access import open_page
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import page_or_part
from league.web.saving import View, go_to, saving
from leaguenight.play.actions import phones, playing
from leaguenight.play.models import Phone, PhoneAccess, new_secret

COOKIE = "phone"
SCREEN_COOKIE = "screen"
REMEMBERED_SECONDS = 400 * 24 * 3600  # The most that browsers allow.


def phone_of(request: HttpRequest) -> Phone | None:
    return Phone.with_secret(request.COOKIES.get(COOKIE, ""))


def address_of(request: HttpRequest) -> str:
    """What its cookies belong to. The port is no part of that."""
    return split_domain_port(request.get_host())[0]


def remember(response: HttpResponseBase, secret: str, cookie: str = COOKIE) -> None:
    response.set_cookie(
        cookie,
        secret,
        max_age=REMEMBERED_SECONDS,
        path=reverse("play"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def player_page(view: View) -> View:
    """The view is given the `Visit`, after the request. Anyone else is sent to /play/."""

    @wraps(view)
    @open_page
    def guarded(request: HttpRequest, **route: Any) -> HttpResponseBase:
        if visit := phones.visit_of(phone_of(request)):
            return view(request, visit, **route)
        if request.method == "POST":
            messages.warning(request, _("Nothing was saved: this phone is not in tonight's game."))
        return go_to(request, reverse("play"))

    return guarded


TYPED_EXACTLY = {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}


class CodeForm(SavingForm):
    code = forms.CharField(
        label=gettext_lazy("The code"), max_length=100, widget=forms.TextInput(TYPED_EXACTLY)
    )


def secret_of(request: HttpRequest) -> str:
    return request.COOKIES.get(COOKIE) or new_secret()


def door(request: HttpRequest, template: str, form: CodeForm, secret: str) -> HttpResponse:
    """The cookie is set before anything is sent, so that a lost answer loses no name."""
    phone = phone_of(request)
    visit = phones.visit_of(phone) if form.errors else None
    context = {"form": form, "visit": visit, "phone": phone}
    response = page_or_part(request, template, "form", context)
    remember(response, secret)
    return response


def _exchange(
    request: HttpRequest, template: str, check: Callable[[str], Any], use: Callable[..., Phone]
) -> HttpResponseBase:
    form, secret = CodeForm(posted(request)), secret_of(request)
    if form.is_valid():
        with refusals_on(form):
            check(form.cleaned_data["code"])  # So that a wrong code never takes the lock.
            with saving(request, form) as done:
                phone = use(form.cleaned_data["code"], secret, address_of(request))
                response = done("", "play_welcome" if phone.player_id else "play_name")
                remember(response, secret)
                return response
    return door(request, template, form, secret)


@open_page
def scan(request: HttpRequest) -> HttpResponseBase:
    return _exchange(request, "play/scan.html", phones.access_with, phones.let_in)


@open_page
def personal_link(request: HttpRequest) -> HttpResponseBase:
    return _exchange(request, "play/personal_link.html", phones.working_link, phones.use_link)


@open_page
def tv(request: HttpRequest) -> HttpResponseBase:
    form = CodeForm(posted(request))
    if form.is_valid():
        access = PhoneAccess.with_screen_code(form.cleaned_data["code"])
        if access and access.is_live:
            remember(response := redirect("play_screen"), access.screen_code, SCREEN_COOKIE)
            return response
        form.refuse(Refused(_("That is not tonight's code for the TV. Ask the organizer for it.")))
    return render(request, "play/tv_door.html", {"form": form})


@open_page
def try_playing(request: HttpRequest) -> HttpResponseBase:
    form, secret = SavingForm(posted(request)), secret_of(request)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            said = _("In this demo you are %(player)s.") % {"player": playing.try_it(secret)}
            remember(response := done(said, "play"), secret)
            return response
    context = {"form": form, "season": playing.season_to_try()}
    page = page_or_part(request, "play/try.html", "form", context)
    remember(page, secret)
    return page
