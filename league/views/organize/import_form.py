"""Everything about an import that the organizer can change in its preview."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from league import names, presets
from league.models import Player, Season
from league.saving import SavingForm
from league.scoring import FEWEST_SEATS, MOST_SEATS
from league.sheets import grid, plays, recognition, tables
from league.sheets.layout import Layout, Shape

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
COLUMNS = {
    "table": _("Table number column"),
    "played_at": _("Date column"),
    "player": _("Player column"),
    "place": _("Place column"),
    "score": _("Score column"),
}


def _choice(label: Any, choices: Mapping[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[*AUTOMATIC, *choices.items()])


def _from_the_file(label: Any) -> forms.CharField:
    """Its choices are known only once the file has been read, with the other fields' help."""
    return forms.CharField(label=label, required=False, widget=forms.Select(choices=AUTOMATIC))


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
        label=_("Into"),
        required=False,
        empty_label=_("A new season"),
        to_field_name="slug",
    )
    name = forms.CharField(label=_("The new season's name"), required=False, max_length=100)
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
    sheet = _from_the_file(_("Worksheet"))
    encoding = _choice(_("Text encoding"), ENCODINGS)
    separator = _choice(
        _("Between cells"),
        {"comma": _("Comma"), "semicolon": _("Semicolon"), "tab": _("Tab"), "|": _("Bar: |")},
    )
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

    def __init__(self, data: Any) -> None:
        self.ignored: list[str] = data.getlist("ignore") if hasattr(data, "getlist") else []
        self.games: list[str] = data.getlist("game") if hasattr(data, "getlist") else []
        self.games_offered: list[tuple[str, int, bool]] = []
        self.file_rules: Mapping[str, str] = {}
        self.headers: list[str] = []
        self.top_rows: list[Any] = []
        data = {name: data.get(name) for name in data}
        # A remedy's button sets the field that it names.
        option, _equals, value = data.get("remedy", "").partition("=")
        super().__init__({"audience": "public"} | data | {option: value})
        self.fields |= {role: _from_the_file(label) for role, label in COLUMNS.items()}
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

    def _offer(self, field: str, values: Iterable[str]) -> None:
        self.fields[field].widget.choices = [*AUTOMATIC, *((value, value) for value in values)]

    def offer_sheets(self, sheets: grid.Book) -> None:
        counts = plays.games(sheets.plays)
        self.games_offered = [(game, count, game in self.games) for game, count in counts.items()]
        self.file_rules = sheets.rules
        self._offer("sheet", filter(None, sheets))

    def offer_columns(self, rows: grid.Rows, found: Layout | None = None) -> None:
        header = found.header if found else rows[recognition.likely_header(rows)]
        self.headers = list(filter(None, header))
        self.top_rows = [row[:12] for row in islice(filter(any, rows), 5)]
        for role in COLUMNS:
            self._offer(role, self.headers)

    def reading_fields(self) -> list[forms.BoundField]:
        shown = [
            "dates",
            "sheet",
            "encoding",
            "separator",
            "shape",
            *COLUMNS,
            "decimal",
            "values",
            "min_seats",
            "max_seats",
        ]
        return [self[name] for name in shown]

    def options(self) -> tables.Options:
        entered = self.cleaned_data
        plain = ("reentries", "dates", "decimal", "values", "encoding", "sheet")
        season = entered["season"]
        return tables.Options(
            columns={role: entered[role] for role in COLUMNS if entered[role]},
            ignored=self.ignored,
            games=self.games,
            separator=entered["separator"],
            low_wins=entered["low_wins"] or bool(season and season.lowest_score_wins),
            shape=Shape(entered["shape"]) if entered["shape"] else None,
            **{name: entered[name] for name in plain},
        )

    def same_as(self) -> dict[str, Player]:
        """The names in the file that the organizer has said are known players."""
        said = {
            name.removeprefix("same:"): names.key(value)
            for name, value in self.data.items()
            if name.startswith("same:")
        }
        known = Player.by_key() if any(said.values()) else {}
        return {name: known[key] for name, key in said.items() if key in known}
