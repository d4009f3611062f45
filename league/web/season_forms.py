"""Fields that a model's form has gained since the first release."""

from collections.abc import Mapping, Sequence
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


def _plain(value: Any) -> Any:
    """A number without the zeros that storing it added."""
    return Decimal(scoring.plainly(value)) if isinstance(value, Decimal) else value


class HasAddedFields(forms.ModelForm):
    """A post that leaves one of them out keeps what is stored."""

    added: Sequence[str] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = [name for name in self.added if name in self.fields]
        for name in names:
            if name in self.initial:
                self.initial[name] = _plain(self.initial[name])
        if not self.is_bound:
            return
        unsent = [name for name in names if self.add_prefix(name) not in self.data]
        if unsent != names:  # The sender knows of them, so a box that is left out is unticked.
            unsent = [name for name in unsent if not self._is_box(name)]
        self.keep_stored(unsent)

    def _is_box(self, name: str) -> bool:
        return isinstance(self.fields[name], forms.BooleanField)

    def fill_in(self, values: Mapping[str, Any]) -> None:
        """As if they had been sent."""
        texts = {
            self.add_prefix(name): "" if value is None else str(_plain(value))
            for name, value in values.items()
        }
        if texts:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            for key, text in texts.items():
                self.data[key] = text

    def keep_stored(self, names: Sequence[str]) -> None:
        self.fill_in({name: getattr(self.instance, name) for name in names if name in self.fields})


class HasRules(HasAddedFields):
    """For a season's form. The other system's settings are out of sight, so they stay as stored."""

    added = ["system", *OWN_RULES, "table_total", *HABITS, *OF_PHONES]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.initial.get("table_total") is None:
            self.initial["table_total"] = ""
        self.keep_other_system()

    def keep_other_system(self) -> None:
        if self.is_bound and "system" in self.fields:
            self.keep_stored(STAKES_RULES if self.data.get("system") == "own" else OWN_RULES)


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
