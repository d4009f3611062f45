"""What the organizer's forms share."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import count
from typing import Any
from uuid import uuid4

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.text import slugify

from league.actions import tables
from league.errors import Refused
from league.models import Season
from league.models.table import plausible
from league.sheets import lists
from league.views.responses import done, form_page

MINUTES = "%Y-%m-%dT%H:%M"


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows an action's refusal on the form, which keeps what was entered."""
    try:
        yield
    except Refused as refusal:
        form.add_error(None, str(refusal))


def free_slug(model: Any, name: str) -> str:
    stem = slugify(name)[:44].strip("-") or model._meta.model_name
    taken = set(model.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if slug not in taken)


def token_field() -> forms.UUIDField:
    """Names one drawing of a form, so that sending it twice saves once."""
    return forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)


class MomentField(forms.DateTimeField):
    """Empty is now. Left as it was drawn, it gives the stored moment, seconds and all."""

    widget = forms.DateTimeInput(format=MINUTES, attrs={"type": "datetime-local"})
    default_validators = [plausible]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, **kwargs)

    def to_python(self, value: Any) -> datetime | None:
        if self.initial and value in (None, "", timezone.localtime(self.initial).strftime(MINUTES)):
            stored: datetime = self.initial
            return stored
        moment = super().to_python(value) or timezone.now()
        if moment > timezone.now() + timedelta(days=1):
            raise forms.ValidationError("That is in the future. Check the year and the month.")
        return moment


class NamesField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 6})

    def clean(self, value: Any) -> list[str]:
        try:
            return lists.from_text(super().clean(value))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


def with_preview(
    request: HttpRequest,
    form: forms.BaseForm,
    action: Callable[[], object],
    seasons: Callable[[], list[Season]],
    *,
    success: str,
    **context: Any,
) -> HttpResponse:
    """Shows whose points and ranks an action would move, and does it once that is confirmed.

    The context has the page's `title`, its `button`, and `back`, where it then goes.
    """
    if form.is_valid():
        # So that an edit after the preview is previewed again.
        entered = repr([form[name].value() for name in form.fields])
        seen = hashlib.sha256(entered.encode()).hexdigest()[:16]
        with refusals_on(form):
            if request.POST.get("confirm") == seen:
                action()
                return done(request, success, context["back"])
            _, moves = tables.rehearse(seasons(), action)
            context |= {"moves": moves, "confirm": seen}
    return form_page(request, "organize/form.html", {"form": form, "previews": True, **context})
