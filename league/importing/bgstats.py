"""An export of the app BG Stats. It says what each of its fields is, so nothing is proposed."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Annotated, Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from league.errors import Refused
from league.files import kinds, limits
from league.files.cells import parsed
from league.files.text import quoted
from league.formats import thousands
from league.importing import sides, tables
from league.importing.grid import Row
from league.importing.options import Options, Question, answers
from league.importing.page import Draft, Problem, Seat
from league.importing.tables import FileTable, Sheet
from league.rules import formula, names, scoring

# A play's `scoringSetting`. The app does not document it, so these are from real exports.
HIGHEST, LOWEST, NO_POINTS, COOPERATIVE = 1, 2, 3, (4, 6)
LAST = Decimal("Infinity")
_SUM = re.compile(r"[\d.,+\-−*×/÷() ]{1,300}")


class _Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Named(_Record):
    """A player, a game or a location."""

    id: int
    name: Annotated[str, BeforeValidator(lambda name: names.tidy(str(name or "")))] = ""
    is_anonymous: bool | None = None
    highest_wins: bool | None = None
    no_points: bool | None = None
    cooperative: bool | None = None


class _Entry(_Record):
    player_ref_id: int
    score: str | None = None
    rank: int | None = None  # 0 is unset.
    winner: bool | None = None
    team: str | None = None


class _Play(_Record):
    game_ref_id: int
    location_ref_id: int | None = None
    play_date: str | None = None
    scoring_setting: int | None = None
    uses_teams: bool | None = None
    ignored: bool | None = None
    incomplete: bool | None = None
    player_scores: list[_Entry] | None = None


class _Export(_Record):
    players: list[_Named]
    games: list[_Named]
    locations: list[_Named] | None = None
    plays: list[_Play]


class Standing(NamedTuple):
    """What the export says of one player. Each sorts the winner first."""

    has_lost: bool
    rank: Decimal
    score: Decimal


class Play(NamedTuple):
    number: int
    date: str
    game: str
    venue: str
    players: list[_Named]
    scores: list[str]
    standings: list[Standing]
    why_left_out: str
    teams: list[str]  # Empty for someone who played alone.
    differing: list[str]  # Two partners whose own scores differ.


@lru_cache(maxsize=10_000)
def _value(text: str) -> Decimal | None:
    """A score, which the app keeps as it was typed: 44, 4,5 or 40+4."""
    if not _SUM.fullmatch(text):
        return parsed(text).number
    typed = re.sub(r"(?<![\d.])0+(?=\d)", "", text.replace(",", "."))
    if re.fullmatch(r"-?\d+(\.\d+)?", typed):
        return Decimal(typed)
    try:
        return formula.read(typed.rstrip("+- ")).value({})
    except Refused:
        return None


def _contradicts(standings: list[Standing]) -> bool:
    """Whether somebody is ahead of another by one of the three, and behind by another."""
    for one, other in combinations(zip(*standings, strict=True), 2):
        pairs = sorted(pair for pair in zip(one, other, strict=True) if LAST not in pair)
        if any(ahead[1] > behind[1] for ahead, behind in pairwise(pairs)):
            return True
    return False


def _standings(play: _Play, game: _Named, scores: list[str]) -> list[Standing]:
    def with_sign(sign: int) -> list[Standing]:
        return [
            Standing(
                not entry.winner,
                Decimal(entry.rank) if entry.rank and entry.rank > 0 else LAST,
                LAST if (value := _value(score)) is None else sign * value,
            )
            for entry, score in zip(play.player_scores or [], scores, strict=True)
        ]

    is_known = play.scoring_setting in (HIGHEST, LOWEST)
    sign = 1 if (play.scoring_setting == LOWEST if is_known else game.highest_wins is False) else -1
    standings = with_sign(sign)
    # Under a setting that we do not know, the marked winner shows which way the scores run.
    if play.scoring_setting and not is_known and _contradicts(standings):
        return standings if _contradicts(with_sign(-sign)) else with_sign(-sign)
    return standings


def _teams(play: _Play) -> list[str]:
    return [(play.uses_teams and entry.team) or "" for entry in play.player_scores or []]


def _shared_in_teams(play: Play) -> None:
    """A team's win, rank or score may stand with only one of its members. All get the best."""
    for team in set(play.teams) - {""}:
        members = [seat for seat, own in enumerate(play.teams) if own == team]
        own = [play.standings[seat] for seat in members]
        scored = [seat for seat in members if play.scores[seat]] or members
        best, *others = sorted(scored, key=lambda seat: play.standings[seat].score)
        if others and play.standings[others[-1]].score != play.standings[best].score:
            play.differing[:] = play.players[best].name, play.players[others[-1]].name
        shared, score = Standing._make(map(min, zip(*own, strict=True))), play.scores[best]
        for seat in members:
            play.standings[seat], play.scores[seat] = shared, score


