"""Where a secret is exchanged for a cookie.

A link has its secret after the #, which a browser sends to no server, and `door.js` posts it.
"""

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.errors import Refused
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import page_or_part
from league.web.saving import saving
from leaguenight.play.actions import links, phones
from leaguenight.play.models import OpenNight, new_secret
from leaguenight.play.views.access import (
    COOKIE,
    SCREEN_COOKIE,
    address_of,
    open_page,
    phone_of,
    remember,
)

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


@open_page
def scan(request: HttpRequest) -> HttpResponseBase:
    form, secret = CodeForm(posted(request)), secret_of(request)
    if form.is_valid():
        with refusals_on(form):
            phones.night_with(form.cleaned_data["code"])  # A wrong code never takes the lock.
            with saving(request, form) as done:
                phones.let_in(form.cleaned_data["code"], secret, address_of(request))
                remember(response := done("", "play_welcome"), secret)
                return response
    return door(request, "play/scan.html", form, secret)


@open_page
def personal_link(request: HttpRequest) -> HttpResponseBase:
    form, secret = CodeForm(posted(request)), secret_of(request)
    if form.is_valid():
        with refusals_on(form):
            links.working(form.cleaned_data["code"])
            with saving(request, form) as done:
                links.use(form.cleaned_data["code"], secret, address_of(request))
                remember(response := done("", "play_welcome"), secret)
                return response
    return door(request, "play/personal_link.html", form, secret)


@open_page
def tv(request: HttpRequest) -> HttpResponseBase:
    form = CodeForm(posted(request))
    if form.is_valid():
        night = OpenNight.with_screen_code(form.cleaned_data["code"])
        if night and night.is_live:
            remember(response := redirect("play_screen"), night.screen_code, SCREEN_COOKIE)
            return response
        form.refuse(Refused(_("That is not tonight's code for the TV. Ask the organizer for it.")))
    return render(request, "play/tv_door.html", {"form": form})
