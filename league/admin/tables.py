from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from league.actions import round_checks, table_checks, tables
from league.actions.table_effects import Earlier, follow_through
from league.admin.base import Events
from league.admin.dated import DatedAdmin, DatedForm
from league.errors import Refused, require_confirmed
from league.formats import points, signed
from league.history import events
from league.models import Result, Season, Table, night_of
from league.models.table_words import about_its_winner
from league.rules.scoring import MOST_SEATS
from league.web.fields import TypedNumberField
from league.web.round_forms import ChoosesRound

OCCASION = ["multiplier", "game", "venue"]
DETAILS = ["did_not_finish", "score", "knockouts", "rebuys"]


def _has_stakes(table: Table | None) -> bool:
    return bool(table and table.season.point_system.has_stakes)


def _has_sides(table: Table | None) -> bool:
    if table:
        return table.season.side_size > 1 or any(seat.side for seat in table.seats)
    return Season.objects.filter(side_size__gt=1, is_closed=False).exists()


class TableForm(ChoosesRound, DatedForm):
    multiplier = TypedNumberField(
        label=_("Multiplier"),
        required=False,
        help_text=_("2 for double points. Empty is that of the table's night."),
    )

    def clean(self) -> None:
        super().clean()
        if season := self.cleaned_data.get("season"):
            self.apply_round(season, self.instance if self.instance.pk else None)
            moment = self.cleaned_data.get("played_at")
            if moment and self.cleaned_data.get("multiplier") is None:
                self.cleaned_data["multiplier"] = season.multiplier_on(night_of(moment))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.offer_rounds(self.instance.season, self.instance)
            if "round" in self.fields and not _has_stakes(self.instance):
                self.fields["round"].help_text = ""  # It tells how stakes are priced.
            if "status" in self.fields and self.instance.is_bye:  # Nobody plays it.
                status: Any = self.fields["status"]
                status.choices = [each for each in status.choices if each[0] != Table.Status.OPEN]
            if "is_final" in self.fields and self._is_of_a_cut():
                self.fields["season"].disabled = self.fields["is_final"].disabled = True
                self.fields["is_final"].help_text = about_its_winner(self.instance)
        else:
            self.initial["multiplier"] = None
            if newest := Season.objects.filter(is_closed=False).first():
                self.offer_rounds(newest, None)

    def _is_of_a_cut(self) -> bool:
        """Its tables stay together, and give no points."""
        table = self.instance
        return bool(table.leads_to_id or table.ends_night or table.semi_finals.exists())


class ResultForm(forms.ModelForm):
    score = TypedNumberField(label=_("Score"), required=False)


class ResultFormSet(forms.BaseInlineFormSet):
    def _require_result(self, form: forms.ModelForm, needs_score: bool) -> None:
        entered = form.cleaned_data
        if self.instance.is_bye:
            form.instance.place = 1
            return
        if entered.get("did_not_finish"):
            return
        if not entered.get("place") and "place" not in form.errors:
            form.add_error("place", _("A finished table needs everyone's place."))
        if needs_score and entered.get("score") is None and "score" not in form.errors:
            form.add_error("score", _("This season's points come from the scores."))

    def clean(self) -> None:
        table = self.instance
        kept = [form for form in self.forms if not form.cleaned_data.get("DELETE")]
        seated = [form for form in kept if form.instance.pk or form.has_changed()]
        # An earlier table may go on without scores, while its results are left alone.
        is_paid = bool(table.season_id) and not table.is_final
        needs_scores = is_paid and table.season.needs_scores and self.has_changed()
        seen = set()
        for form in seated:
            player = form.cleaned_data.get("player")
            if player and player in seen:
                message = _("%(player)s is already at this table.")
                form.add_error("player", message % {"player": player})
            seen.add(player)
            if table.status == Table.Status.FINISHED:
                self._require_result(form, needs_scores)

        if not table.season_id or table.status == Table.Status.VOID:
            return
        try:
            table_checks.require_playable(table, len(seated))
            table_checks.require_no_alias([player for player in seen if player])
        except Refused as refusal:
            spare = [form for form in kept if form not in seated]
            if table.is_final or not (seated or spare):
                raise forms.ValidationError(str(refusal)) from refusal
            is_short = not seated or (spare and len(seated) < table.season.min_seats)
            (spare[0] if is_short else seated[-1]).add_error("player", str(refusal))

    def save(self, commit: bool = True) -> Any:
        # Two rows that swap players would break the one-seat constraint halfway through.
        reseated = [
            form.instance.pk for form in self.initial_forms if "player" in form.changed_data
        ]
        Result.objects.filter(pk__in=reseated).delete()
        return super().save(commit)


