from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from brackets import actions, challonge
from brackets.models import Bracket
from league.saving import SavingForm, refusals_on, saving
from league.views.access import organizer_page, who
from league.views.organize.forms import free_slug, posted


class ChallongeForm(SavingForm):
    file = forms.FileField(
        label=_("The tournament's file"),
        help_text=_("JSON from Challonge's v1 API, with its participants and matches."),
    )


@organizer_page
def upload(request: HttpRequest) -> HttpResponse:
    form = ChallongeForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            name, draw = challonge.read(form.cleaned_data["file"].read())
            with refusals_on(form), saving(request, form) as done:
                bracket = actions.adopt(name, draw, free_slug(Bracket, name), by=who(request))
                message = _("Imported %(bracket)s.") % {"bracket": bracket}
                return done(message, "run_bracket", bracket.slug)
    return render(request, "brackets/upload.html", {"form": form})
