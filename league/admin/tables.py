from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from league import events
from league.actions import tables
from league.admin.base import AdminForm, Events, LoggedAdmin
from league.models import Adjustment, Result, Season, Table
from league.templatetags.league_tags import points, signed


class DatedForm(AdminForm):
    def clean_played_at(self) -> Any:
        """The widget drops fractions of a second, which would move a table out of its round."""
        typed, stored = self.cleaned_data["played_at"], self.instance.played_at
        return stored if self.instance.pk and typed == stored.replace(microsecond=0) else typed

    def clean_season(self) -> Season:
        season: Season = self.cleaned_data["season"]
        if season.is_closed and not self.data.get("is_final"):
            raise forms.ValidationError(f"{season} is closed. Reopen it first.")
        return season


class DatedAdmin(LoggedAdmin):
    date_hierarchy = "night"
    ordering = ["-played_at", "-id"]

    def _is_locked(self, obj: Any) -> bool:
        return bool(obj and obj.season.is_closed and not getattr(obj, "is_final", False))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request, obj) and not self._is_locked(obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not self._is_locked(obj)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        newest = Season.objects.filter(is_closed=False).first()
        return {"season": newest and newest.pk, **super().get_changeform_initial_data(request)}


class ResultFormSet(forms.BaseInlineFormSet):
    def clean(self) -> None:
        table = self.instance
        kept = [form for form in self.forms if not form.cleaned_data.get("DELETE")]
        seated = [form for form in kept if form.instance.pk or form.has_changed()]
        seen = set()
        for form in seated:
            player = form.cleaned_data.get("player")
            if player and player in seen:
                form.add_error("player", f"{player} is already at this table.")
            seen.add(player)
            missing = not form.cleaned_data.get("place") and "place" not in form.errors
            if missing and table.status == Table.Status.FINISHED:
                form.add_error("place", "A finished table needs everyone's place.")

        must_fit = table.season_id and table.status != Table.Status.VOID and not table.is_final
        if must_fit and (problem := table.season.seats_problem(len(seated))):
            spare = [form for form in kept if form not in seated]
            if spare and len(seated) < table.season.min_seats:
                spare[0].add_error("player", problem)
            elif seated:
                seated[-1].add_error("player", problem)
            else:
                raise forms.ValidationError(problem)

    def save(self, commit: bool = True) -> Any:
        # Two rows that swap players would break the one-seat constraint halfway through.
        reseated = [
            form.instance.pk for form in self.initial_forms if "player" in form.changed_data
        ]
        Result.objects.filter(pk__in=reseated).delete()
        return super().save(commit)


class ResultInline(admin.TabularInline):
    model = Result
    formset = ResultFormSet
    autocomplete_fields = ["player"]
    fields = ["player", "place", "rank_going_in", "points"]
    readonly_fields = ["rank_going_in", "points"]
    ordering = ["place", "id"]

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj else 8

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "place":
            return forms.IntegerField(
                min_value=1, max_value=999, required=False, help_text=db_field.help_text
            )
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def rank_going_in(self, result: Result) -> str:
        return str(result.rank_before or "unranked") if result.pk else ""

    def points(self, result: Result) -> str:
        return signed(result.change)


@admin.register(Table)
class TableAdmin(DatedAdmin):
    form = DatedForm
    events = Events(events.TABLE_ADDED, events.TABLE_CHANGED, events.TABLE_DELETED)
    inlines = [ResultInline]
    list_display = ["__str__", "season", "players", "status", "worth"]
    list_filter = ["season", "status"]
    list_per_page = 50
    search_fields = ["results__player__name", "results__player__key", "label"]
    search_help_text = "Search by a player's name or a table number."
    readonly_fields = ["working"]
    actions = ["void", "restore"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        fields = ["season", "played_at", "label", "status", "is_final"]
        if not obj:
            return fields
        return [*fields, "working"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return (
            super()
            .get_queryset(request)
            .select_related("season")
            .prefetch_related("results__player")
        )

    def players(self, table: Table) -> str:
        return ", ".join(map(str, table.seats))

    @admin.display(description="Stake", ordering="stake")
    def worth(self, table: Table) -> str:
        return points(table.stake)

    def working(self, table: Table) -> str:
        if not table.counts:
            return table.why_it_does_not_count
        weight = "nobody was ranked" if table.weight is None else f"weight {table.weight}"
        return f"Stake {points(table.stake)}: {table.ranked} ranked in the season, {weight}."

    def _set_void(self, request: HttpRequest, queryset: QuerySet, void: bool) -> None:
        chosen = list(queryset)
        for table in chosen:
            tables.set_void(table, void, by=request.user.get_username())
        self.message_user(request, f"Tables {'voided' if void else 'restored'}: {len(chosen)}.")

    @admin.action(description="Void selected tables", permissions=["change"])
    def void(self, request: HttpRequest, queryset: QuerySet) -> None:
        self._set_void(request, queryset, True)

    @admin.action(description="Restore selected tables", permissions=["change"])
    def restore(self, request: HttpRequest, queryset: QuerySet) -> None:
        self._set_void(request, queryset, False)


class AdjustmentForm(DatedForm):
    points = forms.DecimalField(max_digits=9, decimal_places=2, help_text="Negative for a penalty.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["points"] = self.instance.points

    def clean_points(self) -> Any:
        self.instance.points = self.cleaned_data["points"]
        return self.instance.points


@admin.register(Adjustment)
class AdjustmentAdmin(DatedAdmin):
    form = AdjustmentForm
    events = Events(events.ADJUSTMENT_ADDED, events.ADJUSTMENT_CHANGED, events.ADJUSTMENT_DELETED)
    fields = ["season", "player", "points", "reason", "played_at"]
    autocomplete_fields = ["player"]
    list_display = ["__str__", "season", "reason", "played_at"]
    list_filter = ["season"]
    list_select_related = ["season", "player"]
    search_fields = ["player__name", "player__key", "reason"]
