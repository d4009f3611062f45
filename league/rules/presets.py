"""The usual kinds of league. A preset only fills in a season's settings."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext, gettext_noop

from league.rules.scoring import MOST_SEATS, Rules

# Every preset sets the same names, so one leaves nothing behind of another.
USUAL: dict[str, Any] = {
    **{name: value for name, value in asdict(Rules()).items() if name != "qualifying_tables"},
    "keeps_scores": False,
    "lowest_score_wins": False,
    "keeps_knockouts": False,
    "is_one_field": False,
    "table_size": 9,
}


@dataclass(frozen=True)
class Preset:
    key: str
    untranslated_name: str
    untranslated_about: str
    differences: Mapping[str, Any]

    @property
    def name(self) -> str:
        return gettext(self.untranslated_name)

    @property
    def about(self) -> str:
        return gettext(self.untranslated_about)

    @property
    def settings(self) -> dict[str, Any]:
        """Values for a season's fields: its rules and its habits."""
        return {**USUAL, **self.differences}


PRESETS = (
    Preset(
        "stakes",
        gettext_noop("Stakes"),
        gettext_noop("Tables of 4 to 8, where beating stronger players pays more."),
        {},
    ),
    Preset(
        "poker",
        gettext_noop("Poker by field size"),
        gettext_noop("One field a night: a bigger field pays more, and a knockout adds a point."),
        {
            "system": "own",
            "formula": "10 * sqrt(players / place) + knockouts",
            "min_seats": 2,
            "max_seats": MOST_SEATS,
            "keeps_knockouts": True,
            "is_one_field": True,
        },
    ),
    Preset(
        "riichi",
        gettext_noop("Riichi"),
        gettext_noop("Fours who start on 30,000: a point for each 1,000 won, and uma of 15 and 5."),
        {
            "system": "own",
            "place_points": "15, 5, -5, -15",
            "formula": "(score - 30000) / 1000",
            "table_total": Decimal(120_000),
            "min_seats": 4,
            "max_seats": 4,
            "keeps_scores": True,
        },
    ),
    Preset(
        "places",
        gettext_noop("Points by place"),
        gettext_noop("Each place has its points, such as 10 for 1st and 6 for 2nd."),
        {"system": "own", "place_points": "10, 6, 4, 3, 2, 1", "min_seats": 2, "max_seats": 24},
    ),
    Preset(
        "weekly",
        gettext_noop("A weekly bracket"),
        gettext_noop("One bracket a night: its final ranks pay by place, and turning up pays 1."),
        {
            "system": "own",
            "place_points": "24, 17, 12, 9, 6, 6, 4, 4, 2, 2, 2, 2, 1, 1, 1, 1",
            "formula": "1",
            "ties": "best",
            "min_seats": 2,
            "max_seats": MOST_SEATS,
        },
    ),
    Preset(
        "wins",
        gettext_noop("A win is 3"),
        gettext_noop("From two players up: the winner gets 3, and players who draw get 1."),
        {"system": "own", "place_points": "3", "draw_points": Decimal(1), "min_seats": 2},
    ),
    Preset(
        "pods",
        gettext_noop("Pods"),
        gettext_noop("Tables of four, or of three: a win or a bye is 5, and a draw is 1."),
        {
            "system": "own",
            "place_points": "5",
            "draw_points": Decimal(1),
            "bye_points": Decimal(5),
            "min_seats": 3,
            "max_seats": 4,
        },
    ),
)
BY_KEY = {preset.key: preset for preset in PRESETS}

# Formulas to tap, for an organizer who would rather not write one.
READY_FORMULAS = {
    gettext_noop("No formula"): "",
    gettext_noop("1 for each player beaten"): "players - place",
    gettext_noop("More in a bigger field"): "10 * sqrt(players / place)",
    gettext_noop("1 for each knockout"): "knockouts",
    gettext_noop("1 for playing"): "1",
    gettext_noop("The score itself"): "score",
}
