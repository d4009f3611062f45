"""The fields that several forms share."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from itertools import count
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from league.files import name_lists
from league.models.moments import not_ahead, plausible
from league.rules import scores
from league.rules.qualifying import Cut
from league.web.forms import SavingForm, refusal_as_error


class TypedNumberField(forms.Field):
    """Takes 42,300, −12.5 and 12,5."""

    widget = forms.TextInput(attrs={"inputmode": "decimal"})

    def to_python(self, value: Any) -> Decimal | None:
        if not (text := str(value or "").strip()):
            return None
        try:
            return scores.read(text)
        except scores.Ambiguous as either:
            message = _("%(typed)s can be read in two ways. Type %(whole)s or %(fraction)s.")
            words = {"typed": text, "whole": either.whole, "fraction": either.fraction}
        except scores.TooLong:
            message = _("A number can have %(digits)s digits and %(decimals)s decimals at most.")
            words = {"digits": str(scores.MOST_DIGITS), "decimals": str(scores.MOST_DECIMALS)}
        except scores.Unreadable:
            message, words = _("“%(typed)s” is not a number."), {"typed": text}
        raise forms.ValidationError(message, params=words)

    def prepare_value(self, value: Any) -> Any:
        return scores.written(value) if isinstance(value, Decimal) else value


MINUTES = "%Y-%m-%dT%H:%M"


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def free_slug(model: Any, name: str) -> str:
    stem = slugify(name)[:44].strip("-") or model._meta.model_name
    taken = set(model.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if slug not in taken)


class MomentField(forms.DateTimeField):
    """Empty is now. Left as it was shown, it gives the stored moment, seconds and all."""

    widget = forms.DateTimeInput(format=MINUTES, attrs={"type": "datetime-local"})
    default_validators = [plausible]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, **kwargs)

    def to_python(self, value: Any) -> datetime | None:
        if self.initial and value in (None, "", timezone.localtime(self.initial).strftime(MINUTES)):
            stored: datetime = self.initial
            return stored
        typed = super().to_python(value)
        if typed:
            not_ahead(typed)
        return typed or timezone.now()


class NamesField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 6})

    def clean(self, value: Any) -> list[str]:
        with refusal_as_error():
            return name_lists.from_text(super().clean(value))


class QualifiersForm(SavingForm):
    """Asks the organizer, when players are level at the cut and no tiebreak decides."""

    chosen = forms.TypedMultipleChoiceField(
        coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    def offer_choice(self, cut_of: Callable[[int], Cut] | None, size: Any) -> None:
        size = int(size) if str(size).isdecimal() and len(str(size)) < 6 else 0
        cut = cut_of(size) if cut_of and size else None
        if cut and cut.level:
            field = self.fields["chosen"]
            field.choices = [(line.player_id, line.name) for line in cut.level]  # type: ignore[attr-defined]
            field.label = _("These are level at the cut. Choose %d") % cut.places_left
        else:
            del self.fields["chosen"]
