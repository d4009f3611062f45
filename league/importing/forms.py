"""Everything about an import that the organizer can change in its preview."""

import json
import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league.importing.mapping import Role
from league.importing.options import Said, merged
from league.importing.reading import Reading
from league.importing.season_rules import rules_of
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
DATES = {
    "dmy": _("Day first: 31/01"),
    "mdy": _("Month first: 01/31"),
    "ymd": _("Year first: 26-01-31"),
}
MENUS = ("sheet", "dates", "decimal", "values", "encoding", "separator")
TICKS = ("low_wins", "reentries", "transpose", "every_sheet")
OPTIONS = (*MENUS, *TICKS, "year", "played_at")
# Typing in these must not render the preview again, which would swallow the next key or tap.
TYPED = {"class": "is-typed"}


def _choice(label: Any, choices: Mapping[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[*AUTOMATIC, *choices.items()])


class UploadForm(SavingForm):
    file = forms.FileField(
        label=_("Your file"),
        help_text=_("CSV, TSV, XLSX, XLS, ODS, or a file from BG Stats or Challonge, as it is."),
    )


class _Carried(forms.JSONField):
    """What one rendering of the page hands to the next."""

    widget = forms.HiddenInput

    def clean(self, value: Any) -> dict[str, Any]:
        found = super().clean(value) or {}
        if not isinstance(found, dict):
            raise forms.ValidationError(self.error_messages["invalid"])
        return found


def _seats(label: Any) -> forms.IntegerField:
    """A list, because a typed number would render the preview again under the next tap."""
    limits: Any = {"min_value": FEWEST_SEATS, "max_value": MOST_SEATS}
    return forms.IntegerField(label=label, required=False, widget=forms.Select, **limits)


def _tick(label: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


class ImportForm(SavingForm):
    season = forms.ModelChoiceField(
        Season.objects.all(),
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
    rating = forms.CharField(
        label=_("Rating"),
        help_text=_("A name, such as Riichi, turns it on. Seasons with the same name share one."),
        required=False,
        max_length=40,
        widget=forms.TextInput(TYPED),
    )
    preset = forms.CharField(required=False)
    # Its choices are known only once the file has been read.
    sheet = forms.CharField(label=_("Worksheet"), required=False, widget=forms.Select)
    separator = _choice(_("Between cells"), SEPARATORS)
    encoding = _choice(_("Text encoding"), ENCODINGS)
    dates = _choice(_("Dates"), DATES)
    decimal = _choice(
        _("Decimal mark"), {"point": _("Point: 1,234.5"), "comma": _("Comma: 1.234,5")}
    )
    values = _choice(_("Under players' names"), {"places": _("Places"), "scores": _("Scores")})
    min_seats, max_seats = _seats(_("Fewest seats")), _seats(_("Most seats"))
    with_rules = _tick(_("Use the file's rules"))
    split = _tick(_("Make a season for each year"))
    compare = _tick(_("Show who would lead under each"))
    low_wins = _tick(_("The lowest score wins"))
    reentries = _tick(_("Keep a repeated player's best finish"))
    skip_invalid = _tick(_("Skip the tables that have problems"))
    transpose = _tick(_("Each column is a game"))
    every_sheet = _tick(_("Read every worksheet"))
    year = forms.IntegerField(
        label=_("The first date's year"),
        required=False,
        min_value=1900,
        max_value=2200,
        widget=forms.NumberInput(TYPED),
    )
    played_at = forms.CharField(
        label=_("The date of a file without dates"),
        required=False,
        widget=forms.TextInput({**TYPED, "type": "date"}),
    )
    forget = forms.BooleanField(required=False, widget=forms.HiddenInput)
    header_row = forms.IntegerField(required=False, min_value=0)
    # What the organizer has said so far, what the fields showed, and the choice just tapped.
    said, shown, answer = (_Carried(required=False) for _field in range(3))

    def __init__(self, data: Any) -> None:
        lists = dict(data.lists()) if hasattr(data, "lists") else {}
        self.roles: list[str] = lists.get("role", [])
        self.games: list[str] = lists.get("game", [])
        data = {name: data.get(name) for name in data}
        # A remedy's button sets the field that it names.
        option, _equals, value = data.get("remedy", "").partition("=")
        super().__init__({"audience": "public"} | data | {option: value})
        chosen = self.data.get("season")
        offered = [
            each.pk for each in Season.objects.all() if each.slug == chosen or not each.is_closed
        ]
        self.fields["season"].queryset = Season.objects.filter(pk__in=offered)  # type: ignore[attr-defined]
        for rule in ("min_seats", "max_seats"):
            typed = str(self.data.get(rule))[:4]
            counts = sorted({*SEAT_CHOICES, int(typed) if typed.isdecimal() else FEWEST_SEATS})
            self.fields[rule].widget.choices = [
                ("", _("As the season has it")),
                *zip(counts, counts, strict=True),
            ]

    def seat_rules(self) -> dict[str, int]:
        entered = self.cleaned_data
        return {rule: entered[rule] for rule in ("min_seats", "max_seats") if entered[rule]}

    def chosen_preset(self) -> presets.Preset:
        return presets.BY_KEY.get(self.data.get("preset", ""), presets.PRESETS[0])

    def rules(self, of_the_file: Mapping[str, str]) -> dict[str, Any]:
        """What the import sets on its season. A preset and a rating are only for a new one."""
        entered = self.cleaned_data
        usual = {} if entered["season"] else rules_of(self.chosen_preset())
        rating = (
            {"rating": entered["rating"]} if entered["rating"] and not entered["season"] else {}
        )
        return {**(of_the_file if entered["with_rules"] else usual), **self.seat_rules(), **rating}

    def check_name(self) -> None:
        """Apart from `clean`, because the preview is still shown while the name is wrong."""
        name = self.cleaned_data["name"]
        if self.cleaned_data["season"]:
            return
        if names.is_blank(name):
            self.add_error("name", _("Name the new season, or choose another."))
        elif self.cleaned_data["split"]:
            return  # Its seasons' names are checked with the plan.
        elif problem := Season(name=names.tidy(name)).name_problem():
            self.add_error("name", problem)

    def starting_with(self, prefix: str) -> dict[str, str]:
        """The fields that the page has one of for each name, or each table."""
        return {
            field: value for field, value in self.data.items() if field.startswith(prefix) and value
        }

    def all_said(self) -> Said:
        """A field says something only by being changed, since it may show what is remembered."""
        entered, shown = self.cleaned_data, self.cleaned_data["shown"]
        now = {option: str(entered[option] or "") for option in (*OPTIONS, "header_row")}
        changes = {option: value for option, value in now.items() if value != shown.get(option, "")}
        before = shown["roles"] if isinstance(shown.get("roles"), list) else []
        pairs = enumerate(zip(self.roles, before, strict=False), 1)
        by_hand: dict[str, Any] = {}
        if moved := {f"#{number}": role for number, (role, old) in pairs if role != old}:
            roles = [*self.roles, *before[len(self.roles) :]]
            by_hand = {"roles": roles, "columns": moved, "header_row": now["header_row"]}
        games = {"games": self.games} if self.games != shown.get("games", []) else {}
        said = entered["said"]
        # What was said about the columns ends when there are other columns.
        if {*changes, *entered["answer"]} & {"sheet", "transpose", "separator", "header_row"}:
            said = {
                name: value
                for name, value in said.items()
                if name not in ("roles", "columns", "header_row")
            }
        verdicts = {"answers": self.starting_with("table.")} if self.starting_with("table.") else {}
        return merged(said, changes, by_hand, games, verdicts, entered["answer"])

    def show(self, reading: Reading, said: Said) -> None:
        """Makes the fields show how the file was read."""
        self.worksheets = list(reading.book.worksheets)
        self.fields["sheet"].widget.choices = [
            *AUTOMATIC,
            *((name, name) for name in self.worksheets),
        ]
        chosen = set(map(names.key, reading.options.games))
        self.games_offered = [
            (game, count, names.key(game) in chosen) for game, count in reading.games.items()
        ]
        fields: dict[str, Any] = {}
        for option in OPTIONS:
            value = str(getattr(reading.options, option) or "")
            menu = getattr(self.fields[option].widget, "choices", None)
            is_typed_otherwise = option == "played_at" and not re.fullmatch(
                r"\d{4}-\d\d-\d\d", value
            )
            fields[option] = (
                "" if is_typed_otherwise or (menu and value not in dict(menu)) else value
            )
        shown = fields | {
            "games": [game for game, _count, is_chosen in self.games_offered if is_chosen]
        }
        if page := reading.page:
            shown |= {"roles": page.mapping.roles, "header_row": str(page.grid.header_row or "")}
        self.data = {**self.data, **fields, "shown": json.dumps(shown), "said": json.dumps(said)}

    def option_fields(self) -> list[forms.BoundField]:
        return [
            self[name] for name in (*MENUS, "min_seats", "max_seats", "year", "played_at", *TICKS)
        ]

    def role_menu(self) -> list[tuple[Any, list[Role]]]:
        roles = list(Role)
        return [
            ("", roles[:1]),
            (_("Who played, and how it went"), roles[1:8]),
            (_("Which table it was"), roles[8:12]),
            (_("Where a row is a whole table"), roles[12:17]),
            (_("Details"), roles[17:]),
        ]

    def same_as(self) -> dict[str, Player | None]:
        """Who the organizer has said that names in the file are. None is the name as it stands."""
        said = self.starting_with("same:")
        known = Player.by_key() if said else {}
        return {
            field.removeprefix("same:"): known.get(names.key(value))
            for field, value in said.items()
        }
