from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from league.actions.conflicts import Stale, require_version
from league.errors import Refused
from league.history.phrases import Phrase
from league.models import Stored, log
from league.models.writes import apply_points
from league.web.forms import SavingForm
from league.web.saving import saves_once, saving


class Events(NamedTuple):
    added: Phrase
    changed: Phrase
    deleted: Phrase


class AdminForm(SavingForm, forms.ModelForm):
    # Why saving it was refused. `LoggedAdmin` then renders it again, with what was typed.
    refusal: Refused | None = None

    def __init__(self, *args: Any, instance: Stored | None = None, **kwargs: Any) -> None:
        super().__init__(*args, instance=instance, shows=instance, **kwargs)

    def full_clean(self) -> None:
        super().full_clean()
        if self.refusal:
            self.refuse(self.refusal)


class LoggedAdmin(admin.ModelAdmin):
    """Saves each admin form as every other form is saved, and logs it in our history.

    The templates in `templates/admin/` give each form its token and version.
    """

    events: Events
    form = AdminForm

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)  # A new class each time.
        form.refusal = getattr(request, "refusal", None)
        return form

    def _as_one_write(
        self, view: Any, request: HttpRequest, object_id: str | None = None, is_form: bool = False
    ) -> Any:
        if request.method != "POST":
            return view()

        @saves_once
        def save(request: HttpRequest) -> Any:
            try:
                with saving(request) as done:
                    self._require_as_shown(request, object_id)
                    response = view()
                    if isinstance(response, HttpResponseRedirect) and done.change_id():
                        done("", response.url)
                    return response
            except Exception:
                list(messages.get_messages(request))  # The admin has already told of success.
                raise

        try:
            return save(request)
        except Refused as refusal:
            if is_form and not isinstance(refusal, Stale):
                request.refusal = refusal  # type: ignore[attr-defined]
                return view()
            messages.error(request, _("Nothing was changed. %(cause)s") % {"cause": refusal})
            return redirect(request.get_full_path())

    def _require_as_shown(self, request: HttpRequest, object_id: str | None) -> None:
        if object_id and (shown := self.get_object(request, object_id)):
            require_version(shown, request.POST.get("version", ""))
        # Deleting several at once sends the version of each.
        for sent in request.POST.getlist("shown"):
            pk, _colon, version = sent.partition(":")
            if shown := self.get_object(request, pk):
                require_version(shown, version)

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> Any:
        view = partial(super().changeform_view, request, object_id, form_url, extra_context)
        return self._as_one_write(view, request, object_id, is_form=True)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return self._as_one_write(partial(super().changelist_view, request, extra_context), request)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        view = partial(super().delete_view, request, object_id, extra_context)
        return self._as_one_write(view, request, object_id)

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        return redirect("history")

    def save_model(self, request: HttpRequest, obj: Stored, form: Any, change: bool) -> None:
        form.before = self.model.objects.get(pk=obj.pk).state() if change else None
        obj.save()

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        apply_points()  # So that the ledger's refusal comes before the admin tells of success.
        saved = self.model.objects.get(pk=form.instance.pk)
        event = self.events.changed if change else self.events.added
        log(request.user.get_username(), event(), saved, before=form.before, after=saved.state())

    def delete_model(self, request: HttpRequest, obj: Stored) -> None:
        log(request.user.get_username(), self.events.deleted(), obj, before=obj.state())
        obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for obj in queryset:
            self.delete_model(request, obj)

    def _log_nothing(self, *args: Any, **kwargs: Any) -> Any:
        return None

    log_addition = log_change = log_deletions = _log_nothing
