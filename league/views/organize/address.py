"""Choosing the address that QR codes hold."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.actions import nights
from league.models import Venue
from league.web import network
from league.web.access import organizer_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import way_back
from league.web.saving import saving


class AddressForm(SavingForm):
    address = forms.ChoiceField(
        label=_("Address"),
        required=False,
        widget=forms.RadioSelect,
        error_messages={"invalid_choice": _("This machine does not have that address now.")},
    )
    replaceable = True

    def __init__(self, data: Any) -> None:
        stored, addresses = Venue.current(), network.addresses()
        chosen = stored.address if stored.address in addresses else ""
        super().__init__(data, shows=stored, initial={"address": chosen})
        choices = [("", gettext("Automatic")), *((address, address) for address in addresses)]
        self.fields["address"].choices = choices  # type: ignore[attr-defined]

    def shown_now(self) -> Venue:
        return Venue.current()


@organizer_page
def choose(request: HttpRequest) -> HttpResponse:
    form, back = AddressForm(posted(request)), way_back(request.GET.get("next", ""))
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            nights.choose_address(form.cleaned_data["address"], by=who(request))
            return done(gettext("The address is saved."), back)
    context = {
        "form": form,
        "title": _("The QR code's address"),
        "lead": _(
            "Choose the one on the phones' Wi-Fi. While it is gone, another takes its place."
        ),
        "button": _("Save"),
        "back": back,
    }
    return render(request, "organize/form.html", context)
