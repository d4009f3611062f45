"""Which plays of a BG Stats export are tables, and who finished where in each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from league.errors import Refused
from league.formats import thousands
from league.importing.sheets import bgstats, cells, questions
from league.importing.sheets.bgstats import Play
from league.importing.sheets.cells import quoted
from league.importing.sheets.layout import Layout
from league.importing.sheets.options import Options
from league.importing.sheets.shapes import Seat
from league.rules import formula, names, scoring

QUESTION = "plays"
LAST = Decimal("Infinity")
_SUM = re.compile(r"[\d.,+\-−*×/÷() ]{1,300}")


class Chosen(NamedTuple):
    tables: list[list[Seat]]
    notes: list[str]


class _Standing(NamedTuple):
    """What the file says of one player. Each sorts the winner first."""

    has_lost: bool
    rank: Decimal
    score: Decimal


def layout() -> Layout:
    column = bgstats.HEADER.index
    roles = {"table": "play", "played_at": "date", "player": "player", "place": "rank"}
    roles |= {"score": "score", "winner": "winner"}
    return Layout(
        [*bgstats.HEADER],
        0,
        roles={role: column(header) for role, header in roles.items()},
        extras={"game": column("game"), "venue": column("location")},
    )


@cells.remembered
def _value(text: str) -> Decimal | None:
    """A score, which the app keeps as it was typed: 44, 4,5 or 40+4."""
    if not _SUM.fullmatch(text):
        return cells.number(text)
    typed = re.sub(r"(?<![\d.])0+(?=\d)", "", text.replace(",", "."))
    if re.fullmatch(r"-?\d+(\.\d+)?", typed):
        return Decimal(typed)
    try:
        return formula.read(typed.rstrip("+- ")).value({})
    except Refused:
        return None


def _scores(play: Play) -> list[str]:
    return ["" if play.game.no_points else (entry.score or "").strip() for entry in play.entries]


def _standings(play: Play) -> list[_Standing]:
    sign = 1 if play.game.highest_wins is False else -1
    return [
        _Standing(
            not entry.winner,
            Decimal(entry.rank) if entry.rank and entry.rank > 0 else LAST,
            LAST if (value := _value(score)) is None else sign * value,
        )
        for entry, score in zip(play.entries, _scores(play), strict=True)
    ]


def _why_left_out(play: Play) -> str:
    if play.is_ignored:
        return pgettext("plays", "ignored or unfinished")
    if play.game.cooperative:
        return pgettext("plays", "co-operative")
    if play.in_teams:
        return pgettext("plays", "in teams")
    if len(play.players) < scoring.FEWEST_SEATS:
        return pgettext("plays", "solo")
    # Without that seat, the others' places and the table's size would be wrong.
    if any(player.is_anonymous for player in play.players):
        return pgettext("plays", "with an anonymous player")
    if not any(_scores(play)) and not any(entry.winner or entry.rank for entry in play.entries):
        return pgettext("plays", "without a result")
    return ""


def games(plays: Sequence[Play]) -> dict[str, int]:
    """The games to choose from, each with its number of tables, the most played first."""
    return dict(Counter(p.game.called for p in plays if not _why_left_out(p)).most_common())


def _counted(counts: dict[str, int]) -> str:
    return names.listed(f"{name} ({thousands(count)})" for name, count in counts.items())


def _of_games(plays: Sequence[Play], wanted: Sequence[str]) -> list[Play]:
    keys = {names.key(name): name for name in wanted}
    known = {names.key(name) for name in {play.game.called for play in plays}}
    if unknown := keys.keys() - known:
        message = _("The export has no plays of %(game)s. Its games are %(games)s.")
        found = {"game": quoted(keys[min(unknown)]), "games": _counted(games(plays))}
        raise Refused(message % found, "--game NAME")
    return [play for play in plays if not keys or names.key(play.game.called) in keys]


def _contradicts(standings: list[_Standing]) -> bool:
    """Whether somebody is ahead of another by one of the three, and behind by another."""
    for one, other in combinations(zip(*standings, strict=True), 2):
        pairs = sorted(pair for pair in zip(one, other, strict=True) if LAST not in pair)
        if pairs != sorted(pairs, key=lambda pair: pair[1]):
            return True
    return False


def _where(play: Play) -> dict[str, Any]:
    return {"game": quoted(play.game.called), "date": names.shown(play.date[:10]), "row": play.row}


def _ask_if_usual(plays: list[Play], odd: list[Play]) -> None:
    """One odd play is a win by another route. Most of a game's are a wrong setting in the app."""
    played, at_odds = (Counter(play.game.id for play in some) for some in (plays, odd))
    if usual := [play for play in odd if 2 * at_odds[play.game.id] > played[play.game.id]]:
        message = _(
            "In most plays of %(game)s, the winner, the ranks and the scores disagree, "
            "as on %(date)s in row %(row)s. Where they do, which decides?"
        )
        choices = [
            questions.answer(_("The winner and the ranks"), QUESTION, "marks"),
            questions.answer(_("The scores"), QUESTION, "scores"),
        ]
        raise questions.Question(message % _where(usual[0]), choices, usual[0].row)


