"""What is typed for one player, or for the table, in the result form."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league import scoring
from league.saving.numbers import TypedNumberField

DID_NOT_FINISH = "DNF"
UNPLACED = "?"  # At the table, and waiting for a score.


class PlaceField(forms.IntegerField):
    def clean(self, value: Any) -> Any:
        is_dnf = value.strip().upper() in (DID_NOT_FINISH, "DQ", "DSQ")
        return scoring.DNF if is_dnf else super().clean(value)


def _errors(message: Any) -> dict[str, Any]:
    return dict.fromkeys(["invalid", "min_value", "max_value"], message)


def _count(label: Any, message: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, required=False, min_value=0, max_value=9999, error_messages=_errors(message)
    )


PLACE = PlaceField(
    min_value=1,
    max_value=scoring.MOST_SEATS,
    error_messages=_errors(_("A place is a whole number from 1.")),
)
# By their names in `scoring.Details`.
DETAILS: dict[str, forms.Field] = {
    "score": TypedNumberField(label=_("Score"), required=False),
    "knockouts": _count(_("Knockouts"), _("Knockouts are a whole number from 0 to 9999.")),
    "rebuys": _count(_("Rebuys"), _("Rebuys are a whole number from 0 to 9999.")),
}
