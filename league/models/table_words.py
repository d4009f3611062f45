"""A table in words: its name, why it does not count, and its state in the history."""

from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext, gettext_noop

from league.formats import decimals
from league.history import phrases
from league.models.season import Season
from league.rules import scoring

if TYPE_CHECKING:
    from league.models.rows import TableRow
    from league.models.table import Table


def why_not_counted(season: Season, places: list[int | None]) -> str:
    """For a finished table that does not count."""
    if not all(places):
        missing = gettext("A player's place is missing.")
    else:
        missing = gettext("The season's formula needs scores, and one is missing.")
    problem = season.seats_problem(len(places)) or missing
    return gettext("This table does not count. %(problem)s") % {"problem": problem}


def title_of(label: str) -> phrases.Fact:
    return _table_title(label=phrases.text(text=label), is_final=False)


def name_of(table: "Table | TableRow") -> phrases.Fact:
    if table.from_bracket:  # Not by its name, which may be private.
        return _bracket_title()
    if table.is_bye:
        return _bye_title()
    if table.leads_to_id:
        return _semi_final_title(number=phrases.text(text=table.label))
    return _table_title(label=phrases.text(text=table.label), is_final=table.is_final)


def about_its_winner(table: "Table | TableRow") -> str:
    """For a table of a cut."""
    if table.leads_to_id:
        return gettext("A semi-final gives no points. Its winner goes on to the final table.")
    if table.ends_night:
        return gettext("The final table gives no points. Its winner wins the night.")
    return gettext("The final table gives no points. Its winner is the champion.")


_bracket_title = phrases.Phrase("bracket_title", gettext_noop("Bracket"))
_bye_title = phrases.Phrase("bye_title", gettext_noop("Bye"))
_semi_final_title = phrases.Phrase("semi_final_title", gettext_noop("Semi-final %(number)s"))
table_of = phrases.Phrase("table_of", gettext_noop("%(title)s of %(when)s"))


@phrases.phrase("table_title")
def _table_title(label: phrases.Fact, is_final: bool) -> str:
    typed = phrases.read(label)
    if is_final:
        return gettext("Final table")
    if any(word in typed.lower() for word in ("table", gettext("Table").lower())):
        return typed
    return gettext("Table %(number)s") % {"number": typed} if typed else gettext("Table")


def seat_words(player: object, place: int | None) -> str:
    if place == scoring.DNF:
        return gettext("%(player)s (did not finish)") % {"player": player}
    return f"{place}. {player}" if place else str(player)


def seat_state(player: phrases.Fact, place: int | None, details: scoring.Details) -> dict[str, Any]:
    known = {name: str(value) for name, value in details._asdict().items() if value is not None}
    return {"player": player, "place": place, **known}


def _seat_in_full(seat: dict[str, Any]) -> str:
    labels = {
        "score": gettext("score %(score)s"),
        "knockouts": gettext("knockouts %(knockouts)s"),
        "rebuys": gettext("rebuys %(rebuys)s"),
        "side": gettext("side %(side)s"),
    }
    words = seat_words(phrases.read(seat["player"]), seat["place"])
    details = ", ".join(
        labels[name] % {name: decimals(seat[name])} for name in labels if name in seat
    )
    return f"{words} ({details})" if details else words


seat_in_full = phrases.Phrase("seat", lambda **seat: _seat_in_full(seat))


@phrases.phrase("table")
def table_state(
    id: int,
    title: phrases.Fact,
    when: phrases.Fact,
    season: phrases.Fact,
    status: str,
    seats: list[dict[str, Any]],
    multiplier: str = "1",
    where: list[phrases.Fact] | None = None,
) -> str:
    table = ", ".join(map(phrases.read, [table_of(title=title, when=when), *(where or [])]))
    if multiplier != "1":
        table += f" ×{decimals(multiplier)}"
    states = {"open": gettext("open"), "finished": gettext("finished"), "void": gettext("void")}
    players = ", ".join(map(_seat_in_full, seats)) or gettext("nobody")
    return f"{table}, {phrases.read(season)}, {states[status]}: {players}"
