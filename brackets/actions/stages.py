"""Pairing Swiss rounds, and going on from an opening stage."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from brackets import events
from brackets.actions.derived import update_derived
from brackets.actions.storing import save_results, with_cleared
from brackets.engine.play import Tournament
from brackets.engine.stages import StagedTournament
from brackets.models import Bracket
from league.actions.conflicts import as_stored
from league.errors import Confirmation, Refused
from league.models import log, writing
from league.rules import names


def staged_tournament(bracket: Bracket) -> StagedTournament:
    tournament = as_stored(bracket).tournament()
    if not isinstance(tournament, StagedTournament):
        raise Refused(_("%(bracket)s has no pools or Swiss rounds.") % {"bracket": bracket})
    return tournament


def pair_round(
    bracket: Bracket, *, by: str, again: bool = False, confirm: Confirmation = False
) -> StagedTournament:
    """Pairs the next Swiss round or, with `again`, the last one afresh."""
    with writing():
        before = staged_tournament(bracket)
        after = before.with_round_paired_again() if again else before.with_next_round()
        save_results(bracket, before, after, confirm, guard_champion=False)
        log(by, events.ROUND_PAIRED(number=after.last_round, bracket=bracket.mention()), bracket)
        update_derived(bracket)
        return after


def start_elimination(
    bracket: Bracket, chosen: Collection[int] = (), *, by: str
) -> StagedTournament:
    """`chosen` are the ids of the entrants who go on, among those who are level at a cut."""
    with writing():
        before = staged_tournament(bracket)
        after = before.with_elimination(chosen)
        save_results(bracket, before, after, confirm=True, guard_champion=False)
        log(by, events.ELIMINATION_STARTED(bracket=bracket.mention()), bracket)
        update_derived(bracket)
        return after


def undo_elimination(bracket: Bracket, *, by: str, confirm: Confirmation = False) -> None:
    with writing():
        before = staged_tournament(bracket)
        if not before.went_on:
            return
        cleared_results = save_results(
            bracket, before, before.without_elimination(), confirm, guard_champion=True
        )
        event = events.ELIMINATION_UNDONE(bracket=bracket.mention())
        log(by, event, bracket, after=with_cleared(bracket.state(), cleared_results))
        update_derived(bracket)


def going_on_notice(tournament: Tournament) -> str:
    """Says so if the opening stage, as it now stands, would have sent others on."""
    if not isinstance(tournament, StagedTournament) or not (
        missed := tournament.would_have_gone_on
    ):
        return ""
    message = _(
        "The standings have changed since the elimination started: "
        "%(names)s would now be ahead of someone who went on. Nothing was reseeded."
    )
    return message % {"names": names.listed(entrant.name for entrant in missed)}
