"""A file's round robin, or the pools or Swiss of one that we wrote, in its order of play."""

from collections import Counter

from django.utils.translation import gettext as _

from brackets.challonge import elimination
from brackets.challonge.schema import OurStage, TheirMatch, TheirTournament
from brackets.engine import scores
from brackets.engine.opening import Fixture, Kind, Opening, Tiebreak, read_match_points
from brackets.engine.play import Entrant, Report
from brackets.engine.stages import StagedTournament, new_staged_tournament
from brackets.engine.structure import Format
from league.errors import Refused
from league.rules import names

MEASURES = {
    "game wins": Tiebreak.GAMES,
    "points scored": Tiebreak.GAME_POINTS,
    "points difference": Tiebreak.GAME_DIFFERENCE,
}
TIEBREAKS = MEASURES | {
    "match wins vs tied": Tiebreak.HEAD_TO_HEAD,
    "match wins": Tiebreak.WINS,
    "buchholz": Tiebreak.BUCHHOLZ,
}
USUAL_POINTS = ("1", "0.5", "0")
MOST_ROUNDS = 1024


def _cannot_rank_by(measure: str) -> Refused:
    message = _("This round robin is ranked by “%(measure)s”, which we cannot work out.")
    return Refused(message % {"measure": names.shown(measure[:40])})


def _custom_points(theirs: TheirTournament) -> list[str]:
    if theirs.rr_pts_for_game_win or theirs.rr_pts_for_game_tie:
        raise Refused(_("This round robin gives points for each game, and we only for a match."))
    given = (theirs.rr_pts_for_match_win, theirs.rr_pts_for_match_tie, theirs.rr_pts_for_match_loss)
    both = zip(given, USUAL_POINTS, strict=True)
    return [usual if own is None else str(own)[:20] for own, usual in both]


def _their_opening(theirs: TheirTournament) -> Opening:
    ranked_by = names.key(theirs.ranked_by or "custom")
    if ranked_by not in ("custom", "match wins", *MEASURES):
        raise _cannot_rank_by(ranked_by)
    points = _custom_points(theirs) if ranked_by == "custom" else USUAL_POINTS
    try:
        match_points = read_match_points(",".join(points))
    except Refused as refusal:
        message = _("The file's points for a win and a tie cannot be used. %(cause)s")
        raise Refused(message % {"cause": refusal}) from refusal
    named = [names.key(name[:40]) for name in theirs.tie_breaks or [] if name]
    unknown = [name for name in named if name not in TIEBREAKS]
    # Final ranks will show whether a tiebreak that we lack made any difference.
    if unknown and not any(each.final_rank for each in theirs.participants):
        raise _cannot_rank_by(unknown[0])
    return Opening(
        Kind.ROUND_ROBIN,
        match_points=match_points,
        chosen_tiebreaks=tuple(dict.fromkeys(TIEBREAKS[n] for n in named if n in TIEBREAKS)),
        ranked_by=MEASURES.get(ranked_by),
    )


def _our_opening(ours: OurStage) -> Opening:
    return Opening(
        ours.kind,
        ours.pools,
        ours.rounds,
        ours.advance,
        read_match_points(ours.match_points),
        tuple(dict.fromkeys(ours.tiebreaks)),
        ours.ranked_by,
    )


def _in_order(matches: list[TheirMatch]) -> list[TheirMatch]:
    if all(isinstance(match.suggested_play_order, int) for match in matches):
        return sorted(matches, key=lambda match: match.suggested_play_order)
    return sorted(matches, key=lambda match: match.round)


def _fixture(match: TheirMatch, entrants: dict[int, Entrant]) -> Fixture:
    first, second = match.player1_id, match.player2_id
    if first not in entrants or second not in entrants or first == second:
        message = _("Match %(match)s is not between two of the file's participants.")
        raise Refused(message % {"match": match.letter})
    if not 1 <= match.round <= MOST_ROUNDS:
        message = _("Match %(match)s is in round %(round)s, which a round robin cannot have.")
        raise Refused(message % {"match": match.letter, "round": match.round})
    return Fixture(match.round, first, second, (match.group_id or 1) - 1)


def _require_each_pair_once(fixtures: list[Fixture], size: int, pools: int) -> None:
    pairs = {frozenset((fixture.first, fixture.second)) for fixture in fixtures}
    if len(pairs) < len(fixtures):
        raise Refused(_("In this round robin a pair meets more than once, which we do not run."))
    members = {(f.pool, entrant) for f in fixtures for entrant in (f.first, f.second)}
    sizes = Counter(pool for pool, _entrant in members)
    is_dealt = len(members) == len({entrant for _pool, entrant in members}) == size
    needed = sum(count * (count - 1) // 2 for count in sizes.values())
    if not is_dealt or sizes.keys() != set(range(pools)) or len(pairs) < needed:
        raise Refused(_("In this round robin some participants have no match with each other."))


def _require_swiss_rounds(fixtures: list[Fixture], rounds: int, entrants: set[int]) -> None:
    turns = Counter((f.round, pk) for f in fixtures for pk in (f.first, f.second) if pk is not None)
    is_sound = all(1 <= n <= rounds and pk in entrants and turns[n, pk] == 1 for n, pk in turns)
    if not is_sound or any(fixture.pool for fixture in fixtures):
        raise Refused(_("The file's Swiss rounds are damaged. Export it again."))


def _report(match: TheirMatch, fixture: Fixture, entrants: dict[int, Entrant]) -> Report | None:
    if match.winner_id is not None:
        return elimination.report_of(match, entrants)
    if match.state != "complete":
        return None
    first, second = entrants[fixture.first], entrants[fixture.second or 0]
    if not match.forfeited:
        return Report(first.id, second.id, None, scores.checked(match.scores_csv or ""))
    if first.withdrawn and second.withdrawn:
        return None
    raise Refused(_("Match %(match)s is complete, and has no winner.") % {"match": match.letter})


def play(theirs: TheirTournament, format: Format, entrants: dict[int, Entrant]) -> StagedTournament:
    ours, lineup = theirs.opening_stage, list(entrants.values())
    opening = _our_opening(ours) if ours else _their_opening(theirs)
    matches = _in_order(theirs.matches)
    if not matches:  # It has not been started.
        return new_staged_tournament(lineup, format, opening)
    opening.require_fits(len(lineup))
    early = [match for match in matches if match.group_id or not opening.advance]
    fixtures = [_fixture(match, entrants) for match in early]
    reports = {}
    for number, (match, fixture) in enumerate(zip(early, fixtures, strict=True), 1):
        if report := _report(match, fixture, entrants):
            reports[number] = report
    if ours and opening.is_swiss:
        fixtures += [Fixture(bye.round, bye.participant_id, None) for bye in ours.byes]
        _require_swiss_rounds(fixtures, opening.rounds, set(entrants))
    else:
        _require_each_pair_once(fixtures, len(lineup), opening.pools)

    went_on = []
    if late := [match for match in matches if opening.advance and not match.group_id]:
        seated = {slot.player for match in late for slot in match.slots}
        qualifiers = {pk: entrant for pk, entrant in entrants.items() if pk in seated}
        played = elimination.play(format, qualifiers, late, after=len(early))
        went_on, reports = [entrant.id for entrant in played.lineup], reports | played.reports
    return StagedTournament(lineup, format, reports, opening, fixtures, went_on)