class ResultInline(admin.TabularInline):
    model = Result
    form = ResultForm
    formset = ResultFormSet
    max_num = MOST_SEATS
    autocomplete_fields = ["player"]
    readonly_fields = ["rank_going_in", "points"]
    ordering = ["place", "id"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        if obj and obj.is_bye:
            return ["player", "points"]
        side = ["side"] if _has_sides(obj) else []
        rank = ["rank_going_in"] if _has_stakes(obj) else []
        return ["player", *side, "place", *DETAILS, *rank, "points"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("player", "table__season")

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj else 8

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "place":
            return forms.IntegerField(
                min_value=1, max_value=MOST_SEATS, required=False, help_text=db_field.help_text
            )
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    @admin.display(description=_("Rank going in"))
    def rank_going_in(self, result: Result) -> str:
        return str(result.rank_before or _("unranked")) if result.pk else ""

    @admin.display(description=_("Points"))
    def points(self, result: Result) -> str:
        return signed(result.change if result.pk and _has_stakes(result.table) else result.payout)


@admin.register(Table)
class TableAdmin(DatedAdmin):
    form = TableForm
    events = Events(events.TABLE_ADDED, events.TABLE_CHANGED, events.TABLE_DELETED)
    inlines = [ResultInline]
    list_display = ["__str__", "season", "players", "status"]
    list_filter = ["season", "status"]
    list_per_page = 50
    search_fields = ["results__player__name", "results__player__key", "label", "game", "venue"]
    search_help_text = _("Search by a player's name, a table number, a game or a venue.")
    readonly_fields = ["working"]
    actions = ["void", "restore"]

    def _locks(self, obj: Any) -> bool:
        return super()._locks(obj) or obj.from_bracket

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        choice = [] if self._is_locked(obj) else ["round"]
        working = ["working"] if obj else []
        if obj and obj.is_bye:
            return ["season", "played_at", *choice, "status", "multiplier", *working]
        return ["season", "played_at", *choice, "label", "status", "is_final", *OCCASION, *working]

    def get_list_display(self, request: HttpRequest) -> Any:
        chosen = request.GET.get("season__id__exact")
        with_stakes = Season.objects.filter(system="stakes").values_list("id", flat=True)
        shows_stakes = any(chosen in (None, str(season)) for season in with_stakes)
        return [*self.list_display, "worth"] if shows_stakes else self.list_display

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return Table.objects.with_seats().select_related("season").order_by(*self.ordering)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        form.stored = Table.objects.with_seats().get(pk=obj.pk) if change else None
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        table, stored = Table.objects.get(pk=form.instance.pk), form.stored.seats if change else []
        super().save_related(request, form, formsets, change)
        seats = table.seats
        places = {seat.player_id: seat.order or 0 for seat in seats}
        details = {seat.player_id: seat.details for seat in seats}
        is_finished = table.status == Table.Status.FINISHED
        # An open table's partners may be left until its result.
        is_paired = table.status == Table.Status.OPEN and any(seat.side for seat in seats)
        if (is_finished or is_paired) and not table.is_bye:
            table_checks.require_sides(table.season, places, details, stored)
        if is_finished:
            questions = table_checks.in_scores(table.season, places, details, stored)
            questions += [] if change else table_checks.same_game(table, places)
            questions += table_checks.in_a_semi_final(table, places, stored)
            require_confirmed(questions, form.confirmed)
        earlier = Earlier.of(form.stored, stored) if change else Earlier()
        follow_through(table, places, earlier, by=request.user.get_username())
        messages.warning(request, round_checks.doubled_in_round(form.instance))

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        if Table.objects.filter(pk=obj.pk).exists():  # A semi-final may have gone with its final.
            earlier = Earlier.of(obj, obj.seats)
            super().delete_model(request, obj)
            follow_through(obj, (), earlier, by=request.user.get_username())

    @admin.display(description=_("Players"))
    def players(self, table: Table) -> str:
        return table.in_short(MOST_SEATS)

    @admin.display(description=_("Stake"), ordering="stake")
    def worth(self, table: Table) -> str:
        return points(table.stake)

    @admin.display(description=_("Working"))
    def working(self, table: Table) -> str:
        if table.from_bracket:
            return f"{table.why_it_does_not_count} {tables.why_locked(table)}".strip()
        if not table.counts:
            return table.why_it_does_not_count
        if not _has_stakes(table):
            return str(_("Paid by the season's own points."))
        if table.weight is None:
            working = _("Stake %(stake)s: nobody in the season was ranked.")
        else:
            working = _("Stake %(stake)s: %(ranked)s ranked in the season, weight %(weight)s.")
        return working % {
            "stake": points(table.stake),
            "ranked": table.ranked,
            "weight": table.weight,
        }

    def _set_void(self, request: HttpRequest, queryset: QuerySet, void: bool) -> int:
        chosen = [table for table in queryset if void != (table.status == Table.Status.VOID)]
        # A semi-final can be restored only after its final.
        for table in sorted(chosen, key=lambda table: bool(table.leads_to_id)):
            tables.set_void(table, void, by=request.user.get_username())
        return len(chosen)

    @admin.action(description=_("Void selected tables"), permissions=["change"])
    def void(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.message_user(
            request, _("Tables voided: %d.") % self._set_void(request, queryset, True)
        )

    @admin.action(description=_("Restore selected tables"), permissions=["change"])
    def restore(self, request: HttpRequest, queryset: QuerySet) -> None:
        count = self._set_void(request, queryset, False)
        self.message_user(request, _("Tables restored: %d.") % count)
