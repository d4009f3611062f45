"""What tables and adjustments share: a moment, and a season that may be closed."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.admin.base import AdminForm, LoggedAdmin
from league.models import Season
from league.models.moments import not_ahead, timed


class DatedForm(AdminForm):
    def clean_played_at(self) -> Any:
        """The widget drops fractions of a second, which would move a table out of its round."""
        typed, stored = self.cleaned_data["played_at"], self.instance.played_at
        if self.instance.pk and typed == stored.replace(microsecond=0):
            return stored
        not_ahead(typed)
        return typed

    def clean_season(self) -> Season:
        season: Season = self.cleaned_data["season"]
        is_final = "is_final" in self.fields and self["is_final"].value()
        if season.is_closed and not is_final:
            message = _("%(season)s is closed. Reopen it first.")
            raise forms.ValidationError(message % {"season": season})
        return season


class DatedAdmin(LoggedAdmin):
    date_hierarchy = "night"
    ordering = ["-played_at", "-id"]

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Checking a form puts what was typed on the row, so whether it is locked is noted now."""
        if obj := super().get_object(request, *args, **kwargs):
            obj.is_locked = self._locks(obj)
        return obj

    def _locks(self, obj: Any) -> bool:
        return bool(obj.season.is_closed and not getattr(obj, "is_final", False))

    def _is_locked(self, obj: Any) -> bool:
        return bool(obj and (obj.is_locked if hasattr(obj, "is_locked") else self._locks(obj)))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request, obj) and not self._is_locked(obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not self._is_locked(obj)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        newest = Season.objects.filter(is_closed=False).first()
        initial = {"season": newest and newest.pk, "played_at": timed(timezone.now())}
        return initial | super().get_changeform_initial_data(request)
