"""Choosing how a bracket is played."""

from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from brackets.engine.opening import LARGEST_SWISS, Kind, Tiebreak, read_match_points
from brackets.engine.structure import Format
from brackets.models import Bracket
from league.errors import Refused

FORMATS = {
    "double": (_("Double elimination"), Format()),
    "no-reset": (_("Double elimination, with one final only"), Format(reset=False)),
    "single": (_("Single elimination"), Format(single=True)),
    "third": (
        _("Single elimination, with a match for third place"),
        Format(single=True, third_place=True),
    ),
}
BEGINNINGS = [
    ("", _("Elimination"), _("Winners go on, until one is left.")),
    (Kind.ROUND_ROBIN.value, _("Pools"), _("Everyone in a pool plays everyone else.")),
    (Kind.SWISS.value, _("Swiss"), _("All play every round, against those level with them.")),
]
TIEBREAKS = [f"tiebreak_{number}" for number in range(1, 6)]
SETTINGS_OF = {
    "": set(),
    Kind.ROUND_ROBIN: {"pools", "advance", "match_points", *TIEBREAKS},
    Kind.SWISS: {"swiss_rounds", "swiss_advance", "match_points", *TIEBREAKS},
}
USUAL = {
    "format": "double",
    "pools": 2,
    "advance": 2,
    "swiss_rounds": 4,
    "match_points": "3,1,0",
}


def _going_on(label: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        required=False,
        min_value=0,
        max_value=LARGEST_SWISS,
        widget=forms.NumberInput(attrs={"placeholder": _("Nobody")}),
        help_text=_("Empty for no elimination."),
    )


def _tiebreaks(unchosen: Any) -> list[tuple[str, Any]]:
    return [("", unchosen), *((each.value, capfirst(each.label)) for each in Tiebreak)]


def as_entered(bracket: Bracket) -> dict[str, Any]:
    """What to enter, to play as that bracket did."""
    if bracket.single:
        entered: dict[str, Any] = {"format": "third" if bracket.third_place else "single"}
    else:
        entered = {"format": "double" if bracket.reset else "no-reset"}
    opening = bracket.opening
    if not opening:
        return entered
    if opening.is_swiss:
        entered |= {"swiss_rounds": opening.rounds, "swiss_advance": opening.advance or ""}
    else:
        entered |= {"pools": opening.pools, "advance": opening.advance or ""}
    entered |= {"opens_with": bracket.opens_with, "match_points": bracket.match_points}
    return entered | dict(zip(TIEBREAKS, map(str, opening.chosen_tiebreaks), strict=False))


class FormatForm(forms.Form):
    """The settings of a format that is not chosen are out of sight, and so are not read."""

    opens_with = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=[(key, name) for key, name, _about in BEGINNINGS],
    )
    format = forms.ChoiceField(
        label=_("The elimination"),
        choices=[(key, label) for key, (label, _format) in FORMATS.items()],
    )
    pools = forms.IntegerField(label=_("Pools"), required=False, min_value=1, max_value=2048)
    advance = _going_on(_("Go on from each"))
    swiss_rounds = forms.IntegerField(
        label=_("Rounds"), required=False, min_value=1, max_value=LARGEST_SWISS
    )
    swiss_advance = _going_on(_("How many go on"))
    match_points = forms.CharField(
        label=_("Points for a win, a draw and a loss"),
        required=False,
        max_length=30,
        help_text=_("Such as 3,1,0 or 1,0.5,0."),
    )

    beginnings = BEGINNINGS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        first, *later = TIEBREAKS
        self.fields[first] = forms.ChoiceField(
            label=_("First tiebreak"), required=False, choices=_tiebreaks(_("The usual ones"))
        )
        for name in later:
            self.fields[name] = forms.ChoiceField(
                label=_("Then"), required=False, choices=_tiebreaks("—")
            )

    @property
    def tiebreak_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in TIEBREAKS]

    def clean_match_points(self) -> str:
        try:
            points = read_match_points(self.cleaned_data["match_points"] or "3,1,0")
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return ",".join(map(str, points))

    def clean(self) -> None:
        super().clean()
        used = SETTINGS_OF[self.cleaned_data.get("opens_with", "")]
        for name in set().union(*SETTINGS_OF.values()) - used:
            self.errors.pop(name, None)
        for name in used & {"pools", "swiss_rounds"}:
            if name not in self.errors and not self.cleaned_data[name]:
                self.add_error(name, _("Say how many."))

    def format_settings(self) -> dict[str, Any]:
        """As a bracket's fields."""
        entered = self.cleaned_data
        _label, format = FORMATS[entered["format"]]
        settings = format._asdict()
        if not entered["opens_with"]:
            return settings
        if entered["opens_with"] == Kind.SWISS:
            settings["swiss_rounds"] = entered["swiss_rounds"]
            settings["advance"] = entered["swiss_advance"] or 0
        else:
            settings["pools"] = entered["pools"]
            settings["advance"] = entered["advance"] or 0
        tiebreaks = dict.fromkeys(entered[name] for name in TIEBREAKS if entered[name])
        return settings | {
            "opens_with": entered["opens_with"],
            "match_points": entered["match_points"],
            "tiebreaks": ",".join(tiebreaks),
        }
