"""The rules' part of a season's form: the kind of league, its settings and an example."""

from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.models import Season
from league.models.reporting import OF_PHONES
from league.models.season import HABITS, STAKES_RULES
from league.rules import examples, presets
from league.web.season_forms import RULES_AND_HABITS, HasRules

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
        names = ["min_seats", "max_seats", "playoff_size", "qualifying_tables"]
        return [self[name] for name in names]

    def habit_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in HABITS if name != "table_size"]

    def phone_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in OF_PHONES]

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
