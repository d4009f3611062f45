"""The kinds of event in a league's history, and the facts that only they need."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from league import names
from league.phrases import Fact, Phrase, phrase, read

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
FINAL_SEATED = Phrase("table.final_seated", gettext_noop("Seated the final table"))

ADJUSTMENT_ADDED = Phrase("adjustment.added", gettext_noop("Added an adjustment"))
ADJUSTMENT_CHANGED = Phrase("adjustment.changed", gettext_noop("Changed an adjustment"))
ADJUSTMENT_CANCELLED = Phrase("adjustment.cancelled", gettext_noop("Cancelled an adjustment"))
ADJUSTMENT_DELETED = Phrase("adjustment.deleted", gettext_noop("Deleted an adjustment"))

CHECKED_IN = Phrase("night.checked_in", gettext_noop("Check-in for %(season)s"))
ROUND_SEATED = Phrase("night.seated", gettext_noop("Seated a round in %(season)s"))
SEATS_CHANGED = Phrase("night.reseated", gettext_noop("Changed the seats in %(season)s"))
PLAYERS_SWAPPED = Phrase("night.swapped", gettext_noop("Swapped two players in %(season)s"))
STOOD_IN = Phrase("night.stood_in", gettext_noop("Seated a stand-in in %(season)s"))
presence = {
    "here": Phrase("is_here", gettext_noop("%(player)s is here")),
    "sitting out": Phrase("sits_out", gettext_noop("%(player)s is sitting out")),
    "away": Phrase("is_away", gettext_noop("%(player)s is away")),
}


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

IMPORTED = Phrase("import.made", gettext_noop("Imported %(file)s into %(season)s"))
IMPORT_UNDONE = Phrase(
    "import.undone", gettext_noop("Undid the import of %(file)s into %(season)s")
)
none_of_them = Phrase("none_of_them", gettext_noop("None of them"))


@phrase("tables_of_file")
def tables_of_file(count: int) -> str:
    said = ngettext("%(count)s table from that file", "%(count)s tables from that file", count)
    return said % {"count": f"{count:,}"}


BACKUP_RESTORED = Phrase("league.restored", gettext_noop("Restored a backup"))
DEMO_ADDED = Phrase("league.demo_added", gettext_noop("Added the demo league"))
DEMO_REMOVED = Phrase("league.demo_removed", gettext_noop("Removed the demo league"))
