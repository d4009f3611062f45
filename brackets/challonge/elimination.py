"""A file's elimination, played on our own bracket."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from brackets.challonge.schema import TheirMatch
from brackets.engine import scores
from brackets.engine.play import Entrant, Report, Tournament
from brackets.engine.structure import Format, Match, Side, build
from league.errors import Refused


def _paired(ours: Sequence[Match], theirs: list[TheirMatch]) -> dict[Match, TheirMatch]:
    """Each of our matches beside the file's. Challonge leaves out a reset that was not needed."""
    by_letter = {"third" if m.round == 0 else m.identifier: m for m in theirs}
    paired = {}
    for match in ours:
        if found := by_letter.get("third" if match.side is Side.THIRD else match.letter):
            paired[match] = found
        elif match.side is not Side.RESET:
            message = _(
                "The file's bracket is not the one that we build: it has no match %(match)s."
            )
            raise Refused(message % {"match": match.letter})
    if len({match.id for match in paired.values()}) != len(theirs):
        raise Refused(
            _("The file's bracket is not the one that we build: it has matches that ours has not.")
        )
    return paired


def _lineup(paired: dict[Match, TheirMatch], entrants: dict[int, Entrant]) -> list[Entrant]:
    """Checks that the two graphs are one, and reads off who starts where."""
    at: dict[int, int | None] = {}
    for ours, theirs in paired.items():
        our_feeds = sorted((paired[s.source].id, s.loser) for s in ours.slots if s.source)
        their_feeds = sorted(
            (s.source, s.takes_loser) for s in theirs.slots if s.source is not None
        )
        if ours.side is Side.RESET:  # Its slots come in either order, and hold the same two anyway.
            same = [source for source, loser in our_feeds] == [
                source for source, loser in their_feeds
            ]
        else:
            same = our_feeds == their_feeds
        if not same:
            message = _(
                "The file's bracket is not the one that we build: "
                "match %(match)s is fed by other matches."
            )
            raise Refused(message % {"match": ours.letter})
        positions = [slot.seed for slot in ours.slots if slot.seed]
        starters = [slot.player for slot in theirs.slots if slot.source is None]
        at.update(zip(positions, starters, strict=True))
    if set(at.values()) != entrants.keys():
        raise Refused(_("The file's first round does not seat each of its participants once."))
    return [entrants[at[position] or 0] for position in sorted(at)]


def report_of(theirs: TheirMatch, entrants: dict[int, Entrant]) -> Report | None:
    """For a match with a winner."""
    first, second, winner = theirs.player1_id, theirs.player2_id, theirs.winner_id
    if first not in entrants or second not in entrants or winner not in (first, second):
        message = _("The winner of match %(match)s is not one of its two players.")
        raise Refused(message % {"match": theirs.letter})
    score = scores.checked(theirs.scores_csv or "")
    left = [player for player in (first, second) if entrants[player].withdrawn]
    # A plain forfeit follows from the withdrawal, so that reinstating takes it back.
    if theirs.forfeited and not score and len(left) == 1 and winner not in left:
        return None
    return Report(first, second, winner, score, bool(theirs.forfeited))


def _reports(paired: dict[Match, TheirMatch], entrants: dict[int, Entrant]) -> dict[int, Report]:
    reports = {}
    for ours, theirs in paired.items():
        if theirs.winner_id is None:
            if theirs.state == "complete" and ours.side is not Side.RESET:
                message = _("Match %(match)s is complete, and has no winner.")
                raise Refused(message % {"match": ours.letter})
        elif report := report_of(theirs, entrants):
            reports[ours.number] = report
    return reports


def play(
    format: Format, entrants: dict[int, Entrant], matches: list[TheirMatch], after: int = 0
) -> Tournament:
    """`after` is how many matches an opening stage had."""
    format = format._replace(third_place=format.third_place and len(entrants) >= 4)
    ours = build(len(entrants), format, after)
    if not matches:  # It has not been started.
        return Tournament(list(entrants.values()), format, {})

    paired = _paired(ours, matches)
    tournament = Tournament(
        _lineup(paired, entrants), format, _reports(paired, entrants), after=after
    )
    for match, theirs in paired.items():
        pairing = tournament.match(match.number)
        players = {player and player.id for player in pairing.players}
        if theirs.winner_id is not None and players != {theirs.player1_id, theirs.player2_id}:
            message = _("The players of match %(match)s do not follow from the results before it.")
            raise Refused(message % {"match": match.letter})
    return tournament
