"""A season's form, with its kind of league, its rules and an example, and starting a season."""

from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.actions import players, seasons
from league.models import Player, Season
from league.models.moments import this_night
from league.models.reporting import OF_PHONES
from league.models.season import HABITS, OF_RATING, STAKES_RULES
from league.rules import examples, presets
from league.web.access import organizer_page, season_or_404, who
from league.web.fields import NamesField, free_slug, posted
from league.web.forms import SavingForm, refusals_on
from league.web.picking import SearchesPlayers, search_in
from league.web.responses import form_page
from league.web.saving import saving
from league.web.season_forms import RULES_AND_HABITS, HasRules

SETTINGS = ["name", "is_public", "playoff_size", *RULES_AND_HABITS]
SAME = "same"


class Kind(NamedTuple):
    key: str
    name: str
    about: str
    settings: dict[str, Any]


class RulesAlone(HasRules):
    class Meta:
        model = Season
        fields = RULES_AND_HABITS


class ChoosesRules(HasRules):
    """`organize/parts/rules.html` shows it."""

    kind = forms.ChoiceField(label=_("What kind of league is it?"), required=False)
    # The kind that the rules were filled in from. Without scripts, a new choice comes unfilled.
    filled_from = forms.CharField(widget=forms.HiddenInput, required=False)

    def offer_kinds(self, same: Kind | None) -> None:
        self.kinds = [same] if same else []
        self.kinds += [Kind(p.key, p.name, p.about, p.settings) for p in presets.PRESETS]
        self.fields["kind"].choices = [(kind.key, kind.name) for kind in self.kinds]  # type: ignore[attr-defined]
        self.initial["kind"] = self.initial["filled_from"] = self.kinds[0].key
        for kind in self.kinds:
            if kind.key == self.data.get("kind") != self.data.get("filled_from"):
                self.fill_in(kind.settings | {"filled_from": kind.key})
                self.keep_other_system()

    def stakes_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in STAKES_RULES]

    def seat_fields(self) -> list[forms.BoundField]:
        names = ["min_seats", "max_seats", "side_size", "playoff_size", "qualifying_tables"]
        return [self[name] for name in names]

    def habit_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in HABITS if name != "table_size"]

    def phone_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in OF_PHONES]

    def rating_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in OF_RATING]

    def ready_formulas(self) -> dict[str, str]:
        return {gettext(name): text for name, text in presets.READY_FORMULAS.items()}

    @cached_property
    def checked_rules(self) -> RulesAlone:
        """The rules as they stand in the form, whatever else in it is missing."""
        return RulesAlone({name: self[name].value() for name in RULES_AND_HABITS})

    def has_mistaken_rules(self) -> bool:
        return not self.errors.keys().isdisjoint([*RULES_AND_HABITS, "playoff_size"])

    @cached_property
    def example(self) -> examples.Example | None:
        if not self.checked_rules.is_valid():
            return None
        season = self.checked_rules.instance
        return examples.example_of(season.rules, season.lowest_score_wins)


def settings_of(season: Season) -> dict[str, Any]:
    return {name: getattr(season, name) for name in RULES_AND_HABITS}


def part_asked_for(request: HttpRequest, form: ChoosesRules) -> HttpResponse | None:
    """Answers a tap on a kind of league, or typing in the rules. It writes nothing."""
    part = request.POST.get("part")
    if part not in ("rules", "typed"):
        return None
    return render(request, f"organize/parts/rules.html#{part}", {"form": form, "part": part})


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
        initial: dict[str, Any] = {}
        if last and same:
            theirs = Player.offered().filter(last.players_filter())
            initial = {"is_public": last.is_public, "playoff_size": last.playoff_size}
            initial |= same.settings
        super().__init__(data, initial=initial | {"returning": theirs})
        self.offer_kinds(same)
        if last:
            self.instance.seating_method = last.seating_method
        else:
            self._suggest_name()
        self.fields["returning"].queryset = theirs  # type: ignore[attr-defined]
        self.fields["returning"].label = _("Players from %(season)s") % {"season": last}
        self.fields["everyone"].label = _("All the players from %(season)s") % {"season": last}
        self.offer(theirs, search)
        self.initial["everyone"] = self.picker.is_partial
        has_players = theirs.exists()
        self.fields["others"].label = _("Other players") if has_players else _("Players")
        self.fields["others"].widget.attrs["autofocus"] = not (has_players or self.is_bound)
        if last and not last.is_public and has_players:
            label = _("%(season)s is private. In a public season, show its players' names too")
            self.fields["show_returning"].label = label % {"season": last}
        else:
            del self.fields["show_returning"]

    def _suggest_name(self) -> None:
        """A league's only season needs no name to tell it from another."""
        field = self.fields["name"]
        name = gettext("Season %(year)s") % {"year": this_night().year}
        field.required = False
        field.empty_value = field.widget.attrs["placeholder"] = name  # type: ignore[attr-defined]
        field.help_text = gettext("Empty means “%(name)s”.") % {"name": name}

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
            message = gettext("%(season)s has started.") % {"season": season}
            return done(message, "tonight" if form.last else "check_in", season.slug)
    return form_page(request, "organize/new_season.html", {"form": form})
