"""What every change to a bracket shares: asking before a loss, and writing what differs."""

import hashlib
from collections.abc import Sequence

from django.utils.translation import gettext as _

from brackets import events
from brackets.engine import opening as openings
from brackets.engine import play
from brackets.engine.play import Draw, Pairing
from brackets.engine.stages import StagedDraw
from brackets.models import Bracket, Entrant, Fixture, Report
from league import phrases, stamps
from league.errors import Refused
from league.models.bulk import insert_rows, update_rows
from league.phrases import Fact

REPORT_COLUMNS = ("bracket_id", "number", "first_id", "second_id", "winner_id", "score", "forfeit")
FIXTURE_COLUMNS = ("bracket_id", "round", "first_id", "second_id", "pool")
# True agrees to anything. A form sends back the token of the warning that it showed.
Confirmation = bool | str


class WouldClear(Refused):
    """Asks before results are cleared, or the champion changes."""

    def __init__(self, cleared: list[Pairing], champion: str = "") -> None:
        self.pairings = cleared
        self.cleared = [str(pairing) for pairing in cleared]
        self.champion = champion
        lines = [_("This would clear these results:"), *self.cleared] if cleared else []
        if champion:
            lines.append(champion)
        message = "".join(f"{line}\n" for line in lines)
        self.token = hashlib.sha256(message.encode()).hexdigest()[:16]
        super().__init__(message, "--yes to go ahead")


def _careers_in(reports: dict[int, play.Report]) -> list[str]:
    """One set moves only its own players' stamps, so that a busy bracket redraws few careers."""
    if len(reports) != 1:
        return [stamps.CAREERS] if reports else []
    [report] = reports.values()
    players = Entrant.objects.filter(pk__in=report.players).values_list("player", flat=True)
    return [stamps.player(player) for player in players if player]


def insert_reports(bracket: Bracket, reports: dict[int, play.Report]) -> None:
    rows = [(bracket.pk, number, *report) for number, report in reports.items()]
    insert_rows(Report, REPORT_COLUMNS, rows, moves=bracket.play_stamps() + _careers_in(reports))


def save_fixtures(
    bracket: Bracket, before: Sequence[openings.Fixture], after: Sequence[openings.Fixture]
) -> None:
    kept = len(before) if list(after[: len(before)]) == list(before) else 0
    if kept < len(before):
        bracket.fixtures.all().delete()
    rows = [(bracket.pk, *fixture) for fixture in after[kept:]]
    insert_rows(Fixture, FIXTURE_COLUMNS, rows, moves=bracket.play_stamps())


def _save_stage(bracket: Bracket, before: StagedDraw, after: StagedDraw) -> None:
    save_fixtures(bracket, before.fixtures, after.fixtures)
    if before.went_on != after.went_on:
        seeds = {entrant: seed for seed, entrant in enumerate(after.went_on, 1)}
        rows = [(seeds.get(entrant), entrant) for entrant in {*before.went_on, *seeds}]
        update_rows(Entrant, ["elimination_seed"], rows, moves=bracket.play_stamps())


def champion_change(before: Draw, after: Draw) -> str:
    """Says so if the champion would be another."""
    old, new = before.champion, after.champion
    if old and new:
        if old.id == new.id:
            return ""
        message = _("%(new)s would be the champion, in place of %(old)s.")
        return message % {"new": new.name, "old": old.name}
    if old:
        return _("%(old)s would no longer be the champion.") % {"old": old.name}
    if new:
        return _("%(new)s would be the champion.") % {"new": new.name}
    return ""


def save_results(
    bracket: Bracket,
    before: Draw,
    after: Draw,
    confirm: Confirmation,
    guard_champion: bool,
    edited: int = 0,
) -> list[Fact]:
    """Writes what differs, once any loss is confirmed. Gives that loss, for the history."""
    cleared = [pairing for pairing in before.cleared_in(after) if pairing.number != edited]
    champion = champion_change(before, after)
    if cleared or (champion and guard_champion):
        warning = WouldClear(cleared, champion)
        if confirm not in (True, warning.token):
            raise warning
    if isinstance(before, StagedDraw) and isinstance(after, StagedDraw):
        _save_stage(bracket, before, after)
    gone = dict(before.reports.items() - after.reports.items())
    if gone:
        bracket.reports.filter(number__in=gone).delete()
    insert_reports(bracket, dict(after.reports.items() - before.reports.items()))
    return [events.cleared(match=state) for state in bracket.match_states(cleared)]


def with_loss(state: Fact, lost: list[Fact]) -> Fact:
    return phrases.sentences(parts=[state, *lost]) if lost else state
