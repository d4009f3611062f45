from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from brackets import actions, challonge
from brackets.models import Bracket
from league.saving import SavingForm, refusals_on
from league.views.access import organizer_page, who
from league.views.organize.forms import free_slug, posted
from league.views.responses import done


class ChallongeForm(SavingForm):
    file = forms.FileField(
        label="The tournament's file",
        help_text="JSON from Challonge's v1 API, with its participants and matches.",
    )


@organizer_page
def upload(request: HttpRequest) -> HttpResponse:
    form = ChallongeForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            name, draw = challonge.read(form.cleaned_data["file"].read())
            bracket = actions.adopt(name, draw, free_slug(Bracket, name), by=who(request))
            return done(request, f"Imported {bracket}.", "run_bracket", bracket.slug)
    return render(request, "brackets/upload.html", {"form": form})
