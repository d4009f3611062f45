"""The organizer's page of keys."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from league.models.accounts import digest_of
from league.web.access import organizer_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.saving import saving
from leaguenight.keys import actions
from leaguenight.keys.models import LONGEST_NAME, ApiKey


class KeyForm(SavingForm):
    name = forms.CharField(
        label=_("Name of the key"),
        max_length=LONGEST_NAME,
        help_text=_("Such as “Discord bot”. The history shows it beside the key's changes."),
    )


@organizer_page
def key_list(request: HttpRequest) -> HttpResponse:
    form = KeyForm(posted(request))
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            secret = actions.make(form.cleaned_data["name"], by=who(request))
            key = ApiKey.objects.get(digest=digest_of(secret))
            # Only a repeat of this form is sent there. The secret is in this answer alone.
            done("", f"{reverse('api_keys')}?made={key.pk}")
        if not form.errors:
            return render(request, "keys/new_key.html", {"key": key, "secret": secret})
    keys = list(ApiKey.objects.all())
    unseen = [key for key in keys if str(key.pk) == request.GET.get("made")]
    context = {"form": form, "keys": keys, "unseen": unseen}
    return render(request, "keys/keys.html", context, status=422 if form.errors else 200)


@organizer_page
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    with saving(request) as done:
        actions.revoke(pk, by=who(request))
        return done(gettext("The key no longer works."), "api_keys")
