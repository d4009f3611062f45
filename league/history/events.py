"""The kinds of event in a league's history, and the facts that only they need."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from league.formats import thousands
from league.history.phrases import Fact, Phrase, phrase, read
from league.rules import names

SEASON_STARTED = Phrase("season.started", gettext_noop("Started a season"))
SEASON_ADDED = Phrase("season.added", gettext_noop("Added a season"))
SEASON_CHANGED = Phrase("season.changed", gettext_noop("Changed a season"))
SEASON_CLOSED = Phrase("season.closed", gettext_noop("Closed a season"))
SEASON_REOPENED = Phrase("season.reopened", gettext_noop("Reopened a season"))
SEASON_DELETED = Phrase("season.deleted", gettext_noop("Deleted a season"))
POINTS_REPAIRED = Phrase("season.repaired", gettext_noop("Repaired the points of %(season)s"))
wrong_rows = Phrase(
    "wrong_rows",
    gettext_noop("Wrong tables: %(tables)s, results: %(results)s, standings: %(standings)s"),
)
all_correct = Phrase("all_correct", gettext_noop("All correct"))

TABLE_ENTERED = Phrase("table.entered", gettext_noop("Entered a table"))
TABLE_REPORTED = Phrase("table.reported", gettext_noop("Reported a result"))
TABLE_CORRECTED = Phrase("table.corrected", gettext_noop("Corrected a table"))
TABLE_VOIDED = Phrase("table.voided", gettext_noop("Voided a table"))
TABLE_RESTORED = Phrase("table.restored", gettext_noop("Restored a table"))
TABLE_ADDED = Phrase("table.added", gettext_noop("Added a table"))
TABLE_CHANGED = Phrase("table.changed", gettext_noop("Changed a table"))
TABLE_DELETED = Phrase("table.deleted", gettext_noop("Deleted a table"))
SEMI_FINAL_SEATED = Phrase("table.semi_final_seated", gettext_noop("Seated a semi-final"))
FINAL_SEATED = Phrase("table.final_seated", gettext_noop("Seated the final table"))

ADJUSTMENT_ADDED = Phrase("adjustment.added", gettext_noop("Added an adjustment"))
ADJUSTMENT_CHANGED = Phrase("adjustment.changed", gettext_noop("Changed an adjustment"))
ADJUSTMENT_CANCELLED = Phrase("adjustment.cancelled", gettext_noop("Cancelled an adjustment"))
ADJUSTMENT_DELETED = Phrase("adjustment.deleted", gettext_noop("Deleted an adjustment"))

CHECKED_IN = Phrase("night.checked_in", gettext_noop("Check-in for %(season)s"))
NIGHT_MULTIPLIED = Phrase(
    "night.multiplied", gettext_noop("Set a night's points in %(season)s to ×%(times)s")
)
ROUND_SEATED = Phrase("night.seated", gettext_noop("Seated a round in %(season)s"))
SEATS_CHANGED = Phrase("night.reseated", gettext_noop("Changed the seats in %(season)s"))
PLAYERS_SWAPPED = Phrase("night.swapped", gettext_noop("Swapped two players in %(season)s"))
STOOD_IN = Phrase("night.stood_in", gettext_noop("Seated a stand-in in %(season)s"))
presence = {
    "here": Phrase("is_here", gettext_noop("%(player)s is here")),
    "sitting out": Phrase("sits_out", gettext_noop("%(player)s is sitting out")),
    "away": Phrase("is_away", gettext_noop("%(player)s is away")),
}


@phrase("fixed_partners")
def fixed_partners(players: list[Fact]) -> str:
    return _("%(names)s are fixed partners") % {"names": names.listed(map(read, players))}


@phrase("seating")
def seating(tables: list[Fact]) -> str:
    said = [
        f"{read(table['title'])}: {names.listed(read(seat['player']) for seat in table['seats'])}"
        for table in tables
    ]
    return "; ".join(said) or _("Nobody")


PLAYER_ADDED = Phrase("player.added", gettext_noop("Added a player"))
PLAYER_CHANGED = Phrase("player.changed", gettext_noop("Changed a player"))
PLAYER_DELETED = Phrase("player.deleted", gettext_noop("Deleted a player"))
PLAYERS_MERGED = Phrase("player.merged", gettext_noop("Merged two players"))
MERGE_UNDONE = Phrase("player.unmerged", gettext_noop("Undid a merge"))
PLAYER_ANONYMIZED = Phrase("player.anonymized", gettext_noop("Anonymized a player"))
two_players = Phrase("two_players", gettext_noop("%(one)s and %(other)s"))

UPLOADED = Phrase("import.uploaded", gettext_noop("Uploaded %(file)s for a preview"))
IMPORTED = Phrase("import.made", gettext_noop("Imported %(file)s into %(season)s"))
READING_FORGOTTEN = Phrase(
    "import.forgotten", gettext_noop("Forgot how the sheet of %(season)s is read")
)
IMPORT_UNDONE = Phrase(
    "import.undone", gettext_noop("Undid the import of %(file)s into %(season)s")
)
none_of_them = Phrase("none_of_them", gettext_noop("None of them"))


@phrase("tables_of_file")
def tables_of_file(count: int) -> str:
    said = ngettext("%(count)s table from that file", "%(count)s tables from that file", count)
    return said % {"count": thousands(count)}


@phrase("import_counts")
def import_counts(tables: int, players: int, adjustments: int) -> str:
    counts = [
        (ngettext("%(count)s table", "%(count)s tables", tables), tables),
        (ngettext("%(count)s new player", "%(count)s new players", players), players),
    ]
    if adjustments:
        said = ngettext("%(count)s adjustment", "%(count)s adjustments", adjustments)
        counts.append((said, adjustments))
    return names.listed(said % {"count": thousands(count)} for said, count in counts)


@phrase("import_filled")
def import_filled(tables: int, fields: list[str]) -> str:
    labels = {
        "score": _("scores"),
        "knockouts": _("knockouts"),
        "rebuys": _("rebuys"),
        "side": _("sides"),
        "multiplier": _("the multiplier"),
        "game": _("the game"),
        "venue": _("the venue"),
    }
    said = ngettext(
        "%(what)s at %(count)s earlier table", "%(what)s at %(count)s earlier tables", tables
    )
    what = names.listed(label for name, label in labels.items() if name in fields)
    return said % {"what": what, "count": thousands(tables)}


@phrase("import_taken")
def import_taken(tables: int) -> str:
    said = ngettext(
        "the file's version of %(count)s table", "the file's version of %(count)s tables", tables
    )
    return said % {"count": thousands(tables)}


@phrase("import_removed")
def import_removed(tables: int) -> str:
    said = ngettext("Removed %(count)s table", "Removed %(count)s tables", tables)
    return said % {"count": thousands(tables)}


import_took = Phrase("import_took", gettext_noop("Took %(taken)s"))
import_filled_in = Phrase("import_filled_in", gettext_noop("Filled in %(filled)s"))
import_added = Phrase("import_added", gettext_noop("Added %(counts)s"))

# These three are by an invitation's kind.
LINK_MADE = {
    "organizer": Phrase("link.made.organizer", gettext_noop("Made a link for an organizer")),
    "scorekeeper": Phrase("link.made.scorekeeper", gettext_noop("Made a link for a scorekeeper")),
    "reset": Phrase("link.made.reset", gettext_noop("Made a link for a new password")),
}
LINK_CANCELLED = {
    "first": Phrase(
        "link.cancelled.first", gettext_noop("Cancelled a link for the first organizer")
    ),
    "organizer": Phrase(
        "link.cancelled.organizer", gettext_noop("Cancelled a link for an organizer")
    ),
    "scorekeeper": Phrase(
        "link.cancelled.scorekeeper", gettext_noop("Cancelled a link for a scorekeeper")
    ),
    "reset": Phrase("link.cancelled.reset", gettext_noop("Cancelled a link for a new password")),
}
LINK_USED = {
    "first": Phrase("link.used.first", gettext_noop("Joined as the first organizer")),
    "organizer": Phrase("link.used.organizer", gettext_noop("Joined as an organizer")),
    "scorekeeper": Phrase("link.used.scorekeeper", gettext_noop("Joined as a scorekeeper")),
    "reset": Phrase("link.used.reset", gettext_noop("Set a new password")),
}
ROLE_CHANGED = Phrase("account.role_changed", gettext_noop("Changed the role of %(account)s"))
ACCOUNT_REMOVED = Phrase("account.removed", gettext_noop("Removed the account of %(account)s"))
# By a role's name.
roles = {
    "VISITOR": Phrase("role.none", gettext_noop("No role")),
    "SCOREKEEPER": Phrase("role.scorekeeper", gettext_noop("Scorekeeper")),
    "ORGANIZER": Phrase("role.organizer", gettext_noop("Organizer")),
}

ADDRESS_CHOSEN = Phrase("league.address_chosen", gettext_noop("Chose the QR code's address"))
automatic_address = Phrase("automatic_address", gettext_noop("Automatic"))

BACKUP_RESTORED = Phrase("league.restored", gettext_noop("Restored a backup"))
DEMO_ADDED = Phrase("league.demo_added", gettext_noop("Added the demo league"))
DEMO_REMOVED = Phrase("league.demo_removed", gettext_noop("Removed the demo league"))
