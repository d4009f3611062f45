"""A file's round robin, as one pool that keeps the file's rounds and order of play."""

from brackets.challonge.elimination import report_of
from brackets.challonge.shape import Settings, TheirMatch
from brackets.engine import scores
from brackets.engine.opening import Fixture, Kind, Opening, Tiebreak, read_match_points
from brackets.engine.play import Entrant, Report
from brackets.engine.stages import StagedDraw, opened
from brackets.engine.structure import Format
from league.errors import Refused
from league.translation import gettext as _

TIEBREAK_NAMES = {
    Tiebreak.HEAD_TO_HEAD: "match wins vs tied",
    Tiebreak.DIFFERENCE: "points difference",
    Tiebreak.SCORED: "points scored",
    Tiebreak.WINS: "match wins",
    Tiebreak.BUCHHOLZ: "buchholz",
}
# Of a score with several games, we count the games won as what was scored.
TIEBREAKS = {name: ours for ours, name in TIEBREAK_NAMES.items()} | {"game wins": Tiebreak.SCORED}
USUAL_POINTS = ("1", "0.5", "0")
MOST_ROUNDS = 1000


def _opening(settings: Settings) -> Opening:
    given = (
        settings.rr_pts_for_match_win,
        settings.rr_pts_for_match_tie,
        settings.rr_pts_for_match_loss,
    )
    points = [
        usual if own is None else str(own) for own, usual in zip(given, USUAL_POINTS, strict=True)
    ]
    try:
        match_points = read_match_points(",".join(points))
    except Refused as refusal:
        message = _("The file's points for a win and a tie cannot be used. %(cause)s")
        raise Refused(message % {"cause": refusal}) from refusal
    named = map(str, settings.tie_breaks) if isinstance(settings.tie_breaks, list) else ()
    tiebreaks = dict.fromkeys(TIEBREAKS[name] for name in named if name in TIEBREAKS)
    return Opening(Kind.ROUND_ROBIN, match_points=match_points, chosen_tiebreaks=tuple(tiebreaks))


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
    return Fixture(match.round, first, second)


def _require_each_pair_once(fixtures: list[Fixture], size: int) -> None:
    pairs = {frozenset((fixture.first, fixture.second)) for fixture in fixtures}
    if len(pairs) < len(fixtures):
        raise Refused(_("In this round robin a pair meets more than once, which we do not run."))
    if len(pairs) < size * (size - 1) // 2:
        raise Refused(_("In this round robin some participants have no match with each other."))


def _report(match: TheirMatch, fixture: Fixture, entrants: dict[int, Entrant]) -> Report | None:
    if match.winner_id is not None:
        return report_of(match, entrants)
    if match.state != "complete":
        return None
    first, second = entrants[fixture.first], entrants[fixture.second or 0]
    if not match.forfeited:
        return Report(first.id, second.id, None, scores.checked(match.scores_csv or ""))
    if first.withdrawn and second.withdrawn:
        return None
    raise Refused(_("Match %(match)s is complete, and has no winner.") % {"match": match.letter})


def play(settings: Settings, entrants: dict[int, Entrant], matches: list[TheirMatch]) -> StagedDraw:
    lineup, opening = list(entrants.values()), _opening(settings)
    if not matches:  # It has not been started.
        return opened(lineup, Format(), opening)
    opening.require_fits(len(lineup))
    matches = _in_order(matches)
    fixtures = [_fixture(match, entrants) for match in matches]
    _require_each_pair_once(fixtures, len(lineup))
    reports = {}
    for number, (match, fixture) in enumerate(zip(matches, fixtures, strict=True), 1):
        if report := _report(match, fixture, entrants):
            reports[number] = report
    return StagedDraw(lineup, Format(), reports, opening, fixtures)
