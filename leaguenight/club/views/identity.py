"""The page where an organizer sets the league's name and look."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.web.access import organizer_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusal_as_error, refusals_on
from league.web.saving import saving
from leaguenight.club import house_rules, links, logos
from leaguenight.club.actions import change_identity
from leaguenight.club.models import OUR_COLOUR, Club


class LinesField(forms.CharField):
    """A browser counts a line break as one character, and then sends two."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class IdentityForm(SavingForm, forms.ModelForm):
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        widget=forms.FileInput(attrs={"accept": "image/png,image/jpeg,image/webp,image/gif"}),
        help_text=_("A PNG, JPEG, WebP or GIF picture."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta:
        model = Club
        fields = [
            "name",
            "colour",
            "night",
            "starts",
            "repeats",
            "place",
            "house_rules",
            "links",
            "language",
        ]
        field_classes = {"house_rules": LinesField, "links": LinesField}
        widgets = {
            "colour": forms.ColorInput(attrs={"class": "form-control-color"}),
            "night": forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"}),
            "starts": forms.TimeInput(format="%H:%M", attrs={"type": "time"}),
            "house_rules": forms.Textarea(attrs={"rows": 8}),
            "links": forms.Textarea(attrs={"rows": 3}),
        }
        labels = {"night": _("Date")}
        help_texts = {
            "colour": _("Pages make it darker or lighter wherever text needs that."),
            "house_rules": _("Start a line with # for a heading, or with - for a list."),
            "links": _("One on each line: a name, and then a web or email address."),
            "language": _("Visitors see their own language, or this one if theirs is not offered."),
        }

    def __init__(self, data: Any, files: Any) -> None:
        club = Club.current()
        initial: dict[str, Any] = {"colour": club.colour or OUR_COLOUR}
        if club.next_night:
            initial["night"] = club.next_night.day
        super().__init__(data, files, instance=Club.current(), shows=club, initial=initial)

    def clean_colour(self) -> str:
        """A colour's control cannot be empty."""
        colour: str = self.cleaned_data["colour"].lower()
        return "" if colour == OUR_COLOUR else colour

    def clean_logo(self) -> logos.Logo | None:
        file = self.cleaned_data["logo"]
        with refusal_as_error():
            return logos.read(file) if file else None

    def clean_house_rules(self) -> str:
        text: str = self.cleaned_data["house_rules"]
        with refusal_as_error():
            house_rules.formatted(text)
        return text

    def clean_links(self) -> str:
        text: str = self.cleaned_data["links"]
        with refusal_as_error():
            links.read(text)
        return text

    def clean_night(self) -> Any:
        night = self.cleaned_data["night"]
        if not night and any(self[name].data for name in ("starts", "place")):
            raise forms.ValidationError(gettext("Give the date, or clear the time and place."))
        return night

    def shown_now(self) -> Club:
        return Club.current()


@organizer_page
def edit(request: HttpRequest) -> HttpResponse:
    form = IdentityForm(posted(request), request.FILES or None)
    if form.is_valid():
        entered = form.cleaned_data
        with refusals_on(form), saving(request, form) as done:
            change_identity(
                {field: entered[field] for field in form.Meta.fields},
                logo=entered["logo"],
                remove_logo=entered["remove_logo"],
                by=who(request),
            )
            return done(gettext("The league's name and look are saved."), "identity")
    if request.FILES and not form.has_error("logo"):  # A browser cannot be given its file back.
        form.add_error("logo", gettext("Choose the logo again. It was not saved."))
    return render(request, "club/identity.html", {"form": form})
