"""A table's checks, which the result form, phones, the admin and the API share.

What cannot be is refused. What is probably a slip is saved only once it is confirmed.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date, timedelta
from decimal import Decimal
from math import inf
from typing import Any, NoReturn

from django.db.models import QuerySet
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from league import guards
from league.errors import Refused, Unconfirmed
from league.history import events
from league.models import Change, Field, Player, Result, Season, Table, night_of
from league.models.bulk import MOST_BY_ID
from league.models.prepared import prepared
from league.models.table import IS_OPEN
from league.rules import names, scores, scoring
from league.rules.scoring import DNF, FEWEST_SEATS, Details

MOST_FINALISTS = 12

# By id, for a caller that has their names already.
People = Mapping[int, object] | None


class SameGame(Unconfirmed):
    """A new result whose players are those of `table`, so that one game may count twice."""

    def __init__(self, table: Table) -> None:
        if table.status == Table.Status.OPEN:
            message = _("%(table)s is still waiting for the result of %(players)s.")
        else:
            message = _("%(table)s has just been saved: %(players)s.")
        said = message % {
            "table": table,
            "players": names.listed(map(table.side_words, table.sides)),
        }
        super().__init__(" ".join([said, _("Is this that game?")]), "same_game")
        self.table = table


def _saved_since(event_id: int | None) -> list[str]:
    if event_id is None:
        return []
    kinds = [event.kind for event in (events.TABLE_ENTERED, events.TABLE_REPORTED)]
    saved = Change.objects.filter(pk__gt=event_id, kind__in=kinds)
    return [subject.split()[1] for subject in saved.values_list("subject", flat=True)[:MOST_BY_ID]]


def has_most_of(players: Collection[int], entries: Any) -> bool:
    """`entries` are a game's rows, each with a `player`."""
    return 2 * len(set(entries.values_list("player", flat=True)) & set(players)) > len(players)


@prepared
def _open_seats(season_id: int, first: date, last: date) -> QuerySet:
    tables = Table.objects.filter(IS_OPEN, season=season_id, night__gte=first, night__lte=last)
    return Result.objects.filter(table__in=tables).values_list("table", "player")


@prepared
def _running_fields(season_id: int, first: date, last: date) -> QuerySet:
    return Field.running().filter(season=season_id, night__gte=first, night__lte=last)


def same_game(
    table: Table, players: Collection[int], since: int | None = None
) -> list[Unconfirmed]:
    """For a new table, most of whose players are in a game that is or will be counted anyway.

    `since` is the history's last event when the form was opened. A table that was saved after
    that may be this one, from another phone or from a sending whose answer was lost.
    """
    season, night = table.season, night_of(table.played_at)
    # A game that ends after 05:00 began the night before.
    nights = night - timedelta(days=1), night
    seats = _open_seats(season.pk, *nights)
    if saved := _saved_since(since):
        new = season.tables.filter(status=Table.Status.FINISHED, from_bracket=False, pk__in=saved)
        seats += Result.objects.filter(table__in=new).values_list("table", "player")
    shared_with = Counter(pk for pk, player in seats if player in players and pk != table.pk)
    for other, shared in shared_with.most_common(1):
        if 2 * shared > len(players):
            return [SameGame(Table.objects.get(pk=other))]
    fields = _running_fields(season.pk, *nights)
    games = [field for field in fields if has_most_of(players, field.entries)]
    games += guards.ask(guards.result_entering, season, players=players, nights=nights)
    message = _("These players are in %(game)s, which gives its own result when it is over.")
    return [Unconfirmed(message % {"game": game}, "same_game") for game in games]


def _in_full(number: Decimal) -> str:
    return number_format(Decimal(scoring.plainly(number)), force_grouping=True)


def _wrong_total(total: Decimal, wanted: Decimal) -> Unconfirmed:
    if total > wanted:
        message = _("The scores add up to %(total)s, which is %(gap)s more than %(wanted)s.")
    else:
        message = _("The scores add up to %(total)s, which is %(gap)s less than %(wanted)s.")
    numbers = {"total": total, "gap": abs(total - wanted), "wanted": wanted}
    return Unconfirmed(message % {name: _in_full(n) for name, n in numbers.items()}, "wrong_total")