def _seats(play: Play, by_scores: bool) -> Iterator[Seat]:
    standings = _standings(play)
    is_ranked = all(standing.rank != LAST for standing in standings)
    orders: list[Any] = standings
    if by_scores:
        orders = [standing.score for standing in standings]
    elif is_ranked:
        orders = [(standing.has_lost, standing.rank) for standing in standings]
    seated = zip(play.players, scoring.finishes(orders), _scores(play), strict=True)
    for row, (player, place, score) in enumerate(seated, play.row):
        value, fault = _value(score), ""
        if score and value is None and (by_scores or not is_ranked):
            message = _("%(cell)s is not a score, in %(game)s on %(date)s.")
            fault = message % {"cell": quoted(score), **_where(play)}
        yield Seat(
            row,
            (str(play.number),),
            "",  # A play's number changes from one export to the next.
            play.date,
            player.called,
            str(place),
            score if value is None else f"{value:f}",
            fault=fault,
            extras={"game": play.game.called, "venue": play.venue},
        )


def _lacks_a_score(play: Play) -> bool:
    losers = [each for each in _standings(play) if each.has_lost and each.rank == LAST]
    return len({each.score == LAST for each in losers}) == 2


def _breaks_a_tie(play: Play) -> bool:
    scored = {each for each in _standings(play) if each.score != LAST}
    return len({each.score for each in scored}) < len(scored)


def _notes(plays: list[Play], odd: list[Play], by_scores: bool) -> Iterator[str]:
    if by_scores:
        decided = _("Plays whose scores overrule the winner or the ranks: %(count)s.")
    else:
        decided = _("Plays whose winner or ranks overrule the scores: %(count)s.")
    ties = _("Plays whose winner or ranks break a tie in scores: %(count)s.")
    gaps = _("Plays where those without a score share the last place: %(count)s.")
    for message, found in (
        (decided, odd),
        (ties, list(filter(_breaks_a_tie, plays))),
        (gaps, list(filter(_lacks_a_score, plays))),
    ):
        if found:
            first = _("The first is %(game)s on %(date)s, in row %(row)s.") % _where(found[0])
            yield f"{message % {'count': thousands(len(found))}} {first}"
    ids = defaultdict(set)
    for player in {player.id: player for play in plays for player in play.players}.values():
        ids[names.key(player.called)].add(player.id)
        if len(ids[names.key(player.called)]) == 2:
            message = _("Two players are called %(name)s. They count as one until one is renamed.")
            yield message % {"name": quoted(player.called)}


def chosen(plays: Sequence[Play], options: Options) -> Chosen:
    plays = _of_games(plays, options.games)
    left_out = Counter(filter(None, map(_why_left_out, plays)))
    kept = [play for play in plays if not _why_left_out(play)]
    if not kept:
        message = _("None of these plays can be a table: %(kinds)s.")
        raise Refused(message % {"kinds": _counted(left_out)})
    notes = [_("Plays from BG Stats: %(games)s.") % {"games": _counted(games(kept))}]
    if left_out:
        notes.append(_("Plays left out: %(kinds)s.") % {"kinds": _counted(left_out)})
    odd = [play for play in kept if _contradicts(_standings(play))]
    answer = options.answers.get(QUESTION)
    if answer not in ("marks", "scores"):
        _ask_if_usual(kept, odd)
    by_scores = {play.number for play in odd if answer == "scores" and all(_scores(play))}
    tables = [list(_seats(play, play.number in by_scores)) for play in kept]
    return Chosen(tables, [*notes, *_notes(kept, odd, bool(by_scores))])
