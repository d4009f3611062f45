"""Making a bracket, from names or from a file."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from brackets import events, sides
from brackets.actions import counting, derived
from brackets.actions.derived import update_derived
from brackets.actions.storing import insert_reports, save_fixtures, save_seeds
from brackets.engine import play
from brackets.engine.opening import Opening
from brackets.engine.play import Tournament
from brackets.engine.stages import StagedTournament, new_staged_tournament
from brackets.engine.structure import Format, build
from brackets.models import Bracket, Entrant
from league import privacy
from league.actions import seasons
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.ledger import pairs, standings
from league.models import Player, Season, log, writing
from league.models.bulk import insert_rows
from league.models.moments import night_of, this_night, timed
from league.rules import names
from league.rules.qualifying import Cut

if TYPE_CHECKING:  # It brings pydantic, which most commands can start without.
    from brackets.challonge.reading import Imported

STORED_COLUMNS = ("bracket_id", "player_id", "guest_name", "seed", "position", "withdrawn")


class Named(NamedTuple):
    """A name in a list, with the league player that it is, if any."""

    name: str
    player: Player | None

    def columns(self) -> tuple[int | None, str]:
        """An entrant's player and guest name."""
        return (self.player.pk, "") if self.player else (None, self.name)


def name_of(side: Sequence[Named]) -> str:
    return names.together(member.name for member in side)


def identify(spelled: Sequence[str], side_size: int) -> list[list[Named]]:
    """The members of each line. Someone who is repeated is refused."""
    known, seen = Player.by_key(), set()

    def named(name: str) -> Named:
        player = known.get(names.key(name))
        key = player.key if player else names.key(name)
        if key in seen:
            raise Refused(_("“%(name)s” is in the list twice.") % {"name": name})
        seen.add(key)
        return Named(player.name if player else name, player)

    return [list(map(named, sides.names_in(line, side_size, known))) for line in spelled]


def insert_partners(bracket: Bracket, entered: Iterable[tuple[int, list[Named]]]) -> None:
    """`entered` is each entrant's id, with all of its members."""
    rows = [
        (bracket.pk, *partner.columns(), 0, 0, False, entrant)
        for entrant, side in entered
        for partner in side[1:]
    ]
    insert_rows(Entrant, [*STORED_COLUMNS, "plays_with_id"], rows)


def lineup_of(spelled: Sequence[str], side_size: int = 1) -> list[play.Entrant]:
    """For a bracket that is not stored yet, so an entrant's id is their seed."""
    if len(spelled) == 1 and "," in spelled[0]:
        raise Refused(_("A bracket needs at least 2 entrants. Put each name on a line of its own."))
    build(len(spelled), Format())  # Refuses too many before any is looked up.
    entered = enumerate(identify(spelled, side_size), 1)
    return [play.Entrant(seed, name_of(side), seed) for seed, side in entered]


def preview(
    lineup: list[play.Entrant], format: Format, opening: Opening | None = None
) -> Tournament:
    return (
        new_staged_tournament(lineup, format, opening)
        if opening
        else Tournament(lineup, format, {})
    )


def cut_of(season: Season, size: int) -> Cut:
    """Of its players or, if it is played in sides, of those."""
    if season.side_size > 1:
        return pairs.playoff_cut(season, size)
    return standings.playoff_cut(season, size)


def top_of(season: Season, size: int, chosen: Sequence[int] = ()) -> list[str]:
    if season.side_size > 1 and not (cut := cut_of(season, size)).level and len(cut.through) < size:
        message = _("%(season)s has too few sides for a top %(size)s. It has %(count)s.")
        raise Refused(message % {"season": season, "size": size, "count": len(cut.through)})
    return [line.name for line in seasons.qualifiers(season, size, chosen, cut_of)]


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


