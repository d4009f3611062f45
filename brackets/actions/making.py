"""Making a bracket, from names or from a file."""

from collections.abc import Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from brackets import events
from brackets.actions import counting, under_way
from brackets.actions.following import follow_up
from brackets.actions.storing import insert_reports, save_fixtures
from brackets.engine import play
from brackets.engine.opening import Opening
from brackets.engine.play import Draw
from brackets.engine.stages import StagedDraw, opened
from brackets.engine.structure import Format, build
from brackets.models import Bracket, Entrant
from league import names, standings
from league.actions import seasons
from league.errors import Refused
from league.models import Player, Season, log, writing
from league.models.bulk import insert_rows
from league.models.table import night_of, this_night, timed

ENTRANT_COLUMNS = ("bracket_id", "player_id", "guest_name", "seed", "position", "withdrawn")


def identify(spelled: Sequence[str]) -> list[tuple[str, Player | None]]:
    """Each name, with the league player that it is, if any. A repeated one is refused."""
    known, seen, found = Player.by_key(), set(), []
    for name in map(names.checked, spelled):
        player = known.get(names.key(name))
        key = player.key if player else names.key(name)
        if key in seen:
            raise Refused(_("“%(name)s” is in the list twice.") % {"name": name})
        seen.add(key)
        found.append((player.name if player else name, player))
    return found


def preview(spelled: Sequence[str], format: Format, opening: Opening | None = None) -> Draw:
    if len(spelled) == 1 and "," in spelled[0]:
        raise Refused(_("A bracket needs at least 2 entrants. Put each name on a line of its own."))
    build(len(spelled), format)  # Refuses too many before any is looked up.
    people = enumerate(identify(spelled), 1)
    lineup = [play.Entrant(seed, name, seed) for seed, (name, _player) in people]
    return opened(lineup, format, opening) if opening else Draw(lineup, format, {})


def top_of(season: Season, size: int, chosen: Sequence[int] = ()) -> list[str]:
    return [line.name for line in seasons.qualifiers(season, size, chosen)]


def _require_valid(bracket: Bracket) -> None:
    if names.is_blank(bracket.name):
        raise Refused(_("Give the bracket a name."))
    if Bracket.objects.filter(slug=bracket.slug).exists():
        raise Refused(_("There is already a bracket “%(slug)s”.") % {"slug": bracket.slug})
    try:
        bracket.full_clean(exclude=["season", "qualifiers"])
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from error


def _qualifiers(season: Season, players: list[Player | None]) -> list[int]:
    """Who qualified, and not who came: a stand-in is no change to the standings."""
    entered = {player.pk for player in players if player}
    cut = standings.playoff_cut(season, len(entered) or len(players))
    level = sorted(cut.level, key=lambda line: line.player_id not in entered)
    return [line.player_id for line in cut.through + level[: cut.places_left]]


def _store(bracket: Bracket, draw: Draw) -> None:
    """Saves a new bracket. The draw's entrants get their own ids here."""
    _require_valid(bracket)
    bracket.began_at = bracket.began_at or timed(timezone.now())
    counting.require_new_can_count(bracket, draw)
    people = identify([entrant.name for entrant in draw.lineup])
    if bracket.season:
        bracket.qualifiers = _qualifiers(bracket.season, [player for _name, player in people])
    bracket.save()
    if night_of(bracket.began_at) == this_night() and not draw.is_over:
        under_way.mark(bracket)

    rows = []
    for position, (entrant, (name, player)) in enumerate(zip(draw.lineup, people, strict=True), 1):
        player_id = player.pk if player else None
        guest_name = "" if player else name
        rows.append((bracket.pk, player_id, guest_name, entrant.seed, position, entrant.withdrawn))
    insert_rows(Entrant, ENTRANT_COLUMNS, rows)

    stored = bracket.entrants.order_by("position").values_list("id", flat=True)
    ids: dict[int | None, int] = dict(
        zip([entrant.id for entrant in draw.lineup], stored, strict=True)
    )
    reports = {
        number: old._replace(
            first=ids[old.first], second=ids[old.second], winner=ids.get(old.winner)
        )
        for number, old in draw.reports.items()
    }
    insert_reports(bracket, reports)
    if isinstance(draw, StagedDraw):
        fixtures = [f._replace(first=ids[f.first], second=ids.get(f.second)) for f in draw.fixtures]
        save_fixtures(bracket, [], fixtures)


def create(bracket: Bracket, spelled: Sequence[str], *, by: str) -> None:
    """`spelled` is the entrants' names, best seed first."""
    with writing():
        _store(bracket, preview(spelled, bracket.format, bracket.opening))
        log(by, events.BRACKET_MADE(), bracket, after=bracket.state())
        follow_up(bracket)


def adopt(
    name: str,
    draw: Draw,
    slug: str,
    *,
    by: str,
    counts_in: Season | None = None,
    began_at: datetime | None = None,
) -> Bracket:
    """Stores a bracket that was read from a Challonge file."""
    name = slug if names.is_blank(name) else names.tidy(name)
    bracket = Bracket(name=name[:100], slug=slug, **draw.format._asdict())
    bracket.counts_in, bracket.began_at = counts_in, began_at
    if draw.opening:
        bracket.opens_with = draw.opening.kind
        bracket.match_points = ",".join(map(str, draw.opening.match_points))
        bracket.tiebreaks = ",".join(draw.opening.chosen_tiebreaks)
    with writing():
        counting.require_not_counted(bracket)
        _store(bracket, draw)
        log(by, events.BRACKET_IMPORTED(), bracket, after=bracket.state())
        follow_up(bracket)
    return bracket


def qualifying_notice(bracket: Bracket) -> str:
    """Says so if the season, as it now stands, would send other players."""
    if not (bracket.season and bracket.qualifiers):
        return ""
    players = Player.objects.filter(pk__in=bracket.qualifiers)
    sent = {player.merged_into_id or player.pk: player.name for player in players}
    return seasons.qualifying_notice(bracket.season, sent)
