from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from league.admin.base import Events
from league.admin.dated import DatedAdmin, DatedForm
from league.history import events
from league.models import Adjustment


class AdjustmentForm(DatedForm):
    points = forms.DecimalField(
        label=_("Points"), max_digits=9, decimal_places=2, help_text=_("Negative for a penalty.")
    )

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
