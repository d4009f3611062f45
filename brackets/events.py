"""The kinds of event in a bracket's history, and the facts that they hold."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from brackets.engine import play, scores
from brackets.sides import Members, mention_of
from league.history.phrases import Fact, Phrase, phrase, read
from league.models.reporting import reporting_words
from league.rules import names

MOST_NAMED = 64
USUAL_BEST_OF = 3

BRACKET_MADE = Phrase("bracket.made", gettext_noop("Made a bracket"))
BRACKET_IMPORTED = Phrase("bracket.imported", gettext_noop("Imported a bracket from Challonge"))
BRACKET_CHANGED = Phrase("bracket.changed", gettext_noop("Changed a bracket"))
BRACKET_RESEEDED = Phrase("bracket.reseeded", gettext_noop("Reseeded a bracket"))
BRACKET_HIDDEN = Phrase("bracket.hidden", gettext_noop("Hid a bracket with its season"))
BRACKET_DELETED = Phrase("bracket.deleted", gettext_noop("Deleted a bracket"))


@phrase("bracket")
def bracket_state(
    name: Fact,
    slug: Fact,
    single: bool,
    is_public: bool,
    entrants: list[Fact],
    opens_with: str = "",
    best_of: int = USUAL_BEST_OF,
    reporting: str = "",
    rating: Fact | None = None,
) -> str:
    elimination = _("single elimination") if single else _("double elimination")
    openings = {"round_robin": _("round robin"), "swiss": _("Swiss")}
    format = openings.get(opens_with, elimination)
    if best_of != USUAL_BEST_OF:
        sets = _("%(format)s, best of %(games)s") if best_of else _("%(format)s, any score")
        format = sets % {"format": format, "games": best_of}
    if by_players := reporting_words(reporting):
        format = f"{format}, {by_players}"
    if rating:
        format += ", " + _("rating %(name)s") % {"name": read(rating)}
    return _("%(name)s (%(slug)s), %(format)s, %(shown)s: %(entrants)s") % {
        "name": read(name),
        "slug": read(slug),
        "format": format,
        "shown": _("public") if is_public else _("private"),
        "entrants": names.listed(map(read, entrants), MOST_NAMED),
    }


MATCH_REPORTED = Phrase("match.reported", gettext_noop("Reported a match in %(bracket)s"))
MATCH_CORRECTED = Phrase("match.corrected", gettext_noop("Corrected a match in %(bracket)s"))
match_state = Phrase("match", gettext_noop("Match %(number)s: %(summary)s"))
versus = Phrase("versus", gettext_noop("%(first)s v %(second)s"))
beat = Phrase("beat", gettext_noop("%(winner)s beat %(loser)s"))
beat_with_score = Phrase("beat_with_score", gettext_noop("%(winner)s beat %(loser)s %(score)s"))
beat_by_forfeit = Phrase("beat_by_forfeit", gettext_noop("%(winner)s beat %(loser)s by forfeit"))
drew = Phrase("drew", gettext_noop("%(first)s drew with %(second)s"))
drew_with_score = Phrase(
    "drew_with_score", gettext_noop("%(first)s drew with %(second)s %(score)s")
)
cleared = Phrase("cleared", gettext_noop("Cleared %(match)s"))


def state_of_match(pairing: play.Pairing, members: Members) -> Fact:
    first, second = (mention_of(members[entrant.id]) for entrant in pairing.players if entrant)
    if pairing.winner == pairing.players[0]:
        winner, loser, score = first, second, pairing.score
    else:
        winner, loser, score = second, first, scores.turned(pairing.score)

    if pairing.is_drawn and pairing.score:
        summary = drew_with_score(first=first, second=second, score=pairing.score)
    elif pairing.is_drawn:
        summary = drew(first=first, second=second)
    elif not pairing.winner:
        summary = versus(first=first, second=second)
    elif pairing.forfeit:
        summary = beat_by_forfeit(winner=winner, loser=loser)
    elif score:
        summary = beat_with_score(winner=winner, loser=loser, score=score)
    else:
        summary = beat(winner=winner, loser=loser)
    return match_state(number=pairing.number, summary=summary)


WITHDREW = Phrase("entrant.withdrew", gettext_noop("Withdrew an entrant from %(bracket)s"))
REINSTATED = Phrase("entrant.reinstated", gettext_noop("Reinstated an entrant in %(bracket)s"))
ENTRANT_RENAMED = Phrase("entrant.renamed", gettext_noop("Renamed an entrant in %(bracket)s"))
is_in = Phrase("is_in", gettext_noop("%(entrant)s is in"))
has_withdrawn = Phrase("has_withdrawn", gettext_noop("%(entrant)s has withdrawn"))

ROUND_PAIRED = Phrase("round.paired", gettext_noop("Paired round %(number)s of %(bracket)s"))
ELIMINATION_STARTED = Phrase(
    "elimination.started", gettext_noop("Started the elimination of %(bracket)s")
)
ELIMINATION_UNDONE = Phrase(
    "elimination.undone", gettext_noop("Undid the start of the elimination of %(bracket)s")
)

STATIONS_NAMED = Phrase("stations.named", gettext_noop("Changed the stations of %(bracket)s"))
STATION_CLOSED = Phrase("station.closed", gettext_noop("Closed station %(station)s in %(bracket)s"))
STATION_OPENED = Phrase("station.opened", gettext_noop("Opened station %(station)s in %(bracket)s"))
CALLED = Phrase(
    "match.called", gettext_noop("Called a match to station %(station)s in %(bracket)s")
)
HELD = Phrase("match.held", gettext_noop("Held a match back in %(bracket)s"))
RELEASED = Phrase("match.released", gettext_noop("Put a match back in the queue of %(bracket)s"))


@phrase("stations")
def stations_state(stations: list[Fact], by_itself: bool) -> str:
    if not stations:
        return _("No stations")
    message = _("%(names)s, called automatically") if by_itself else _("%(names)s, called on a tap")
    return message % {"names": names.listed(map(read, stations), MOST_NAMED)}