def _why_left_out(play: _Play, game: _Named, players: list[_Named], own: list[Standing]) -> str:
    """The winners that are marked bear a setting out, or speak against it."""
    share_their_fate = len({standing.has_lost for standing in own}) == 1
    if play.scoring_setting in (HIGHEST, LOWEST, NO_POINTS):
        is_cooperative = game.cooperative and len(set(own)) == 1
    else:
        is_cooperative = game.cooperative or (
            play.scoring_setting in COOPERATIVE and share_their_fate
        )
    if play.ignored or play.incomplete:
        return pgettext("plays", "ignored or unfinished")
    if is_cooperative:
        return pgettext("plays", "co-operative")
    if play.uses_teams and len(set(_teams(play))) < 2:
        return pgettext("plays", "in teams")
    if len(players) < scoring.FEWEST_SEATS:
        return pgettext("plays", "solo")
    # Without that seat, the others' places and the table's size would be wrong.
    if any(player.is_anonymous for player in players):
        return pgettext("plays", "with an anonymous player")
    return pgettext("plays", "without a result") if set(own) == {(True, LAST, LAST)} else ""


def _checked(content: bytes) -> _Export:
    limits.check(size=len(content))
    try:
        return _Export.model_validate(kinds.parsed_json(content))
    except ValidationError as error:
        where = error.errors()[0]["loc"]
        if len(where) < 2:
            message = _("This is not a whole export of BG Stats, with players, games and plays.")
            raise Refused(message) from error
        message = _("Entry %(number)s of the export's “%(list)s” has no usable “%(field)s”.")
        found = {"list": where[0], "number": int(where[1]) + 1, "field": where[-1]}
        raise Refused(message % found) from error


def plays_in(content: bytes) -> list[Play]:
    export, plays = _checked(content), []
    players = {player.id: player for player in export.players}
    games = {game.id: game for game in export.games}
    venues: dict[int | None, Any] = {place.id: place.name for place in export.locations or ()}
    for number, play in enumerate(export.plays, 1):
        entries = play.player_scores or []
        try:
            game, seated = games[play.game_ref_id], [players[e.player_ref_id] for e in entries]
        except KeyError as error:
            message = _("Play %(number)s has a game or a player that the export does not list.")
            raise Refused(message % {"number": number}) from error
        setting = play.scoring_setting
        has_points = setting in (HIGHEST, LOWEST) or not (game.no_points or setting == NO_POINTS)
        scores = [(entry.score or "").strip() if has_points else "" for entry in entries]
        standings = _standings(play, game, scores)
        where = (play.play_date or "").strip(), game.name, venues.get(play.location_ref_id, "")
        why = _why_left_out(play, game, seated, standings)
        plays.append(Play(number, *where, seated, scores, standings, why, _teams(play), []))
        _shared_in_teams(plays[-1])
    if not plays:
        raise Refused(_("This export of BG Stats holds no plays."))
    return plays


def games(plays: Sequence[Play]) -> dict[str, int]:
    """The games to choose from, each with its number of tables, the most played first."""
    return dict(Counter(play.game for play in plays if not play.why_left_out).most_common())


def _counted(counts: dict[str, int]) -> str:
    return names.listed(f"{name} ({thousands(count)})" for name, count in counts.items())


def _where(play: Play, **more: str) -> dict[str, Any]:
    date = names.shown(play.date[:10])
    return {"game": quoted(play.game), "date": date, "number": play.number, **more}


def _draft(play: Play, by_scores: bool) -> Draft:
    """A play's number serves as its row. It changes from one export to the next, so is no label."""
    is_ranked = not by_scores and all(own.rank != LAST for own in play.standings)
    orders = [own.score if by_scores else own[:2] if is_ranked else own for own in play.standings]
    draft, row = Draft([], parsed(play.date or "?")), Row(play.number, [])
    for player, place, typed, team in zip(
        play.players, scoring.finishes(orders), play.scores, play.teams, strict=True
    ):
        if typed and _value(typed) is None and not is_ranked:
            message = _("%(cell)s is not a score, in %(game)s on %(date)s.")
            draft.problems.append(Problem(row.number, message % _where(play, cell=quoted(typed))))
        score = typed if _value(typed) is None else f"{_value(typed):f}"
        cells = parsed(player.name), parsed(str(place)), parsed(score)
        draft.seats.append(Seat(row, *cells, side=team))
    return draft


