"""Making a bracket, and changing who is in it."""

import random
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from brackets import actions
from brackets.engine.structure import Format
from brackets.models import Bracket
from brackets.views import picture
from league import names, standings
from league.models import Season
from league.saving import SavingForm, refusals_on
from league.sheets import lists
from league.views.access import organizer_page, who
from league.views.organize.forms import QualifiersForm, free_slug
from league.views.responses import done, form_page

MOST_PREVIEWED = 256
FORMATS = {
    "double": ("Double elimination", Format()),
    "no-reset": ("Double elimination, with one final only", Format(reset=False)),
    "single": ("Single elimination", Format(single=True)),
    "third": (
        "Single elimination, with a match for third place",
        Format(single=True, third_place=True),
    ),
}


class SeedsForm(SavingForm):
    entrants = forms.CharField(
        widget=forms.Textarea(attrs={"rows": 8}),
        required=False,
        help_text="A name a line, best seed first.",
    )
    # The list as we last drew it. Pasted text is tidied; our own lines are names exactly.
    drawn = forms.CharField(widget=forms.HiddenInput, required=False)

    def typed_names(self) -> list[str]:
        text, drawn = self.cleaned_data["entrants"], set(self.cleaned_data["drawn"].splitlines())
        lines = [line for line in map(names.tidy, text.splitlines()) if line]
        return lines if drawn.intersection(lines) else lists.from_text(text)

    def arrange(self, spelled: list[str], format: Format) -> dict[str, Any]:
        """Applies a tap on Shuffle or on an arrow, and gives the preview's context."""
        if "shuffle" in self.data:
            random.shuffle(spelled)
        if at := {str(at): at for at in range(len(spelled))}.get(self.data.get("up", "")):
            spelled[at - 1], spelled[at] = spelled[at], spelled[at - 1]
        draw = actions.preview(spelled, format)
        self.data["entrants"] = self.data["drawn"] = "\n".join(e.name for e in draw.entrants)  # type: ignore[index]
        small = len(spelled) <= MOST_PREVIEWED
        return {"draw": draw, "panels": picture.panels(draw)[:1] if small else []}


class NewBracketForm(SeedsForm, QualifiersForm):
    name = forms.CharField(max_length=100)
    format = forms.ChoiceField(choices=[(key, label) for key, (label, _) in FORMATS.items()])
    season = forms.ModelChoiceField(
        Season.objects.all(),
        label="From a season",
        required=False,
        to_field_name="slug",
        empty_label="No: I will list them",
    )
    top = forms.IntegerField(
        label="Its top", required=False, min_value=2, help_text="How many of its players go on."
    )
    taken = forms.CharField(widget=forms.HiddenInput, required=False)
    field_order = ["name", "format", "season", "top", "chosen", "entrants"]

    def clean(self) -> None:
        if self.cleaned_data.get("season") and not self.cleaned_data.get("top"):
            self.add_error("top", "Say how many go on.")

    def seeds(self) -> list[str]:
        """The season's top, as it is first asked for. After that, the list as it was arranged."""
        season, top, chosen = (self.cleaned_data.get(name) for name in ("season", "top", "chosen"))
        asked = f"{season.pk} {top} {chosen}" if season else ""
        if (
            season
            and top
            and (asked != self.cleaned_data["taken"] or not self.cleaned_data["entrants"])
        ):
            spelled = actions.top_of(season, top, chosen or [])
            self.data["taken"] = asked  # type: ignore[index]
            return spelled
        return self.typed_names()


@organizer_page
def create(request: HttpRequest) -> HttpResponse:
    data = request.POST.copy() if request.method == "POST" else None
    form = NewBracketForm(
        data, initial={name: request.GET.get(name) for name in ("name", "season", "top")}
    )
    season = Season.objects.filter(slug=names.tidy(form["season"].value() or "")).first()
    form.offer_choice(season, form["top"].value())
    context: dict[str, Any] = {"form": form, "title": "New bracket", "button": "Make the bracket"}
    if form.is_valid():
        with refusals_on(form):
            entered, spelled = form.cleaned_data, form.seeds()
            format = FORMATS[entered["format"]][1]
            context |= form.arrange(spelled, format)
            if season:
                context["tiebreak"] = standings.playoff_cut(season, entered["top"]).tiebreak
            if "confirm" in request.POST:
                slug = free_slug(Bracket, entered["name"])
                bracket = Bracket(
                    name=entered["name"], slug=slug, season=season, **format._asdict()
                )
                bracket.is_public = not season or season.is_public
                actions.create(bracket, spelled, by=who(request))
                return done(request, f"{bracket} is ready to play.", "run_bracket", slug)
    return form_page(request, "brackets/seeding.html", context)


class ReseedForm(SeedsForm):
    version = forms.CharField(widget=forms.HiddenInput)


@organizer_page
def reseed(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = get_object_or_404(Bracket, slug=slug)
    draw = bracket.draw()
    listed = "\n".join(entrant.name for entrant in draw.entrants)
    stored = {"entrants": listed, "drawn": listed, "version": actions.seeding_version(draw)}
    form = ReseedForm(request.POST.copy() if request.method == "POST" else stored)
    context: dict[str, Any] = {
        "form": form,
        "bracket": bracket,
        "title": "Seeds and late entries",
        "button": "Save the seeds",
    }
    if form.is_valid():
        with refusals_on(form):
            spelled = form.typed_names()
            context |= form.arrange(spelled, bracket.format)
            if "confirm" in request.POST:
                try:
                    version, confirm = form.cleaned_data["version"], request.POST["confirm"]
                    actions.reseed(
                        bracket, spelled, by=who(request), version=version, confirm=confirm
                    )
                    return done(request, "The seeds are saved.", "run_bracket", slug)
                except actions.WouldClear as warning:
                    context["warning"] = warning
    return form_page(request, "brackets/seeding.html", context)
