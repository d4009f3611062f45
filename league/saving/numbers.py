"""A number as people type it, for the result form and the admin alike."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league import scores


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
