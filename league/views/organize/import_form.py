"""Everything about an import that the organizer can change in its preview."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms

from league import names
from league.models import Player, Season
from league.scoring import FEWEST_SEATS, MOST_SEATS
from league.sheets import grid, recognition, tables
from league.sheets.layout import Layout, Shape

AUTOMATIC = [("", "Work it out")]
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western European",
    "mac_roman": "Western European (old Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
COLUMNS = {
    "table": "Table number",
    "played_at": "Date",
    "player": "Player",
    "place": "Place",
    "score": "Score",
}


def _choice(label: str, choices: Mapping[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[*AUTOMATIC, *choices.items()])


def _from_the_file(label: str) -> forms.CharField:
    """Its choices are known only once the file has been read, with the other fields' help."""
    return forms.CharField(label=label, required=False, widget=forms.Select(choices=AUTOMATIC))


def _seats(label: str) -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        required=False,
        min_value=FEWEST_SEATS,
        max_value=MOST_SEATS,
        help_text="Empty keeps the season's.",
    )


class ImportForm(forms.Form):
    season = forms.ModelChoiceField(
        Season.objects.filter(is_closed=False),
        label="Into",
        required=False,
        empty_label="A new season",
        to_field_name="slug",
    )
    name = forms.CharField(label="The new season's name", required=False, max_length=100)
    sheet = _from_the_file("Worksheet")
    encoding = _choice("Text encoding", ENCODINGS)
    shape = _choice("Shape", {shape.value: shape.capitalize() for shape in Shape})
    dates = _choice("Dates", {"dmy": "Day first: 31/01", "mdy": "Month first: 01/31"})
    decimal = _choice("Decimal mark", {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"})
    values = _choice("Under players' names", {"places": "Places", "scores": "Scores"})
    min_seats, max_seats = _seats("Fewest seats"), _seats("Most seats")
    low_wins = forms.BooleanField(label="The lowest score wins", required=False)
    reentries = forms.BooleanField(label="Keep a repeated player's best finish", required=False)
    as_new = forms.BooleanField(label="Add tables that look like changed ones", required=False)
    skip_invalid = forms.BooleanField(label="Skip the tables that have problems", required=False)

    def __init__(self, data: Any) -> None:
        self.ignored: list[str] = data.getlist("ignore") if hasattr(data, "getlist") else []
        self.headers: list[str] = []
        data = {name: data.get(name) for name in data}
        # A remedy's button sets the field that it names.
        option, _, value = data.get("remedy", "").partition("=")
        super().__init__(data | {option: value})
        self.fields |= {role: _from_the_file(f"{label} column") for role, label in COLUMNS.items()}

    def clean(self) -> None:
        if not (self.cleaned_data.get("season") or self.cleaned_data.get("name")):
            self.add_error("name", "Name the new season, or choose another.")

    def _offer(self, field: str, values: Iterable[str]) -> None:
        self.fields[field].widget.choices = [*AUTOMATIC, *((value, value) for value in values)]

    def offer_sheets(self, sheets: Mapping[str, grid.Rows]) -> None:
        self._offer("sheet", filter(None, sheets))

    def offer_columns(self, rows: grid.Rows, found: Layout | None = None) -> None:
        self.headers = list(
            filter(None, found.header if found else rows[recognition.likely_header(rows)])
        )
        for role in COLUMNS:
            self._offer(role, self.headers)

    def reading_fields(self) -> list[forms.BoundField]:
        shown = [
            "dates",
            "sheet",
            "encoding",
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
        plain = ("reentries", "low_wins", "dates", "decimal", "values", "encoding", "sheet")
        return tables.Options(
            columns={role: entered[role] for role in COLUMNS if entered[role]},
            ignored=self.ignored,
            shape=Shape(entered["shape"]) if entered["shape"] else None,
            **{name: entered[name] for name in plain},
        )

    def same_as(self) -> dict[str, Player]:
        """The names in the file that the organizer has said are known players."""
        said = {
            name[5:]: names.key(value)
            for name, value in self.data.items()
            if name.startswith("same:")
        }
        known = Player.by_key() if any(said.values()) else {}
        return {name: known[key] for name, key in said.items() if key in known}
