"""Everything about an import that the organizer can change in its preview."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from league.importing import import_memory, shown_grid
from league.importing.import_memory import Said
from league.importing.import_reading import Attempt
from league.importing.sheets import plays
from league.importing.sheets.guessing import Glance
from league.importing.sheets.headers import ROLES
from league.importing.sheets.layout import Shape
from league.models import Player, Season
from league.rules import names, presets
from league.rules.scoring import FEWEST_SEATS, MOST_SEATS
from league.web.forms import SavingForm

SEAT_CHOICES = [*range(FEWEST_SEATS, 13), 16, 20, 24, 30, 40, 50, 100, 200, 500, MOST_SEATS]
AUTOMATIC = [("", _("Work it out"))]
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": _("Western European"),
    "mac_roman": _("Western European (old Mac)"),
    "cp1250": _("Central European"),
    "cp1251": _("Cyrillic"),
    "cp1253": _("Greek"),
    "cp1254": _("Turkish"),
    "cp932": _("Japanese"),
    "gb18030": _("Simplified Chinese"),
    "big5": _("Traditional Chinese"),
    "cp949": _("Korean"),
}
SEPARATORS = {
    "comma": _("Comma"),
    "semicolon": _("Semicolon"),
    "tab": _("Tab"),
    "|": _("Bar: |"),
    "space": _("Space"),
}
MENUS = ("sheet", "shape", "dates", "decimal", "values", "encoding", "separator")
TICKS = ("low_wins", "reentries", "transpose", "every_sheet")
# Each option's field. The one called `played_at` names a column.
OPTIONS = {**{name: name for name in (*MENUS, *TICKS)}, "year": "year", "played_at": "date"}
# Typing in these must not redraw the preview, which would swallow the next key or tap.
TYPED = {"class": "is-typed"}


def _choice(label: Any, choices: Mapping[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[*AUTOMATIC, *choices.items()])


class _Mapping(forms.JSONField):
    """What one drawing of the page hands to the next."""

    widget = forms.HiddenInput

    def clean(self, value: Any) -> dict[str, Any]:
        found = super().clean(value) or {}
        if not isinstance(found, dict):
            raise forms.ValidationError(self.error_messages["invalid"])
        return found


def _seats(label: Any) -> forms.IntegerField:
    """A list, because a typed number would redraw the preview under the next tap."""
    return forms.IntegerField(
        label=label,
        required=False,
        min_value=FEWEST_SEATS,
        max_value=MOST_SEATS,
        widget=forms.Select,
    )


class ImportForm(SavingForm):
    season = forms.ModelChoiceField(
        Season.objects.filter(is_closed=False),
        label=_("Import into"),
        required=False,
        empty_label=_("A new season"),
        to_field_name="slug",
    )
    name = forms.CharField(
        label=_("The new season's name"),
        required=False,
        max_length=100,
        widget=forms.TextInput(TYPED),
    )
    audience = forms.ChoiceField(
        label=_("Who may read it?"),
        required=False,
        widget=forms.RadioSelect,
        choices=[
            ("public", _("Public: anyone, with the players' names")),
            ("private", _("Private: only organizers and scorekeepers")),
        ],
    )
    preset = forms.ChoiceField(
        required=False, choices=[(preset.key, preset.key) for preset in presets.PRESETS]
    )
    # Its choices are known only once the file has been read.
    sheet = forms.CharField(label=_("Worksheet"), required=False, widget=forms.Select)
    separator = _choice(_("Between cells"), SEPARATORS)
    encoding = _choice(_("Text encoding"), ENCODINGS)
    with_rules = forms.BooleanField(label=_("Use the file's rules"), required=False)
    shape = _choice(_("Shape"), {shape.value: capfirst(_(shape.value)) for shape in Shape})
    dates = _choice(_("Dates"), {"dmy": _("Day first: 31/01"), "mdy": _("Month first: 01/31")})
    decimal = _choice(
        _("Decimal mark"), {"point": _("Point: 1,234.5"), "comma": _("Comma: 1.234,5")}
    )
    values = _choice(_("Under players' names"), {"places": _("Places"), "scores": _("Scores")})
    min_seats, max_seats = _seats(_("Fewest seats")), _seats(_("Most seats"))
    low_wins = forms.BooleanField(label=_("The lowest score wins"), required=False)
    reentries = forms.BooleanField(label=_("Keep a repeated player's best finish"), required=False)
    take_changed = forms.BooleanField(label=_("Take the file's version"), required=False)
    as_new = forms.BooleanField(label=_("Add tables that look like changed ones"), required=False)
    skip_invalid = forms.BooleanField(label=_("Skip the tables that have problems"), required=False)
    transpose = forms.BooleanField(label=_("Each column is a game"), required=False)
    every_sheet = forms.BooleanField(label=_("Read every worksheet"), required=False)
    year = forms.IntegerField(
        label=_("The first date's year"),
        required=False,
        min_value=1900,
        max_value=2200,
        widget=forms.NumberInput(TYPED),
    )
    date = forms.DateField(
        label=_("The date of a file without dates"),
        required=False,
        widget=forms.DateInput({**TYPED, "type": "date"}, format="%Y-%m-%d"),
    )
    forget = forms.BooleanField(required=False, widget=forms.HiddenInput)
    header_row = forms.IntegerField(required=False, min_value=1)
    # What the organizer has said so far, what the fields showed, and the choice just tapped.
    said, drawn, answer = (_Mapping(required=False) for _field in range(3))

    def __init__(self, data: Any) -> None:
        lists = dict(data.lists()) if hasattr(data, "lists") else {}
        self.ignored: list[str] = lists.get("ignore", [])
        self.roles: list[str] = lists.get("role", [])
        self.games: list[str] = lists.get("game", [])
        self.games_offered: list[tuple[str, int, bool]] = []
        self.file_rules: Mapping[str, str] = {}
        data = {name: data.get(name) for name in data}
        # A remedy's button sets the field that it names.
        option, _equals, value = data.get("remedy", "").partition("=")
        super().__init__({"audience": "public"} | data | {option: value})
        self._offer_sheets([data.get("sheet")])
        for rule in ("min_seats", "max_seats"):
            self._offer_seats(rule)

    def _offer_seats(self, rule: str) -> None:
        """The usual numbers, and the one that a remedy has set."""
        counts = set(SEAT_CHOICES)
        with suppress(forms.ValidationError):
            counts.add(self.fields[rule].clean(self.data.get(rule)) or FEWEST_SEATS)
        choices = [(count, count) for count in sorted(counts)]
        self.fields[rule].widget.choices = [("", _("As the season has it")), *choices]

    def seat_rules(self) -> dict[str, int]:
        entered = self.cleaned_data
        return {rule: entered[rule] for rule in ("min_seats", "max_seats") if entered[rule]}

    def chosen_preset(self) -> presets.Preset:
        return presets.BY_KEY.get(self.data.get("preset", ""), presets.PRESETS[0])

    def rules(self) -> dict[str, Any]:
        """What the import sets on its season. A preset is only for a new one."""
        if self.cleaned_data["with_rules"]:
            return {**self.file_rules, **self.seat_rules()}
        usual = {} if self.cleaned_data["season"] else self.chosen_preset().settings
        return usual | self.seat_rules()

    def check_name(self) -> None:
        """Apart from `clean`, because the preview is still drawn while the name is wrong."""
        name = self.cleaned_data["name"]
        if self.cleaned_data["season"]:
            return
        if names.is_blank(name):
            self.add_error("name", _("Name the new season, or choose another."))
        elif problem := Season(name=names.tidy(name)).name_problem():
            self.add_error("name", problem)

    def _offer_sheets(self, sheets: Iterable[str | None]) -> None:
        self.sheets = list(filter(None, sheets))
        self.fields["sheet"].widget.choices = [*AUTOMATIC, *((name, name) for name in self.sheets)]

    def _by_hand(self) -> dict[str, Any]:
        """The reading that the menus make, if one of them was changed."""
        drawn = self.cleaned_data["drawn"].get("reading")
        if not (self.roles and isinstance(drawn, dict) and isinstance(drawn.get("roles"), list)):
            return {}
        posted = {
            "header_index": (self.cleaned_data["header_row"] or 1) - 1,
            "roles": [*self.roles, *drawn["roles"][len(self.roles) :]],
        }
        return {"reading": posted} if posted != drawn or "by_hand" in self.data else {}

    def all_said(self) -> Said:
        """A field says something only by being changed, since it may show what is remembered."""
        entered = self.cleaned_data
        changes: dict[str, Any] = {}
        for option, field in OPTIONS.items():
            value = str(entered[field] or "")
            if value != entered["drawn"].get(field, ""):
                changes[option] = value
        # The first release's page named columns in these fields.
        if columns := {role: self.data[role] for role in ROLES if self.data.get(role)}:
            changes["columns"] = columns
        if self.ignored:
            changes["ignored"] = self.ignored
        if self.games != entered["drawn"].get("games", []):
            changes["games"] = self.games
        said: Said = entered["said"]
        for step in (self._by_hand(), changes, entered["answer"]):
            said = import_memory.changed(said, step)
        return said

    def show(self, attempt: Attempt, glance: Glance | None) -> None:
        """Makes the fields show how the file was read."""
        self._offer_sheets(attempt.book)
        chosen = set(map(names.key, attempt.options.games))
        counts = plays.games(attempt.book.plays).items()
        self.games_offered = [(game, count, names.key(game) in chosen) for game, count in counts]
        drawn: dict[str, Any] = {}
        for option, field in OPTIONS.items():
            value = str(getattr(attempt.options, option) or "")
            menu = getattr(self.fields[field].widget, "choices", None)
            drawn[field] = value if menu is None or value in dict(menu) else ""
        if len(self.sheets) < 2:
            drawn |= {"sheet": "", "every_sheet": ""}
        hidden: dict[str, Any] = {"reading": shown_grid.drawn(glance)} if glance else {}
        if len(self.games_offered) > 1:
            hidden["games"] = [game for game, _count, is_chosen in self.games_offered if is_chosen]
        self.data = {
            **self.data,
            **drawn,
            "drawn": json.dumps(drawn | hidden),
            "said": json.dumps(attempt.said),
        }

    def field_for(self, option: str) -> forms.BoundField | None:
        return self[OPTIONS[option]] if option in OPTIONS else None

    def _shown(self, fields: Iterable[str]) -> list[forms.BoundField]:
        of_workbooks = ("sheet", "every_sheet") if len(self.sheets) < 2 else ()
        return [self[name] for name in fields if name not in of_workbooks or self.data.get(name)]

    def reading_fields(self) -> list[forms.BoundField]:
        return self._shown([*MENUS, "min_seats", "max_seats", "year", "date"])

    def ticks(self) -> list[forms.BoundField]:
        return self._shown([*TICKS, "as_new"])

    def answers_about_names(self) -> dict[str, str]:
        return {
            field.removeprefix("same:"): value
            for field, value in self.data.items()
            if field.startswith("same:") and value
        }

    def same_as(self) -> dict[str, Player | None]:
        """Who the organizer has said that names in the file are. None is the name as it stands."""
        said = {name: names.key(value) for name, value in self.answers_about_names().items()}
        known = Player.by_key() if said else {}
        return {name: known.get(key) for name, key in said.items()}
