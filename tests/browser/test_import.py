from league.models import Season
from tests.helpers import command, totals

SHEET = """Thursday poker

Date;1st;2nd;3rd;4th
15/01/2026;Ada;Bram, Cleo;;Dario
22/01/2026;Bram;Ada;Dario;
"""


def test_a_column_per_place_with_one_problem_mended(phone, saved):
    phone.page.goto("/organize/import/")
    phone.page.set_input_files("[name=file]", saved(SHEET.encode("cp1252"), "Poker.csv"))
    phone.send("Preview the import")
    phone.sees("1 table has 3 seats")
    phone.tap("Allow 3")
    phone.send("Import 2 tables and 4 new players")
    phone.sees("Ada", ".standings tbody tr:first-child")
    season = Season.objects.get(name="Poker")
    assert totals(season) == {"Ada": "3.75", "Bram": "3.75", "Cleo": "0.00", "Dario": "-7.50"}


def test_a_name_typed_just_before_the_tap_on_import(phone, saved):
    phone.page.goto("/organize/import/")
    phone.page.set_input_files("[name=file]", saved("Date,1,2,3,4\n2026-01-05,Ada,Bram,Cleo,Dario"))
    phone.send("Preview the import")
    with phone.page.expect_response("**/import/*/*"):
        phone.page.get_by_label("Private").tap()
    phone.sees("Import 1 table", "form:not(.htmx-request) #go-on")
    phone.page.get_by_label("The new season's name").tap()
    phone.page.keyboard.press("Control+A")
    phone.page.keyboard.type("Winter")
    phone.send("Import 1 table")
    phone.sees("Imported 1 table and 4 new players.")
    assert not Season.objects.get(name="Winter").is_public


def test_an_unrecognised_sheet_is_mapped_by_hand_and_next_week_takes_one_tap(phone, saved):
    sheet = "Outing,Gold,Silver,Bronze,Spoon,Host\n2026-01-05,Ada,Bram,Cleo,Dario,Eve\n"
    phone.page.goto("/organize/import/")
    phone.page.set_input_files("[name=file]", saved(sheet, "Club.csv"))
    phone.send("Preview the import")
    phone.sees("We need your help")
    roles = {"Outing": "Date", "Host": "Leave out"}
    roles |= dict.fromkeys(["Gold", "Silver", "Bronze", "Spoon"], "Who took this place")
    for header, role in roles.items():
        with phone.page.expect_response("**/import/*/*"):
            phone.page.get_by_label(f"What the column {header} holds").select_option(label=role)
        phone.sees("Your file", "form:not(.htmx-request):has(#file)")
    phone.sees("4. Dario", "#understood")
    phone.send("Import 1 table and 4 new players")

    phone.page.goto("/organize/import/")
    later = saved(sheet + "2026-01-12,Ada,Cleo,Bram,Dario,Finn\n", "Download (2).csv")
    phone.page.set_input_files("[name=file]", later)
    phone.send("Preview the import")
    phone.sees("Club already has tables from this file")
    phone.send("Import 1 table")
    phone.sees("Imported 1 table and 0 new players.")
    assert Season.objects.get().tables.count() == 2


def test_last_weeks_game_is_corrected_and_another_removed(phone, saved):
    header, first = "Date,Ada,Bram,Cleo,Dario", "2026-01-05,41,32,23,14"
    earlier = [header, first, "2026-01-12,26,18,47,35", "2026-01-19,12,44,37,29"]
    command("import_results", saved("\n".join(earlier)), "--season", "club")
    phone.page.goto("/organize/import/")
    later = saved("\n".join([header, first, "2026-01-12,62,18,47,35"]))
    phone.page.set_input_files("[name=file]", later)
    phone.send("Preview the import")
    phone.sees("2 tables are different in this file")
    for difference, verdict in enumerate(["Corrected", "Removed"]):
        with phone.page.expect_response("**/import/*/*"):
            phone.page.locator(".difference").nth(difference).get_by_text(verdict).tap()
        phone.sees("are different", "form:not(.htmx-request) #changes")
    phone.send("Add 0 tables, change 1, remove 1")
    phone.sees("Removed 1 table.")
    assert Season.objects.get().tables.filter(counts=True).count() == 2


def test_a_night_of_partners_with_a_bye_and_scores_that_differ(phone, saved):
    sheet = (
        "Round,Name,Partner,Opponent 1,Opponent 2,Points\n1,Ada,Bram,Cleo,Dario,9\n"
        "1,Bram,Ada,Cleo,Dario,8\n1,Cleo,Dario,Ada,Bram,5\n1,Dario,Cleo,Ada,Bram,5\n"
        "1,Elif,Femi,Bye,Bye,7\n1,Femi,Elif,Bye,Bye,7\n"
    )
    phone.page.goto("/organize/import/")
    phone.page.set_input_files("[name=file]", saved(sheet, "Euchre.csv"))
    phone.send("Preview the import")
    phone.sees("are partners, and their results differ")
    phone.tap("The better result, for the whole side")
    phone.sees("Ada & Bram")
    phone.send("Import 2 tables and 6 new players")
    phone.sees("Imported 2 tables and 6 new players.")
    assert Season.objects.get(name="Euchre").side_size == 2