def _against_the_scores(
    season: Season, places: Mapping[int, int], scored: Mapping[int, Decimal], people: People
) -> list[Unconfirmed]:
    pair = scores.out_of_order(places, scored, season.lowest_score_wins)
    # A season that keeps no scores has not said which way they run.
    if not pair or not (season.uses_scores or scores.out_of_order(places, scored, True)):
        return []
    ahead, behind = pair
    player = people or Player.objects.in_bulk(pair)
    message = _("%(ahead)s is placed ahead of %(behind)s, with a score of %(worse)s to %(better)s.")
    message %= {
        "ahead": player[ahead],
        "behind": player[behind],
        "worse": _in_full(scored[ahead]),
        "better": _in_full(scored[behind]),
    }
    return [Unconfirmed(message, "score_disagrees")]


def sides_of(details: Mapping[int, Details]) -> list[list[int]]:
    players = list(details)
    return [[players[seat] for seat in side] for side in scoring.sides_of(list(details.values()))]


def partnerships(details: Mapping[int, Details]) -> set[frozenset[int]]:
    """Equal for the same sides, whatever their numbers."""
    return {frozenset(side) for side in sides_of(details) if len(side) > 1}


def _keep_their_size(stored: list[Result]) -> set[frozenset[int]]:
    """The sides that were imported so, or played before the rule changed.

    Whoever has neither a side nor a place has yet to be given a partner.
    """
    sides = [side for side in scoring.by_side(stored) if side[0].side or side[0].order]
    return {frozenset(seat.player_id for seat in side) for side in sides}


def require_sides(
    season: Season, places: Mapping[int, int], details: Mapping[int, Details], stored: list[Result]
) -> None:
    size = season.side_size

    def refuse(message: str, side: list[int]) -> NoReturn:
        people = list(Player.objects.in_bulk(side).values())
        raise Refused(message % {"names": names.listed(people), "size": size})

    sides, as_stored = sides_of(details), _keep_their_size(stored)
    for side in sides:
        if len(side) != size and frozenset(side) not in as_stored:
            if size == 1:
                refuse(
                    _("%(names)s are on one side, and this season is not played in sides."), side
                )
            refuse(_("A side in this season has %(size)s players. This one has %(names)s."), side)
        if len({(places[player], details[player].score) for player in side}) > 1:
            refuse(_("%(names)s are partners, so they have one place and one score."), side)
    if len(sides) == 1:
        raise Refused(_("A table needs at least two sides."))


def in_scores(
    season: Season,
    places: Mapping[int, int],
    details: Mapping[int, Details],
    stored: list[Result],
    people: People = None,
) -> list[Unconfirmed]:
    """What is `stored` was confirmed before, or imported, so only a change is asked about."""
    scored = {player: own.score for player, own in details.items() if own.score is not None}
    is_rescored = scored != {s.player_id: s.score for s in stored if s.score is not None}
    is_reordered = places != {seat.player_id: seat.order for seat in stored}
    finishers = {player: place for player, place in places.items() if place != DNF}
    slips = []
    if is_rescored and season.table_total is not None and finishers.keys() <= scored.keys():
        sides = [side[0] for side in sides_of(details)]  # Partners share one score.
        total = sum((scored[player] for player in sides if player in scored), Decimal(0))
        if total != season.table_total:
            slips.append(_wrong_total(total, season.table_total))
    if is_rescored or is_reordered:
        slips += _against_the_scores(season, finishers, scored, people)
    return slips


def finals_of(season: Season, night: date | None = None) -> QuerySet[Table]:
    """The final table of a night, or else of the season. There is at most one."""
    finals = season.tables.filter(is_final=True, leads_to=None, ends_night=bool(night))
    finals = finals.exclude(status=Table.Status.VOID)
    return finals.filter(night=night) if night else finals


