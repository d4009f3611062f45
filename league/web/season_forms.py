"""What a season's form has both under Organize and in the admin."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms

from league.models import RULE_NAMES
from league.models.reporting import OF_PHONES
from league.models.season import HABITS, OF_RATING, OWN_RULES, STAKES_RULES
from league.rules import scoring

RULES_AND_HABITS = [*RULE_NAMES, *HABITS, *OF_PHONES, *OF_RATING]


def _as_typed(value: Any) -> str:
    """A number without the zeros that storing it added."""
    return scoring.plainly(value) if isinstance(value, Decimal | None) else str(value)


class HasRules(forms.ModelForm):
    """For a season's form. The other system's settings are out of sight, so they stay as stored."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("table_total", "draw_points", "bye_points"):
            self.initial[name] = _as_typed(self.initial.get(name, getattr(self.instance, name)))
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
