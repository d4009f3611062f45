"""Who each name in a season's files is.

An import keeps a player's id under a digest of the name. So a rename or a merge carries through,
and anonymizing leaves no name behind.
"""

from collections import defaultdict
from collections.abc import Mapping

from league.actions.anonymizing import RENAMED
from league.files.cells import digest
from league.history import events, phrases
from league.importing.tables import Sheet, name_key
from league.models import Change, Import, Player, Result, Season


def spelled_in(sheet: Sheet) -> dict[str, str]:
    """The names in a file by their keys, each in its first spelling with upper and lower case."""
    spelled = dict.fromkeys(name for table in sheet.tables for name in table.names)
    spelled |= dict.fromkeys(entry.name for entry in sheet.adjustments)
    by_key: dict[str, str] = {}
    for name in spelled:
        first = by_key.setdefault(name_key(name), name)
        if first in (first.lower(), first.upper()) and name not in (name.lower(), name.upper()):
            by_key[name_key(name)] = name
    return by_key


def stored(season: Season) -> dict[str, int]:
    last = Import.latest_of(season)
    return last.players if last else {}


def _seated_as(season: Season, sheet: Sheet, known: Mapping[str, Player]) -> dict[str, int]:
    """Who now sits where an unknown name did, at the tables that were imported with that name."""
    tables = {
        table.key: table
        for table in sheet.tables
        if any(name_key(name) not in known for name in table.names)
    }
    stored = season.tables.values_list("import_key", "id")
    found = {pk: tables[key] for key, pk in stored if key in tables}
    seated: dict[int, list[tuple[int, int | None]]] = defaultdict(list)
    results = Result.objects.filter(table__season=season).order_by("id")
    for pk, player, place in results.values_list("table", "player", "place") if found else ():
        if pk in found:
            seated[pk].append((player, place))
    were: dict[str, set[int]] = defaultdict(set)
    for pk, seats in seated.items():
        keys = list(map(name_key, found[pk].names))
        named = {known[key].pk for key in keys if key in known}
        others = [seat for seat in seats if seat[0] not in named]
        unknown = [
            seat for seat in zip(keys, found[pk].places, strict=True) if seat[0] not in known
        ]
        # Results are stored in the file's order, which tells apart those who tied.
        others.sort(key=lambda seat: seat[1] or 0)
        unknown.sort(key=lambda seat: seat[1])
        if len(others) == len(unknown):
            for (key, _place), (player, _now) in zip(unknown, others, strict=True):
                were[key].add(player)
    return {key: players.pop() for key, players in were.items() if len(players) == 1}


def _renamed(season: Season, known: Mapping[str, Player]) -> dict[str, int]:
    """By key, the earlier names of the season's players, as the history has them."""
    ids = {key: player.pk for key, player in known.items()}
    for change in Change.objects.filter(what=RENAMED):  # Newest first, to follow a chain back.
        if change.kind == events.PLAYER_CHANGED.kind:
            for person in phrases.within(change.facts["before"], phrases.person):
                ids.setdefault(name_key(person["name"]), person["id"])
        elif name_key(change.after) in ids:
            ids.setdefault(name_key(change.before), ids[name_key(change.after)])
    playing = set(season.standings.values_list("player", flat=True))
    return {key: pk for key, pk in ids.items() if key not in known and pk in playing}


def recalled(season: Season, sheet: Sheet, known: Mapping[str, Player]) -> dict[str, Player]:
    """By key, the names in this file that stood for someone other than `known` has."""
    if not season.pk:
        return {}
    ids, keys = stored(season), spelled_in(sheet)
    # Release 1 kept no digests, and a player who was added here has none.
    if any(key not in known and digest(key) not in ids for key in keys):
        traced = _renamed(season, known) | _seated_as(season, sheet, known)
        named = {known[key].pk for key in keys if key in known}
        ids = {digest(key): pk for key, pk in traced.items() if pk not in named} | ids
    by_id = {player.pk: player for player in known.values()}
    merged = Player.objects.exclude(merged_into=None).values_list("id", "merged_into")
    by_id |= {alias: by_id[kept] for alias, kept in merged}
    found = {}
    for key in keys:
        player = by_id.get(ids.get(digest(key), 0))
        # The name has passed to someone else, and the file tells the two apart.
        is_passed_on = player and key in known and player.key in keys
        if player and player != known.get(key) and not is_passed_on:
            found[key] = player
    return found
