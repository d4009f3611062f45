"""A bracket that counts in a season: while it is over, its final ranks are one result there.

That result follows from the bracket, as points follow from results, so it logs no event.
"""

from collections.abc import Collection
from decimal import Decimal

from django.utils.translation import gettext as _

from brackets.engine.play import Tournament
from brackets.models import Bracket, Entrant
from brackets.shortcuts import headcount, report_count
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.models import Player, Result, Season, Table, when
from league.models.bulk import insert_rows, update_rows
from league.models.moments import is_ahead
from league.rules import names, own_points, scoring, systems

MOST_LOSSES = 2  # Of one entrant, in any elimination.


def _formula_problem(season: Season, size: int) -> str:
    if season.system != systems.Own.name:
        return ""
    if season.needs_scores:
        return _("Its formula needs each player's score, and a bracket gives only places.")
    places = list(range(1, size + 1))
    try:
        own_points.Payer(season.rules).sums(places, [scoring.NO_DETAILS] * size, Decimal(1))
    except own_points.Unpayable as cause:
        message = _("Its formula cannot be worked out for place %(place)s. %(cause)s")
        return message % {"place": cause.seat + 1, "cause": cause}
    return ""


def _problem(season: Season, size: int) -> str:
    if not season.rules.allows(size):
        message = _(
            "A result there has %(fewest)s to %(most)s players, and the bracket has %(size)s. "
            "An organizer can change the seats in the season's settings."
        )
        return message % {"fewest": season.min_seats, "most": season.max_seats, "size": size}
    return _formula_problem(season, size)


def require_can_count(season: Season, size: int) -> None:
    """Checked when entrants are chosen, so that the last result is not the one refused."""
    season.require_open()
    if problem := _problem(season, size):
        message = _("This bracket cannot count in %(season)s. %(problem)s")
        raise Refused(message % {"season": season, "problem": problem})


def require_new_can_count(bracket: Bracket, tournament: Tournament) -> None:
    if not (bracket.counts_in and bracket.began_at):
        return
    if bracket.season == bracket.counts_in:
        raise Refused(_("A season's playoff gives no points in that season."))
    if is_ahead(bracket.began_at):
        message = _("The bracket would be dated %(when)s, which is in the future.")
        raise Refused(message % {"when": when(bracket.began_at)})
    size = len(final_places(tournament)) if tournament.is_over else len(tournament.lineup)
    require_can_count(as_stored(bracket.counts_in), size)


def require_not_counted(bracket: Bracket) -> None:
    """The same week's file, imported again, would pay everyone twice."""
    if not bracket.counts_in:
        return
    if bracket.counts_in.weeklies.filter(name=bracket.name, began_at=bracket.began_at).exists():
        message = _("%(bracket)s already counts in %(season)s, with the same date.")
        raise Refused(message % {"bracket": bracket, "season": bracket.counts_in})


def counting_notice(bracket: Bracket) -> str:
    """Says so if no-shows, or a later change to the season, keep the bracket from counting."""
    if not (season := bracket.counts_in):
        return ""
    if table := bracket.table:
        problem = "" if table.counts else _problem(season, table.results.count())
    elif not bracket.is_yet_to_count:
        problem = _("Everyone withdrew before playing.")
    elif season.is_closed:
        problem = _("The season is closed. Reopen it before the last match is reported.")
    else:
        problem = _problem(season, bracket.entrants.count())
    if not problem:
        return ""
    message = _("As things stand, this bracket gives no points in %(season)s. %(problem)s")
    return message % {"season": season, "problem": problem}


def final_places(tournament: Tournament) -> dict[int, int]:
    """By entrant id. Whoever withdrew before playing is left out, and the rest close up."""
    played = [pairing for pairing in tournament.matches if pairing.report and not pairing.forfeit]
    came = {player for pairing in played for player in pairing.players}
    ranks = {e.id: rank for e, rank in tournament.ranks.items() if e in came or not e.withdrawn}
    return dict(zip(ranks, scoring.finishes(list(ranks.values())), strict=True))


def points_taken_back(bracket: Bracket, after: Tournament) -> str:
    """Says so if this change would take the bracket's result out of its season."""
    if not bracket.counts_in_id or (after.is_over and final_places(after)):
        return ""
    table = as_stored(bracket).table
    if not (table and table.counts):
        return ""
    table.season.require_open()  # So that nobody confirms what would then be refused.
    message = _("%(bracket)s would leave the leaderboard of %(season)s, until it is over again.")
    return message % {"bracket": bracket, "season": table.season}


def may_be_over(bracket: Bracket) -> bool:
    """By counting rows, so that an early report need not play the whole bracket."""
    reported, (entrants, withdrawn) = report_count(bracket), headcount(bracket)
    if bracket.opens_with:
        return bool(withdrawn) or reported >= bracket.fixtures.exclude(second=None).count()
    losses_needed = (entrants - 1) * (1 if bracket.single else 2)
    return reported + MOST_LOSSES * withdrawn >= losses_needed


def _players_of(bracket: Bracket, ranked: Collection[int]) -> dict[int, int]:
    """Player ids by entrant id. The guests among them become players."""
    entrants = list(bracket.entrants.all())
    players = {entrant.pk: entrant.player_id for entrant in entrants if entrant.player_id}
    guests = [entrant for entrant in entrants if entrant.pk in ranked and not entrant.player_id]
    known = Player.by_key() if guests else {}
    taken = set(players.values())
    for guest in guests:
        player = known.get(names.key(guest.guest_name))
        if not player:
            player = known[names.key(guest.guest_name)] = Player.objects.create(
                name=guest.guest_name
            )
        elif player.pk in taken:  # A rename or a merge has given two entrants one name.
            player = Player.objects.create(name=Player.free_name(guest.guest_name))
            known[player.key] = player
        taken.add(player.pk)
        players[guest.pk] = player.pk
    if guests:
        rows = [(players[guest.pk], "", guest.pk) for guest in guests]
        update_rows(Entrant, ["player_id", "guest_name"], rows)
    return players


def _store(table: Table, places: dict[int, int]) -> None:
    """`places` is by player id."""
    seats = {seat.player_id: seat for seat in table.results.all()} if table.pk else {}
    if places == {player: seat.place for player, seat in seats.items()}:
        return
    table.save()  # Touches the ledger, and is refused in a closed season.
    for player in seats.keys() - places.keys():
        seats[player].delete()
    kept = [(place, seats[player].pk) for player, place in places.items() if player in seats]
    update_rows(Result, ["place"], kept)
    new = [(table.pk, player, place) for player, place in places.items() if player not in seats]
    insert_rows(Result, ["table_id", "player_id", "place"], new)


def recount(bracket: Bracket) -> None:
    """Makes, corrects or takes away the bracket's result. Call under the write lock."""
    if not bracket.counts_in_id:
        return
    stored = as_stored(bracket)
    if not (stored.counts_in_id and (stored.table_id or may_be_over(stored))):
        return
    tournament, table = stored.tournament(), stored.table
    if places := final_places(tournament) if tournament.is_over else {}:
        assert stored.counts_in
        assert stored.began_at  # Set as it was made.
        table = table or Table.starting(stored.counts_in, stored.began_at, from_bracket=True)
        players = _players_of(stored, places)
        _store(table, {players[entrant]: place for entrant, place in places.items()})
        if not stored.table_id:
            Bracket.objects.filter(pk=bracket.pk).update(table=table)
        bracket.table = table
    elif table:
        table.delete()
        bracket.table = None
