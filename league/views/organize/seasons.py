"""Starting a season."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.actions import players, seasons
from league.models import Player, Season
from league.views.organize.rules import SAME, ChoosesRules, Kind, part_asked_for, settings_of
from league.web.access import organizer_page, season_or_404, who
from league.web.fields import NamesField, free_slug, posted
from league.web.forms import SavingForm, refusals_on
from league.web.picking import SearchesPlayers, search_in
from league.web.responses import form_page
from league.web.saving import saving
from league.web.season_forms import RULES_AND_HABITS

USUAL_PLAYOFF = 8
SETTINGS = ["name", "is_public", "playoff_size", *RULES_AND_HABITS]


class SeasonForm(SavingForm, ChoosesRules):
    class Meta:
        model = Season
        fields = SETTINGS


def _as_in(last: Season) -> Kind:
    settings = settings_of(last)
    about = gettext("The same rules again.")
    if last.min_seats < last.max_seats and seasons.only_table_size(last) == 4:
        settings |= {"min_seats": 4, "max_seats": 4}
        about = gettext("The same rules, for tables of four only, since that is what it played.")
    return Kind(SAME, gettext("As in %(season)s") % {"season": last}, about, settings)


class NewSeasonForm(SearchesPlayers, SeasonForm):
    """Too many to tick one by one come back as `everyone`, less those who are `left_out`."""

    picks = "left_out"

    returning = forms.ModelMultipleChoiceField(
        Player.objects.none(), required=False, widget=forms.CheckboxSelectMultiple
    )
    everyone = forms.BooleanField(required=False)
    left_out = forms.ModelMultipleChoiceField(
        Player.objects.none(), required=False, initial=list, label=_("Except these")
    )
    others = NamesField(
        required=False, help_text=_("A name a line. You can also add them on the night.")
    )
    show_returning = forms.BooleanField(required=False)

    def __init__(self, data: Any, search: str = "", after: Season | None = None) -> None:
        self.last = last = after or Season.objects.filter(is_demo=False).order_by("id").last()
        same = _as_in(last) if last else None
        theirs = Player.offered().none()
        initial: dict[str, Any] = {"playoff_size": USUAL_PLAYOFF}
        if last and same:
            theirs = Player.offered().filter(last.players_filter())
            initial = {"is_public": last.is_public, "playoff_size": last.playoff_size}
            initial |= same.settings
        super().__init__(data, initial=initial | {"returning": theirs})
        self.offer_kinds(same)
        self.fields["returning"].queryset = theirs  # type: ignore[attr-defined]
        self.fields["returning"].label = _("Players from %(season)s") % {"season": last}
        self.fields["everyone"].label = _("All the players from %(season)s") % {"season": last}
        self.offer(theirs, search)
        self.initial["everyone"] = self.picker.is_partial
        has_players = theirs.exists()
        self.fields["others"].label = _("Other players") if has_players else _("Players")
        if last and not last.is_public and has_players:
            label = _("%(season)s is private. In a public season, show its players' names too")
            self.fields["show_returning"].label = label % {"season": last}
        else:
            del self.fields["show_returning"]

    def clean(self) -> None:
        super().clean()
        entered = self.cleaned_data
        if entered.get("everyone"):
            left_out = set(entered.get("left_out", ()))
            entered["returning"] = [p for p in self.picker.among if p not in left_out]
        was_asked = "show_returning" in self.fields
        would_show = entered.get("is_public") and entered.get("returning")
        if was_asked and would_show and not entered["show_returning"]:
            message = _("Tick this, or untick Public, or untick those players.")
            self.add_error("show_returning", message)


@organizer_page
def start(request: HttpRequest) -> HttpResponse:
    after = season_or_404(request, request.GET["after"]) if "after" in request.GET else None
    form = NewSeasonForm(posted(request), search_in(request), after)
    if part := part_asked_for(request, form):
        return part
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            season = form.instance
            season.slug = free_slug(Season, season.name)
            others = players.find_or_add(form.cleaned_data["others"], by=who(request))
            seasons.start(season, [*form.cleaned_data["returning"], *others], by=who(request))
            return done(
                gettext("%(season)s has started.") % {"season": season}, "tonight", season.slug
            )
    return form_page(request, "organize/new_season.html", {"form": form})
