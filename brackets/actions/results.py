"""Results, corrections and withdrawals."""

from django.utils.translation import gettext as _

from brackets import events
from brackets.actions.derived import update_derived
from brackets.actions.storing import (
    WouldClear,
    insert_reports,
    question_about,
    save_results,
    with_cleared,
)
from brackets.engine import scores
from brackets.engine.play import Pairing
from brackets.models import Bracket
from brackets.shortcuts import members_in, open_match
from league.actions.conflicts import Stale, as_stored
from league.errors import Confirmation, Unconfirmed
from league.history.phrases import Fact
from league.models import log, writing
from league.models.history import last_to_change, subject_of


class ScoreDisagrees(Unconfirmed):
    """One confirmation also answers `would_clear`, so the message includes that question."""

    def __init__(self, played: Pairing, would_clear: WouldClear | None = None) -> None:
        self.cleared = would_clear.cleared if would_clear else []
        first, second = played.labels
        message = _(
            "The score is read as %(first)s, then %(second)s, so it favours %(ahead)s. "
            "This would be saved as “%(summary)s”."
        )
        ahead = second if scores.ahead(played.score) else first
        message %= {"first": first, "second": second, "ahead": ahead, "summary": played.summary}
        super().__init__(f"{message}\n{would_clear}" if would_clear else message, "score_disagrees")


def _match_subject(bracket: Bracket, number: int) -> str:
    return f"{subject_of(bracket)} match {number}"


def _log_match(
    bracket: Bracket, old: Pairing, new: Pairing, cleared_results: list[Fact], by: str
) -> None:
    event = events.MATCH_CORRECTED if old.report else events.MATCH_REPORTED
    members = members_in(old)
    before, after = (events.state_of_match(pairing, members) for pairing in (old, new))
    subject = _match_subject(bracket, old.number)
    log(
        by,
        event(bracket=bracket.mention()),
        subject,
        before=before,
        after=with_cleared(after, cleared_results),
    )


def _changed_meanwhile(bracket: Bracket, stored: Pairing, version: str) -> Stale:
    message = _("Someone else has changed this match. It now reads “%(summary)s”.")
    message %= {"summary": stored.summary}
    if not stored.has_players_of(version):
        return Stale(message)  # A result between other players cannot replace this one.
    return Stale(message, stored.version, last_to_change(_match_subject(bracket, stored.number)))


def _says(pairing: Pairing, winner: int | None, score: str, drawn: bool) -> bool:
    if not pairing.report or pairing.is_drawn != drawn:
        return False
    return pairing.report.winner == winner and pairing.report.score == scores.checked(score)


def report(
    bracket: Bracket,
    number: int,
    winner: int | None,
    score: str = "",
    *,
    by: str,
    version: str | None = None,
    confirm: Confirmation = False,
    guard_champion: bool = False,
    drawn: bool = False,
    forfeit: bool | None = None,
    as_typed: bool = False,
) -> Pairing:
    """Reports, corrects or, with no winner and no draw, removes a result. `winner` is an id.

    With `guard_champion`, a change of champion needs confirming even if it clears nothing.
    A score that favours the loser needs `as_typed`, or a `confirm` that agrees to anything.
    """
    as_typed = as_typed or confirm is True
    with writing():
        # A first result clears nothing, so it need not hold the lock while all the rest is played.
        old = open_match(bracket, number)
        if old and (winner or drawn) and version in (None, old.version):
            new = old.won_by(winner, score, forfeit) if winner and not drawn else old.drawn(score)
            if new.score_disagrees and not as_typed:
                raise ScoreDisagrees(new)
            assert new.report
            insert_reports(bracket, {number: new.report}, {})
            _log_match(bracket, old, new, [], by)
            update_derived(bracket, new)
            return new

        before = as_stored(bracket).tournament()
        old = before.match(number)
        if version is not None and version != old.version:
            if _says(old, winner, score, drawn):
                return old  # A retry, or two people who entered the same result.
            raise _changed_meanwhile(bracket, old, version)
        before.playable(number)
        if drawn:
            result = old.drawn(score).report
        else:
            result = None if winner is None else old.won_by(winner, score, forfeit).report
        after = before.with_report(number, result)
        new = after.match(number)
        guard_champion = guard_champion and old.report is not None  # A first result is no change.
        if new.score_disagrees and result != old.report and not as_typed:
            raise ScoreDisagrees(
                new, question_about(bracket, before, after, guard_champion, number)
            )
        cleared_results = save_results(
            bracket, before, after, confirm, guard_champion, edited=number
        )
        _log_match(bracket, old, new, cleared_results, by)
        update_derived(bracket)
        return new


def set_withdrawn(
    bracket: Bracket,
    entrant_id: int,
    withdrawn: bool,
    *,
    by: str,
    confirm: Confirmation = False,
    guard_champion: bool = False,
) -> None:
    with writing():
        before = as_stored(bracket).tournament()
        entrant = bracket.seeded().filter(pk=entrant_id).first()
        if not entrant or entrant.withdrawn == withdrawn:
            return
        after = before.with_withdrawal(entrant_id, withdrawn)
        cleared_results = save_results(bracket, before, after, confirm, guard_champion)
        was = entrant.state()
        entrant.withdrawn = withdrawn
        entrant.save()
        event = events.WITHDREW if withdrawn else events.REINSTATED
        now = with_cleared(entrant.state(), cleared_results)
        log(by, event(bracket=bracket.mention()), entrant, before=was, after=now)
        update_derived(bracket)
