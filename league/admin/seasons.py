from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from league.actions import dry_run, seasons
from league.actions.conflicts import as_stored
from league.admin.base import AdminForm, Events, LoggedAdmin
from league.errors import Unconfirmed, require_confirmed
from league.history import events
from league.models import RULE_NAMES, Adjustment, Season, Table
from league.models.reporting import OF_PHONES
from league.models.season import HABITS, OF_RATING, OWN_RULES, STAKES_RULES
from league.rules import names
from league.web.season_forms import HasRules


class SeasonForm(AdminForm, HasRules):
    def clean_is_closed(self) -> bool:
        closed: bool = self.cleaned_data["is_closed"]
        if not closed or not self.instance.pk:
            return closed
        if tables := seasons.unfinished(self.instance):
            message = _("First report or void %(tables)s.")
            raise forms.ValidationError(message % {"tables": names.listed(tables)})
        if cause := seasons.still_being_played(self.instance):
            raise forms.ValidationError(cause)
        return closed


@admin.register(Season)
class SeasonAdmin(LoggedAdmin):
    form = SeasonForm
    events = Events(events.SEASON_ADDED, events.SEASON_CHANGED, events.SEASON_DELETED)
    list_display = ["name", "slug", "is_public", "is_closed"]
    list_filter = ["is_public", "is_closed"]
    search_fields = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}

    def get_fieldsets(self, request: HttpRequest, obj: Season | None = None) -> Any:
        about_rules = _("Changing a rule works the whole season out again.")
        about_stakes = _(
            "The top half of a table gains points and the bottom half loses them. The better "
            "ranked its players, the more a table is worth. The defaults suit most leagues."
        )
        about_own = _("A result pays its place's points plus the formula, whatever the ranks.")
        shared = ["system", "min_seats", "max_seats", "side_size", "qualifying_tables"]
        shared += ["table_total"]
        stakes = {"fields": STAKES_RULES, "description": about_stakes, "classes": ["of-stakes"]}
        own = {"fields": OWN_RULES, "description": about_own, "classes": ["of-own"]}
        systems = {"stakes": (_("Stakes"), stakes), "own": (_("The league's own points"), own)}
        return [
            (None, {"fields": ["name", "slug", "is_public", "is_closed", "playoff_size"]}),
            (_("Rules"), {"fields": shared, "description": about_rules}),
            *([systems[obj.system]] if obj and obj.is_closed else systems.values()),
            (_("How its nights are run"), {"fields": [*HABITS, *OF_PHONES]}),
            (_("Rating"), {"fields": OF_RATING}),
        ]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        save = partial(super().save_model, request, obj, form, change)
        if not change or (stored := as_stored(obj)).rules == obj.rules:
            save()
            return
        # The admin has no preview, so it asks.
        notices = seasons.stops_counting(stored, obj)
        _saved, effects = dry_run.observe([stored], save)
        if moved := sum(bool(move.change) for move in effects.moves[stored]):
            said = ngettext(
                "These rules change the points of %(count)s player.",
                "These rules change the points of %(count)s players.",
                moved,
            )
            notices.append(said % {"count": moved})
        if notices := notices + effects.notes:
            require_confirmed([Unconfirmed(" ".join(notices), "rules")], form.confirmed)

    def get_readonly_fields(self, request: HttpRequest, obj: Season | None = None) -> list[str]:
        return RULE_NAMES if obj and obj.is_closed else []

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, because the admin's own list of every result would run to thousands of lines."""
        counts = {
            _("seasons"): len(objs),
            _("tables"): Table.objects.filter(season__in=objs).count(),
            _("adjustments"): Adjustment.objects.filter(season__in=objs).count(),
        }
        return [str(season) for season in objs], counts, set(), []