def table_of(play: Play, draft: Draft) -> FileTable:
    table = tables.table_of(draft, "point", Options())
    table.game = tables.fitting(table, play.game, tables.LONGEST_NAME)
    table.venue = tables.fitting(table, play.venue, tables.LONGEST_NAME)
    table.distinction = tables.name_key(play.game[: tables.LONGEST_NAME])
    return table


def _lacks_a_score(play: Play) -> bool:
    losers = [each for each in play.standings if each.has_lost and each.rank == LAST]
    return len({each.score == LAST for each in losers}) == 2


def _notes(plays: list[Play], odd: list[Play], by_scores: bool) -> Iterator[str]:
    if by_scores:
        decided = _("Plays whose scores overrule the winner or the ranks: %(count)s.")
    else:
        decided = _("Plays whose winner or ranks overrule the scores: %(count)s.")
    gaps = _("Plays where those without a score share the last place: %(count)s.")
    for message, found in ((decided, odd), (gaps, list(filter(_lacks_a_score, plays)))):
        if found:
            first = _("The first is play %(number)s, %(game)s on %(date)s.") % _where(found[0])
            yield f"{message % {'count': thousands(len(found))}} {first}"
    people = {player.id: player.name for play in plays for player in play.players}
    keys = Counter(map(names.key, people.values()))
    for name in {name for name in people.values() if keys[names.key(name)] > 1}:
        message = _("Two players are called %(name)s. They count as one until one is renamed.")
        yield message % {"name": quoted(name)}


def drafts_of(everything: list[Play], options: Options) -> tuple[Sheet, list[Play], list[Draft]]:
    wanted = {names.key(name): name for name in options.games}
    if unknown := wanted.keys() - {tables.name_key(play.game) for play in everything}:
        message = _("The export has no plays of %(game)s. Its games are %(games)s.")
        found = {"game": quoted(wanted[min(unknown)]), "games": _counted(games(everything))}
        raise Refused(message % found, "--game NAME")
    chosen = [play for play in everything if not wanted or tables.name_key(play.game) in wanted]
    leaves_sides_out = options.leaves_sides_out() and any(any(play.teams) for play in chosen)
    if leaves_sides_out:
        why = pgettext("plays", "in teams")
        chosen = [p._replace(why_left_out=p.why_left_out or why * any(p.teams)) for p in chosen]
    left_out = Counter(play.why_left_out for play in chosen if play.why_left_out)
    if not (plays := [play for play in chosen if not play.why_left_out]):
        raise Refused(
            _("None of these plays can be a table: %(kinds)s.") % {"kinds": _counted(left_out)}
        )

    for play in (play for play in plays if play.differing):
        if options.answers.get("partners") != "best":
            best, alone = _("The better result, for the whole side"), _("Leave out plays in teams")
            message = sides.differing(play.number, *play.differing)
            raise Question(message, answers("partners", best=best, alone=alone))

    # One odd play is a win by another route. Most of a game's are a wrong setting in the app.
    odd, said = (
        [play for play in plays if _contradicts(play.standings)],
        options.answers.get("plays"),
    )
    played, at_odds = games(plays), games(odd)
    if said is None and (usual := [p for p in odd if 2 * at_odds[p.game] > played[p.game]]):
        message = _(
            "In most plays of %(game)s, the winner, the ranks and the scores disagree, "
            "as in play %(number)s on %(date)s. Where they do, which decides?"
        )
        choices = answers("plays", marks=_("The winner and the ranks"), scores=_("The scores"))
        raise Question(message % _where(usual[0]), choices)
    by_scores = {play.number for play in odd if said == "scores" and all(play.scores)}

    facts = ascii([(play.date, play.game, play.scores) for play in plays])
    sheet = Sheet(hashlib.sha256(facts.encode()).hexdigest(), leaves_sides_out=leaves_sides_out)
    sheet.understood = _("plays of BG Stats, by each one's winner, ranks and scores")
    sheet.notes.append(_("Plays from BG Stats: %(games)s.") % {"games": _counted(played)})
    if left_out:
        sheet.notes.append(_("Plays left out: %(kinds)s.") % {"kinds": _counted(left_out)})
    sheet.notes += _notes(plays, odd, bool(by_scores))
    return sheet, plays, [_draft(play, play.number in by_scores) for play in plays]