def require_sound(table: Table, seats: int) -> None:
    """`table` is as it would be saved. A void final names no champion, so it may be anything."""
    if not table.is_final or table.status == Table.Status.VOID:
        return
    is_open = table.status == Table.Status.OPEN
    if not is_open and table.awaits_semi_finals:
        raise Refused(_("The final table is waiting for the results of its semi-finals."))
    is_filling = is_open and table.pk and table.semi_finals.exists()
    if seats > MOST_FINALISTS or (seats < FEWEST_SEATS and not is_filling):
        message = _("A final table seats %(fewest)s to %(most)s players.")
        raise Refused(message % {"fewest": FEWEST_SEATS, "most": MOST_FINALISTS})
    if final := table.leads_to:
        if final.status == Table.Status.VOID:
            raise Refused(_("Its final table is void. Restore that instead."))
        if is_open and final.status == Table.Status.FINISHED:
            raise Refused(_("Its final table has been played, so it needs its result."))
        return
    night = night_of(table.played_at) if table.ends_night else None
    if finals_of(table.season, night).exclude(pk=table.pk).exists():
        message = _("%(season)s already has a final table. Void it to have another.")
        if night:
            message = _("This night already has a final table. Void it to have another.")
        raise Refused(message % {"season": table.season})


def require_playable(table: Table, seats: int) -> None:
    """`table` is as it would be saved."""
    require_sound(table, seats)
    if table.is_bye:
        if not 1 <= seats <= table.season.side_size:
            raise Refused(_("A bye is for one player, or for one side."))
    elif not table.is_final and (problem := table.season.seats_problem(seats)):
        raise Refused(problem)


def require_no_alias(players: list[Player]) -> None:
    """A merge leaves an alias at a void table where both of its names sat."""
    for player in players:
        if player.merged_into:
            message = _("%(alias)s has since been merged into %(kept)s. Correct the table first.")
            raise Refused(message % {"alias": player, "kept": player.merged_into})


def _seats_of_its_cut(final: Table) -> QuerySet[Result]:
    return Result.objects.filter(table__in=[final, *final.semi_finals.all()])


def in_a_semi_final(
    table: Table, places: Mapping[int, int], stored: list[Result]
) -> list[Unconfirmed]:
    """A stand-in who is in the cut already, and a winner who comes too late for the final."""
    if not (final := table.leads_to):
        return []
    seeds = {seat.player_id: seat.seed or inf for seat in stored}
    if final.status == Table.Status.FINISHED:
        winner = min(places, key=lambda player: (places[player], seeds.get(player, inf)))
        message = _("The final table has been played without this winner, and stays as it is.")
        has_played = final.results.filter(player=winner).exists()
        return [] if has_played else [Unconfirmed(message, "final_played")]
    others = _seats_of_its_cut(final).exclude(table=table).exclude(table__status=Table.Status.VOID)
    twice = others.filter(player__in=places.keys() - seeds.keys())
    if not (people := list(Player.objects.filter(pk__in=twice.values("player")))):
        return []
    message = _(
        "This cut already has a seat for %(names)s. "
        "Whoever plays a semi-final is in the final only by winning it."
    )
    return [Unconfirmed(message % {"names": names.listed(people)}, "same_game")]


def require_same_finalists(table: Table, players: Collection[int]) -> None:
    """For a scorekeeper: who plays in the final is the organizer's to say."""
    if table.is_final and set(players) != {seat.player_id for seat in table.seats}:
        raise Refused(_("Only an organizer can change who plays at the final table."))


def players_of_its_cut(final: Table, without: Table | None = None) -> dict[int, str]:
    """With their names. `without` leaves out one of its tables, and whoever that has sent on."""
    seats = _seats_of_its_cut(final)
    if without:
        seats = seats.exclude(table=without)
        if final.status == Table.Status.OPEN:
            seats = seats.exclude(table=final, player__in=without.results.values("player"))
    return dict(seats.values_list("player", "player__name"))
