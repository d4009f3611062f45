from contextlib import nullcontext
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from league.actions.tables import ChangedMeanwhile
from league.errors import Refused
from league.models import Stored, record, writing


class VersionedForm(forms.ModelForm):
    """Refuses to overwrite a change that was made after the form was drawn."""

    version = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["version"] = self.instance.version

    def clean(self) -> None:
        super().clean()
        if self.instance.pk and self.data.get("version", "") not in ("", self.initial["version"]):
            raise ChangedMeanwhile(self.instance)


class LoggedAdmin(admin.ModelAdmin):
    """Makes each admin form one write, and logs it in our history instead of the admin's own."""

    def _as_one_write(self, view: Any, request: HttpRequest, *args: Any) -> Any:
        try:
            with writing() if request.method == "POST" else nullcontext():
                return view(request, *args)
        except Refused as refusal:
            messages.error(request, f"Nothing was changed. {refusal}")
            return redirect(request.get_full_path())

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> Any:
        return self._as_one_write(
            super().changeform_view, request, object_id, form_url, extra_context
        )

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return self._as_one_write(super().changelist_view, request, extra_context)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        return self._as_one_write(super().delete_view, request, object_id, extra_context)

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        return redirect("history")

    def _record(self, request: HttpRequest, verb: str, before: str, after: str) -> None:
        noun = str(self.opts.verbose_name)
        article = "an" if noun[0] in "aeiou" else "a"
        record(request.user.get_username(), f"{verb} {article} {noun}", before, after)

    def save_model(self, request: HttpRequest, obj: Stored, form: Any, change: bool) -> None:
        form.before = self.model.objects.get(pk=obj.pk).describe() if change else ""
        obj.save()

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        after = self.model.objects.get(pk=form.instance.pk).describe()
        self._record(request, "Changed" if change else "Added", form.before, after)

    def delete_model(self, request: HttpRequest, obj: Stored) -> None:
        self._record(request, "Deleted", obj.describe(), "")
        obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for obj in queryset:
            self.delete_model(request, obj)

    def _log_nothing(self, *args: Any, **kwargs: Any) -> Any:
        return None

    log_addition = log_change = log_deletions = _log_nothing
