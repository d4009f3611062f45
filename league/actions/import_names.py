"""Who each name in a season's files is.

An import keeps a player's id under a digest of the name. So a rename or a merge carries through,
and anonymizing leaves no name behind.
"""

from collections.abc import Mapping

from league.actions.import_matching import name_key
from league.models import Import, Player, Season
from league.sheets.cells import digest
from league.sheets.tables import Sheet


def spelled_in(sheet: Sheet) -> dict[str, str]:
    """The names in a file by their keys, each as it is first spelled."""
    spelled = dict.fromkeys(name for table in sheet.tables for name in table.names)
    spelled |= dict.fromkeys(entry.name for entry in sheet.adjustments)
    by_key: dict[str, str] = {}
    for name in spelled:
        by_key.setdefault(name_key(name), name)
    return by_key


def stored(season: Season) -> dict[str, int]:
    last = Import.latest_of(season)
    return last.players if last else {}


def recalled(season: Season, sheet: Sheet, known: Mapping[str, Player]) -> dict[str, Player]:
    """By key, the names in this file that stood for someone other than `known` has."""
    ids = stored(season)
    if not ids:
        return {}
    keys = spelled_in(sheet)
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


def to_store(earlier: Mapping[str, int], sheet: Sheet, ids: Mapping[str, int]) -> dict[str, int]:
    """`ids` has the player for each name's key, as this import took it."""
    return {**earlier, **{digest(key): ids[key] for key in spelled_in(sheet) if key in ids}}
