"""Putting a table in a round, with nobody having to see or type seconds."""

from datetime import date, datetime, timedelta
from functools import cache, partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league.models import Season, Table, night_of, rounds, when
from league.models.moments import this_night
from league.web.forms import SavingForm


class RoundField(forms.DateTimeField):
    """A round is known by its moment."""

    widget = forms.Select

    def prepare_value(self, value: Any) -> Any:
        return value


def _round_choices(season: Season, table: Table | None, night: date) -> list[tuple[str, str]]:
    choices = [("", str(_("As its time says")))]
    for moment, number in rounds.numbers(season, [night]).items():
        label = _("Round %(number)s · %(when)s")
        if table and moment == table.played_at:
            label = _("Round %(number)s · %(when)s (its own)")
        choices.append((moment.isoformat(), label % {"number": number, "when": when(moment)}))
    return choices


class ChoosesRound(SavingForm):
    """For a table's form, which has a `played_at`."""

    round = RoundField(
        label=_("Round"),
        required=False,
        help_text=_("The tables of one round are all priced from the standings before it."),
    )

    def offer_rounds(self, season: Season, table: Table | None, night: date | None = None) -> None:
        night = night or (table.night if table else this_night())
        # Read only if the form is shown, and so not when it is saved.
        self.fields["round"].widget.choices = cache(partial(_round_choices, season, table, night))
        if not season.point_system.has_stakes:
            self.fields["round"].help_text = ""

    def apply_round(self, season: Season, table: Table | None) -> None:
        """Sets `played_at` to the chosen round or, if a minute was typed, to that minute's."""
        chosen, typed = self.cleaned_data.get("round"), self.cleaned_data.get("played_at")
        if chosen:
            self.offer_rounds(season, table, night_of(chosen))
            if season.tables.filter(played_at=chosen).exists():
                self.cleaned_data["played_at"] = chosen
            else:
                self.add_error("round", _("That round is no longer there. Choose again."))
            return
        if not typed or (table and typed == table.played_at):
            return
        if typed.second or typed.microsecond:
            return
        minute = season.tables.filter(
            is_final=False, played_at__gte=typed, played_at__lt=typed + timedelta(minutes=1)
        )
        moments: set[datetime] = set(minute.values_list("played_at", flat=True))
        if len(moments) > 1:
            self.offer_rounds(season, table, night_of(max(moments)))
            self.add_error("round", _("Several rounds began in that minute. Choose one."))
        elif moments:
            self.cleaned_data["played_at"] = moments.pop()