def _store(
    bracket: Bracket, tournament: Tournament, public: bool | None, seeded_by: Season | None = None
) -> None:
    """Saves a new bracket. The tournament's entrants get their own ids here.

    Unless `public` says, what is made from or for a private season starts private.
    """
    _require_valid(bracket)
    if public is None:
        its_seasons = filter(None, (seeded_by, bracket.season, bracket.counts_in))
        public = bracket.is_public and privacy.starts_public(*map(as_stored, its_seasons))
    bracket.is_public = public
    bracket.began_at = bracket.began_at or timed(timezone.now())
    counting.require_new_can_count(bracket, tournament)
    entered = identify([entrant.name for entrant in tournament.lineup], bracket.side_size)
    if bracket.season and bracket.side_size == 1:
        bracket.qualifiers = _qualifiers(bracket.season, [alone.player for [alone] in entered])
    bracket.save()
    if night_of(bracket.began_at) == this_night() and not tournament.is_over:
        derived.mark_live(bracket)

    placed = enumerate(zip(tournament.lineup, entered, strict=True), 1)
    rows = [
        (bracket.pk, *side[0].columns(), entrant.seed, position, entrant.withdrawn)
        for position, (entrant, side) in placed
    ]
    insert_rows(Entrant, STORED_COLUMNS, rows)

    stored = bracket.entrants.order_by("position").values_list("id", flat=True)
    ids: dict[int | None, int] = dict(
        zip([entrant.id for entrant in tournament.lineup], stored, strict=True)
    )
    insert_partners(bracket, zip(ids.values(), entered, strict=True))
    reports = {
        number: old._replace(
            first=ids[old.first], second=ids[old.second], winner=ids.get(old.winner)
        )
        for number, old in tournament.reports.items()
    }
    insert_reports(bracket, reports, dict.fromkeys(reports))
    if isinstance(tournament, StagedTournament):
        fixtures = [
            f._replace(first=ids[f.first], second=ids.get(f.second)) for f in tournament.fixtures
        ]
        save_fixtures(bracket, [], fixtures)
        save_seeds(bracket, [], [ids[entrant] for entrant in tournament.went_on])


def create(
    bracket: Bracket,
    spelled: Sequence[str],
    *,
    by: str,
    public: bool | None = None,
    seeded_by: Season | None = None,
) -> None:
    """`spelled` is the entrants' names, best seed first. `seeded_by` is where they came from."""
    with writing():
        its_seasons = [seeded_by, bracket.season, bracket.counts_in]
        bracket.side_size = sides.size_for(bracket.side_size, its_seasons)
        lineup = lineup_of(spelled, bracket.side_size)
        tournament = preview(lineup, bracket.format, bracket.opening)
        _store(bracket, tournament, public, seeded_by)
        log(by, events.BRACKET_MADE(), bracket, after=bracket.state())
        update_derived(bracket)


def import_bracket(
    imported: "Imported",
    slug: str,
    *,
    by: str,
    public: bool | None = None,
    counts_in: Season | None = None,
    began_at: datetime | None = None,
) -> Bracket:
    """Stores a bracket that was read from a Challonge file."""
    tournament = imported.tournament
    bracket = Bracket(
        name=imported.name[:100] or slug,
        slug=slug,
        is_public=not imported.is_private,
        counts_in=counts_in,
        side_size=sides.size_for(1, [counts_in]),
        began_at=began_at or imported.began_at,
        **tournament.format._asdict(),
    )
    if opening := tournament.opening:
        bracket.opens_with, bracket.pools = opening.kind, opening.pools
        bracket.swiss_rounds, bracket.advance = opening.rounds, opening.advance
        bracket.match_points = ",".join(map(str, opening.match_points))
        bracket.tiebreaks = ",".join(opening.chosen_tiebreaks)
        bracket.ranked_by = opening.ranked_by or ""
    with writing():
        counting.require_not_counted(bracket)
        _store(bracket, tournament, public)
        log(by, events.BRACKET_IMPORTED(), bracket, after=bracket.state())
        update_derived(bracket)
    return bracket


def qualifying_notice(bracket: Bracket) -> str:
    """Says so if the season, as it now stands, would send other players."""
    if not (bracket.season and bracket.qualifiers):
        return ""
    players = Player.objects.filter(pk__in=bracket.qualifiers)
    sent = {player.merged_into_id or player.pk: player.name for player in players}
    return seasons.qualifying_notice(bracket.season, sent)
