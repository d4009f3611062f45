from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from brackets import events
from brackets.actions import making
from brackets.actions.making import lineup_of
from brackets.engine.structure import Format
from brackets.hiding import HidesBrackets, public_brackets_of
from brackets.models import Bracket, Entrant
from brackets.sides import side_size_field
from league.admin import seasons
from league.admin.base import AdminForm, Events, LoggedAdmin
from league.files import name_lists
from league.models import Season
from league.web.forms import refusal_as_error

# Results were played under these, so they are only shown.
STAGE_FIELDS = ["opens_with", "pools", "swiss_rounds", "advance", "match_points", "tiebreaks"]


class NewBracketForm(AdminForm):
    side_size = side_size_field()
    names = forms.CharField(
        label=_("Entrants"), widget=forms.Textarea, help_text=_("A name a line, best seed first.")
    )

    def clean_side_size(self) -> int:
        return self.cleaned_data["side_size"] or 1

    def clean_names(self) -> list[str]:
        entered = self.cleaned_data
        with refusal_as_error():
            spelled = name_lists.from_text(entered["names"])
            format = Format(**{name: entered[name] for name in Format._fields})
            making.preview(lineup_of(spelled, entered.get("side_size", 1)), format)
        return spelled


@admin.register(Bracket)
class BracketAdmin(LoggedAdmin):
    events = Events(events.BRACKET_MADE, events.BRACKET_CHANGED, events.BRACKET_DELETED)
    list_display = ["name", "kind", "season", "is_public", "run"]
    list_filter = ["is_public", "single", "season"]
    list_select_related = ["season"]
    search_fields = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        return super().get_form(
            request, obj, change, form=AdminForm if obj else NewBracketForm, **kwargs
        )

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        stage = STAGE_FIELDS if obj and obj.opens_with else []
        last = ["rating", "run", "who"] if obj else ["side_size", "names"]
        if obj and obj.side_size > 1:
            last.append("side_size")
        return ["name", "slug", "is_public", "best_of", "reporting", *stage, *Format._fields, *last]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*STAGE_FIELDS, *Format._fields, "run", "who", "side_size"] if obj else []

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        counts = {
            _("brackets"): len(objs),
            _("entrants"): Entrant.objects.filter(bracket__in=objs, plays_with=None).count(),
        }
        if counted := sum(bool(bracket.table_id) for bracket in objs):
            counts[_("results in a season, with their points")] = counted
        return [str(bracket) for bracket in objs], counts, set(), []

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            super().save_model(request, obj, form, change)
        else:
            making.create(obj, form.cleaned_data["names"], by=request.user.get_username())

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        if change:
            super().save_related(request, form, formsets, change)

    @admin.display(description=_("Format"))
    def kind(self, bracket: Bracket) -> str:
        return bracket.format_name

    @admin.display(description=_("Matches"))
    def run(self, bracket: Bracket) -> str:
        url = reverse("run_bracket", args=[bracket.slug])
        return format_html('<a href="{}">{}</a>', url, _("Report, correct or reseed"))

    @admin.display(description=_("Entrants"))
    def who(self, bracket: Bracket) -> str:
        url = reverse("entrants", args=[bracket.slug])
        return format_html('<a href="{}">{}</a>', url, _("Rename, replace or withdraw one"))


class SeasonForm(HidesBrackets, seasons.SeasonForm):
    pass


admin.site.unregister(Season)


@admin.register(Season)
class SeasonAdmin(seasons.SeasonAdmin):
    """The league's own, with the offer to hide a season's brackets."""

    form = SeasonForm

    def get_fieldsets(self, request: HttpRequest, obj: Season | None = None) -> Any:
        fieldsets = super().get_fieldsets(request, obj)
        if obj and public_brackets_of(obj):
            first = fieldsets[0][1]["fields"]
            first.insert(first.index("is_public") + 1, "hide_playoffs")
        return fieldsets

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        form.hide_brackets_if_asked(by=request.user.get_username())
        super().save_model(request, obj, form, change)
