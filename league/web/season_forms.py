"""What a season's form has both under Organize and in the admin."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from league import privacy
from league.actions import seasons
from league.models import RULE_NAMES, Season
from league.models.reporting import OF_PHONES
from league.models.season import HABITS, OWN_RULES, STAKES_RULES
from league.rules import names, scoring
from league.web.forms import SavingForm

RULES_AND_HABITS = [*RULE_NAMES, *HABITS, *OF_PHONES]


def _as_typed(value: Any) -> str:
    """A number without the zeros that storing it added."""
    return scoring.plainly(value) if isinstance(value, Decimal | None) else str(value)


class HasRules(forms.ModelForm):
    """For a season's form. The other system's settings are out of sight, so they stay as stored."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["table_total"] = _as_typed(self.initial.get("table_total"))
        self.keep_other_system()

    def fill_in(self, values: Mapping[str, Any]) -> None:
        """As if they had been sent."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        for name, value in values.items():
            self.data[name] = _as_typed(value)

    def keep_other_system(self) -> None:
        if self.is_bound and "system" in self.fields:
            hidden = STAKES_RULES if self.data.get("system") == "own" else OWN_RULES
            self.fill_in({name: getattr(self.instance, name) for name in hidden})


class HidesPlayoffs(SavingForm):
    """For a season's form: offers to hide its brackets with it."""

    instance: Season
    hide_playoffs = forms.BooleanField(
        label=_("If it is private, hide its brackets too"), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and (playoffs := privacy.public_brackets_of(self.instance)):
            field = self.fields["hide_playoffs"]
            field.initial = self.instance.is_public  # Otherwise, they were left public on purpose.
            help_text = _("Anyone can read %(brackets)s, with the season's players.")
            field.help_text = escape(help_text % {"brackets": names.listed(playoffs)})
        else:
            del self.fields["hide_playoffs"]

    def hide_playoffs_if_asked(self, *, by: str) -> None:
        if self.cleaned_data.get("hide_playoffs") and not self.cleaned_data["is_public"]:
            seasons.hide_brackets(self.instance, by=by)
