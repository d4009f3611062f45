"""What an action does to the seasons, found by doing it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league import guards
from league.actions import table_checks
from league.ledger import standings
from league.models import Season, versions, writing
from league.models.writes import apply_points, is_writing
from league.rules import names
from league.rules.qualifying import BoardLine

T = TypeVar("T")


class SeasonOutcome(NamedTuple):
    """What a preview compares, before and after a change."""

    lines: list[BoardLine]
    qualifiers: dict[int, str]
    champions: str
    finalists: int = 0


@dataclass
class Effects:
    moves: dict[Season, list[standings.Move]] = field(default_factory=dict)
    # Sentences on who goes on to the playoffs, and on the champion.
    notes: list[str] = field(default_factory=list)

    def add(self, season: Season, before: SeasonOutcome, after: SeasonOutcome) -> None:
        self.moves[season] = standings.moves(before.lines, after.lines)
        self.notes += _notes(before, after)

    def digest(self, entered: object) -> str:
        """Equal for two previews that read the same."""
        return versions.digest((entered, list(self.moves.values()), self.notes))


def outcome_with(
    season: Season, lines: list[BoardLine], finalists: int, champions: str
) -> SeasonOutcome:
    # The playoff's size if there is one, otherwise the configured size.
    places = max([*guards.ask(guards.previewing, season), finalists]) or season.playoff_size
    through = standings.playoff_cut(season, places, lines).through if places else []
    return SeasonOutcome(
        lines, {line.player_id: line.name for line in through}, champions, finalists
    )


def outcome_of(season: Season) -> SeasonOutcome:
    final = table_checks.finals_of(season).last()
    finalists = len(table_checks.players_of_its_cut(final)) if final else 0
    lines = standings.leaderboard(season)
    return outcome_with(season, lines, finalists, standings.champions(season))


def _outcome_by_id(season_id: int) -> SeasonOutcome:
    season = Season.objects.filter(pk=season_id).first()
    return outcome_of(season) if season else SeasonOutcome([], {}, "")


def qualifying_changes(gained: list[str], lost: list[str]) -> list[str]:
    notes = []
    if gained:
        said = ngettext("%(names)s would now qualify.", "%(names)s would now qualify.", len(gained))
        notes.append(said % {"names": names.listed(gained)})
    if lost:
        said = ngettext(
            "%(names)s would no longer qualify.", "%(names)s would no longer qualify.", len(lost)
        )
        notes.append(said % {"names": names.listed(lost)})
    return notes


def _notes(before: SeasonOutcome, after: SeasonOutcome) -> list[str]:
    gained = [name for player, name in after.qualifiers.items() if player not in before.qualifiers]
    lost = [name for player, name in before.qualifiers.items() if player not in after.qualifiers]
    notes = qualifying_changes(gained, lost)
    if before.champions != after.champions:
        both = {"old": before.champions, "new": after.champions}
        if not before.champions:
            notes.append(_("The champion would be %(new)s.") % both)
        elif not after.champions:
            notes.append(_("%(old)s would no longer be the champion.") % both)
        else:
            notes.append(_("The champion would be %(new)s, in place of %(old)s.") % both)
    return notes


def observe(seasons: Iterable[Season], action: Callable[[], T]) -> tuple[T, Effects]:
    """Does an action, inside `writing()`."""
    apply_points()
    before = {season: _outcome_by_id(season.pk) for season in seasons}
    result = action()
    apply_points()
    effects = Effects()
    for season, was in before.items():
        effects.add(season, was, _outcome_by_id(season.pk))
    return result, effects


def roll_back(seasons: Iterable[Season], action: Callable[[], T]) -> tuple[T, Effects]:
    """Does an action and undoes it, so that a preview can never differ from the real thing."""
    if is_writing():
        raise RuntimeError("A dry run cannot be rolled back from inside writing().")
    with writing():
        observed = observe(seasons, action)
        transaction.set_rollback(True)
    return observed
