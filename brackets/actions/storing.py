"""Saving a change to a bracket: asking before results are cleared, and writing what differs."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from brackets import events
from brackets.actions.counting import points_taken_back
from brackets.engine import opening as openings
from brackets.engine import play
from brackets.engine.play import Pairing, Tournament
from brackets.engine.stages import StagedTournament
from brackets.models import Bracket, Entrant, Fixture, Report
from league.errors import Confirmation, Unconfirmed, require_confirmed
from league.history import phrases
from league.history.phrases import Fact
from league.models.bulk import insert_rows, update_rows
from league.models.moments import timed

REPORT_COLUMNS = ("bracket_id", "number", "first_id", "second_id", "winner_id", "score", "forfeit")
FIXTURE_COLUMNS = ("bracket_id", "round", "first_id", "second_id", "pool")


class WouldClear(Unconfirmed):
    """Asks before results are cleared, the champion changes or a season loses its points."""

    def __init__(self, cleared: list[Pairing], champion: str = "", points: str = "") -> None:
        self.cleared, self.champion, self.points = cleared, champion, points
        lines = [_("This would clear these results:"), *cleared] if cleared else []
        message = "".join(f"{line}\n" for line in [*lines, champion, points] if line)
        super().__init__(message, "would_clear")


def insert_reports(
    bracket: Bracket, reports: dict[int, play.Report], times: Mapping[int, datetime | None]
) -> None:
    """`times` says when each match was first reported, if that was not just now."""
    now, as_stored = timed(timezone.now()), connection.ops.adapt_datetimefield_value
    rows = [
        (bracket.pk, number, *report, as_stored(times.get(number, now)))
        for number, report in reports.items()
    ]
    insert_rows(Report, (*REPORT_COLUMNS, "reported_at"), rows, invalidates=bracket.play_keys())


def save_fixtures(
    bracket: Bracket, before: Sequence[openings.Fixture], after: Sequence[openings.Fixture]
) -> None:
    kept = len(before) if list(after[: len(before)]) == list(before) else 0
    if kept < len(before):
        bracket.fixtures.all().delete()
    rows = [(bracket.pk, *fixture) for fixture in after[kept:]]
    insert_rows(Fixture, FIXTURE_COLUMNS, rows, invalidates=bracket.play_keys())


def save_seeds(bracket: Bracket, before: list[int], after: list[int]) -> None:
    """Both have the ids of the elimination's entrants, best seed first."""
    if before != after:
        seeds = {entrant: seed for seed, entrant in enumerate(after, 1)}
        rows = [(seeds.get(entrant), entrant) for entrant in {*before, *seeds}]
        update_rows(Entrant, ["elimination_seed"], rows, invalidates=bracket.play_keys())


def champion_change(before: Tournament, after: Tournament) -> str:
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


def question_about(
    bracket: Bracket, before: Tournament, after: Tournament, guard_champion: bool, edited: int = 0
) -> WouldClear | None:
    """What has to be confirmed, if anything."""
    cleared = [pairing for pairing in before.cleared_in(after) if pairing.number != edited]
    champion = champion_change(before, after)
    points = points_taken_back(bracket, after)
    if cleared or points or (champion and guard_champion):
        return WouldClear(cleared, champion, points)
    return None


def _save_reports(bracket: Bracket, before: Tournament, after: Tournament) -> None:
    """Ids give the order in which results came, so renumbered ones are all written again."""
    gone = dict(before.reports.items() - after.reports.items())
    new = dict(after.reports.items() - before.reports.items())
    times = {}
    if new and before.lineup != after.lineup:
        rows = bracket.reports.order_by("id").values_list("number", "reported_at")
        turn = {number: (index, at) for index, (number, at) in enumerate(rows)}
        came = {
            (p.match.side, p.report.players): turn[p.number] for p in before.matches if p.report
        }
        kept = [(came[p.match.side, p.report.players], p.number) for p in after.matches if p.report]
        new = {number: after.reports[number] for _turn, number in sorted(kept)}
        times = {number: at for (_index, at), number in kept}
        bracket.reports.all().delete()
    elif gone:
        replaced = bracket.reports.filter(number__in=gone)
        times = dict(replaced.values_list("number", "reported_at")) if new else {}
        replaced.delete()
    insert_reports(bracket, new, times)


def save_results(
    bracket: Bracket,
    before: Tournament,
    after: Tournament,
    confirm: Confirmation,
    guard_champion: bool,
    edited: int = 0,
) -> list[Fact]:
    """Writes what differs, once that is confirmed. Returns the cleared results, for the history."""
    would_clear = question_about(bracket, before, after, guard_champion, edited)
    require_confirmed([would_clear] if would_clear else [], confirm)
    if isinstance(before, StagedTournament) and isinstance(after, StagedTournament):
        save_fixtures(bracket, before.fixtures, after.fixtures)
        save_seeds(bracket, before.went_on, after.went_on)
    _save_reports(bracket, before, after)
    cleared = would_clear.cleared if would_clear else []
    return [events.cleared(match=state) for state in bracket.match_states(cleared)]


def with_cleared(state: Fact, cleared_results: list[Fact]) -> Fact:
    return phrases.sentences(parts=[state, *cleared_results]) if cleared_results else state
