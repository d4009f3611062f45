"""Making a bracket, and changing who is in it."""

import random
from typing import Any
from uuid import uuid4

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from brackets import actions
from brackets.engine.structure import Format
from brackets.models import Bracket
from brackets.views import picture
from brackets.views.forms import ConfirmingForm, bracket_or_gone
from league import names, standings
from league.actions.conflicts import as_stored
from league.models import Season
from league.saving import refusals_on, saving
from league.sheets import lists
from league.views.access import organizer_page, who
from league.views.organize.forms import QualifiersForm, free_slug
from league.views.responses import form_page

MOST_PREVIEWED = 256
FORMATS = {
    "double": (_("Double elimination"), Format()),
    "no-reset": (_("Double elimination, with one final only"), Format(reset=False)),
    "single": (_("Single elimination"), Format(single=True)),
    "third": (
        _("Single elimination, with a match for third place"),
        Format(single=True, third_place=True),
    ),
}


class SeedsForm(ConfirmingForm):
    """Bound to a copy of the post, because a preview rewrites its list."""

    data: Any
    entrants = forms.CharField(
        label=_("Entrants"),
        widget=forms.Textarea(attrs={"rows": 8}),
        required=False,
        help_text=_("A name a line, best seed first."),
    )
    # The list as we last drew it. Pasted text is tidied; our own lines are names exactly.
    drawn = forms.CharField(widget=forms.HiddenInput, required=False)

    def typed_names(self) -> list[str]:
        text = self.cleaned_data["entrants"]
        lines = [names.tidy(line) for line in text.splitlines() if not names.is_blank(line)]
        drawn = set(self.cleaned_data["drawn"].splitlines())
        return lines if drawn.intersection(lines) else lists.from_text(text)

    def arrange(self, spelled: list[str], format: Format) -> dict[str, Any]:
        """Applies a tap on Shuffle or on an arrow, and gives the preview's context."""
        if "shuffle" in self.data:
            random.shuffle(spelled)
        for at in range(1, len(spelled)):
            if self.data.get("up") == str(at):
                spelled[at - 1], spelled[at] = spelled[at], spelled[at - 1]
        draw = actions.preview(spelled, format)
        listed = "\n".join(entrant.name for entrant in draw.entrants)
        self.data["entrants"] = self.data["drawn"] = listed
        small = len(spelled) <= MOST_PREVIEWED
        return {"draw": draw, "panels": picture.panels(draw)[:1] if small else []}


class NewBracketForm(SeedsForm, QualifiersForm):
    name = forms.CharField(label=_("Name"), max_length=100)
    format = forms.ChoiceField(
        label=_("Format"), choices=[(key, label) for key, (label, _format) in FORMATS.items()]
    )
    season = forms.ModelChoiceField(
        Season.objects.all(),
        label=_("From a season"),
        required=False,
        to_field_name="slug",
        empty_label=_("No: I will list them"),
    )
    top = forms.IntegerField(
        label=_("Its top"),
        required=False,
        min_value=2,
        help_text=_("How many of its players go on."),
    )
    publish = forms.BooleanField(
        label=_("Make the bracket public"),
        required=False,
        help_text=_("The season is private. A public bracket shows anyone its top players."),
    )
    taken = forms.CharField(widget=forms.HiddenInput, required=False)
    field_order = ["name", "format", "season", "top", "publish", "chosen", "entrants"]

    def ask_about(self, season: Season | None) -> None:
        self.offer_choice(season, self["top"].value())
        if not season or season.is_public:
            del self.fields["publish"]

    def clean_name(self) -> str:
        if names.is_blank(self.cleaned_data["name"]):
            raise forms.ValidationError(_("Give the bracket a name."))
        return names.tidy(self.cleaned_data["name"])

    def clean(self) -> None:
        if self.cleaned_data.get("season") and not self.cleaned_data.get("top"):
            self.add_error("top", _("Say how many go on."))

    def seeds(self) -> list[str]:
        """The season's top, as it is first asked for. After that, the list as it was arranged."""
        season, top = self.cleaned_data["season"], self.cleaned_data["top"]
        if not season:
            return self.typed_names()
        chosen = self.cleaned_data.get("chosen")
        asked = f"{season.pk} {top} {chosen}"
        if asked == self.cleaned_data["taken"] and self.cleaned_data["entrants"]:
            return self.typed_names()
        spelled = actions.top_of(season, top, chosen or [])
        self.data["taken"] = asked
        return spelled

    def chosen_format(self) -> Format:
        _label, format = FORMATS[self.cleaned_data["format"]]
        return format

    def bracket(self) -> Bracket:
        """Call under the write lock: its address must be free, and its season may go private."""
        name, season = self.cleaned_data["name"], self.cleaned_data["season"]
        bracket = Bracket(
            name=name, slug=free_slug(Bracket, name), **self.chosen_format()._asdict()
        )
        if season:
            bracket.season = season = as_stored(season)
            bracket.is_public = season.is_public or self.cleaned_data.get("publish", False)
        return bracket


@organizer_page
def create(request: HttpRequest) -> HttpResponse:
    data = request.POST.copy() if request.method == "POST" else None
    initial = {name: request.GET.get(name) for name in ("name", "season", "top")}
    form = NewBracketForm(data, initial=initial)
    season = Season.objects.filter(slug=names.tidy(form["season"].value() or "")).first()
    form.ask_about(season)
    context: dict[str, Any] = {
        "form": form,
        "title": _("New bracket"),
        "button": _("Make the bracket"),
    }
    if form.is_valid():
        with refusals_on(form):
            spelled = form.seeds()
            context |= form.arrange(spelled, form.chosen_format())
            if season:
                context["tiebreak"] = standings.playoff_cut(
                    season, form.cleaned_data["top"]
                ).tiebreak
            if "confirm" in request.POST:
                with refusals_on(form), saving(request, form) as done:
                    bracket = form.bracket()
                    actions.create(bracket, spelled, by=who(request))
                    message = _("%(bracket)s is ready to play.")
                    if not bracket.is_public:
                        message = _("%(bracket)s is ready to play. It is private, like its season.")
                    return done(message % {"bracket": bracket}, "run_bracket", bracket.slug)
    return form_page(request, "brackets/seeding.html", context)


class ReseedForm(SeedsForm):
    version = forms.CharField(widget=forms.HiddenInput)


def _as_seeded(bracket: Bracket) -> dict[str, Any]:
    """As if the stored seeds had been sent, so that the page opens with their preview."""
    draw = bracket.draw()
    listed = "\n".join(entrant.name for entrant in draw.entrants)
    version = actions.seeding_version(draw)
    return {"entrants": listed, "drawn": listed, "version": version, "token": uuid4()}


@organizer_page
def reseed(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = bracket_or_gone(slug)
    form = ReseedForm(request.POST.copy() if request.method == "POST" else _as_seeded(bracket))
    context: dict[str, Any] = {
        "form": form,
        "bracket": bracket,
        "title": _("Seeds and late entries"),
        "button": _("Save the seeds"),
    }
    if form.is_valid():
        with refusals_on(form):
            spelled = form.typed_names()
            context |= form.arrange(spelled, bracket.format)
            if "confirm" in request.POST:
                with saving(request, form) as done:
                    version = form.cleaned_data["version"]
                    actions.reseed(
                        bracket, spelled, by=who(request), version=version, **form.consent()
                    )
                    return done(gettext("The seeds are saved."), "run_bracket", slug)
    return form_page(request, "brackets/seeding.html", context | {"warning": form.warning})
