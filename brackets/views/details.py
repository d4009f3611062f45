"""A bracket's settings, deleting it, and mending an entrant's name."""

from copy import copy

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from brackets.actions import details
from brackets.models import Bracket, Entrant
from brackets.views.forms import bracket_or_gone, header
from league.rules import names
from league.web.access import organizer_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import form_page
from league.web.saving import Gone, saving


class SettingsForm(SavingForm, forms.ModelForm):
    replaceable = True

    class Meta:
        model = Bracket
        fields = ["name", "best_of", "reporting", "rating", "is_public"]
        labels = {"name": _("Name")}


@organizer_page
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = bracket_or_gone(slug)
    as_saved = copy(bracket)  # Checking the form puts what was typed on the bracket.
    form = SettingsForm(posted(request), instance=bracket, shows=bracket)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            entered = {name: form.cleaned_data[name] for name in form.Meta.fields}
            details.change(bracket, **entered, by=who(request))
            return done(gettext("The settings are saved."), "run_bracket", slug)
    context = {
        "form": form,
        "frame": "brackets/bracket_tabs.html",
        "title": gettext("Settings of %(bracket)s") % {"bracket": as_saved},
        "button": _("Save"),
        "back": reverse("run_bracket", args=[slug]),
        **header(as_saved),
        "below": "brackets/parts/delete_link.html",
    }
    return form_page(request, "organize/form.html", context)


@organizer_page
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = bracket_or_gone(slug)
    count = bracket.reports.count()
    form = SavingForm(posted(request), shows=bracket)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            details.delete(bracket, by=who(request))
            return done(gettext("%(bracket)s is deleted.") % {"bracket": bracket}, "organize")
    lead = ngettext(
        "The bracket goes for good, with its entrants and its %(count)s result.",
        "The bracket goes for good, with its entrants and its %(count)s results.",
        count,
    ) % {"count": count}
    if bracket.table_id:
        points = gettext("So do the points that it gave in %(season)s.")
        lead = f"{lead} {points % {'season': bracket.counts_in}}"
    context = {
        "form": form,
        "title": gettext("Delete %(bracket)s") % {"bracket": bracket},
        "lead": lead,
        "button": _("Delete it for good"),
        "back": reverse("bracket_settings", args=[slug]),
    }
    return form_page(request, "organize/form.html", context)


class EntrantForm(SavingForm):
    name = forms.CharField(label=_("Name"), max_length=names.MAX_LENGTH)
    reason = forms.ChoiceField(
        label=_("This is a league player"),
        widget=forms.RadioSelect,
        required=False,
        initial="spelling",
        choices=[
            ("spelling", _("Correct their name in the whole league")),
            ("someone_else", _("Someone else is playing: change only this bracket")),
        ],
    )

    replaceable = True

    def show(self, entrant: Entrant) -> None:
        self.initial["name"] = str(entrant)
        if not entrant.player:
            del self.fields["reason"]
            hint = gettext("A guest. With a league player's name, they become that player.")
            self.fields["name"].help_text = escape(hint)


@organizer_page
def entrant(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bracket, back = bracket_or_gone(slug), reverse("entrants", args=[slug])
    if not (shown := bracket.entrants.filter(pk=pk).first()):
        raise Gone(gettext("That entrant is no longer in this bracket."), back)
    form = EntrantForm(posted(request), shows=shown)
    form.show(shown)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            renamed = details.rename_entrant(
                shown,
                form.cleaned_data["name"],
                someone_else=form.cleaned_data.get("reason") == "someone_else",
                by=who(request),
            )
            message = gettext("%(old)s is now %(new)s.")
            if renamed.player and renamed.player_id != shown.player_id:
                message = gettext("%(old)s is now the league's player %(new)s.")
            return done(message % {"old": form.initial["name"], "new": renamed}, back)
    context = {
        "form": form,
        "title": form.initial["name"],
        "lead": _("Their seed and their results in this bracket stay."),
        "button": _("Rename"),
        "back": back,
    }
    return form_page(request, "organize/form.html", context)
