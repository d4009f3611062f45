"""The preview shows a reading, lets it be changed, and knows which season a file belongs to."""

import json

import pytest

from league.models import Player, Season
from tests.factories import player
from tests.helpers import words
from tests.league.importing.test_bgstats import export, play
from tests.league.importing.test_memory import orders

pytestmark = pytest.mark.django_db
WIDE = "Date,Ada,Bram,Cleo,Dario\n2026-01-05,40,30,20,10\n"


class Preview:
    """Sends back what the page's fields hold, as a browser does."""

    def __init__(self, client, path):
        with path.open("rb") as file:
            self.url = client.post("/organize/import/", {"file": file}).url
        self.client, self.page = client, client.get(self.url)

    def send(self, **changes):
        shown = self.page.context
        form, page = shown["form"], shown.get("page")
        fields = {name: value for name, value in form.data.items() if value and name in form.fields}
        fields.pop("answer", None)
        if page:
            fields |= {"role": list(page.mapping.roles), "header_row": page.mapping.header_row}
        fields["game"] = [game for game, _count, is_chosen in form.games_offered if is_chosen]
        self.page = self.client.post(self.url, fields | changes)
        return self

    def choose(self, label):
        return self.send(answer=dict(self.page.context["choices"])[label])

    def confirm(self, **changes):
        assert self.send(confirm=self.page.context["confirm"], **changes).page.status_code == 302


@pytest.fixture
def upload(organizer, saved):
    return lambda content, name="Spring.csv": Preview(organizer, saved(content, name))


@pytest.mark.parametrize(
    ("header", "rows", "roles"),
    [
        ("Xa,Xb,Xc", "@,Ada,9\n@,Bram,7\n@,Cleo,5", "played_at player score"),
        ("Xa,Xb,Xc,Xd", "@,Ada,Bram,Cleo", "played_at finisher finisher finisher"),
        ("a,b,c,d,e,f,g", "@,Cleo,5,Bram,7,Ada,9", "played_at" + " player score" * 3),
        ("Xa,Cleo,Bram,Ada,Xe", "@,5,7,9,80", "played_at results results results ignored"),
    ],
)
def test_any_shape_is_set_up_by_hand_and_remembered(upload, header, rows, roles):
    sheet = f"Our club\n{header}\n{rows}\n"
    preview = upload(sheet.replace("@", "2026-01-05"))
    preview.send(role=roles.split(), header_row=2, min_seats=3)
    assert "1. Ada" in words(preview.page)
    preview.confirm()
    upload(sheet.replace("@", "2026-01-12").replace(",9", ",19"), "Copy (2).csv").confirm()
    assert orders() == ["Ada Bram Cleo"] * 2


def test_a_question_is_answered_on_the_page_once(upload):
    sheet = WIDE.replace("2026-01-05", "03/02/2026")
    upload(sheet).choose("Month first").confirm()
    upload(sheet + "03/09/2026,10,20,30,40\n", "Later.csv").confirm()
    assert {table.night.month for table in Season.objects.get().tables.all()} == {3}
    assert len(orders()) == 2


def test_a_remembered_option_can_be_switched_off(upload):
    upload(WIDE).send(low_wins="on").confirm()
    later = upload(WIDE.replace("01-05,40", "01-12,41"))
    assert "that the lowest score wins" in words(later.page)
    later.send(low_wins="").confirm()
    upload(WIDE.replace("01-05,40", "01-19,42")).confirm()
    assert [order.split()[0] for order in orders()] == ["Dario", "Ada", "Ada"]


def test_an_answer_about_a_name_is_remembered(upload):
    player("Adah")
    upload(WIDE).send(**{"same:Ada": "Adah"}).confirm(**{"same:Ada": "Adah"})
    later = upload(WIDE + "2026-01-12,40,30,20,10\n")
    assert "is Adah, as before" in words(later.page)
    later.confirm()
    assert orders() == ["Adah Bram Cleo Dario"] * 2
    assert not Player.objects.filter(name="Ada").exists()


def test_another_leagues_file_with_the_same_headers_gets_its_own_season(upload):
    upload("Date,1,2,3,4\n2026-01-05,Ada,Bram,Cleo,Dario\n").confirm()
    other = upload("Date,1,2,3,4\n2026-01-06,Eve,Finn,Gus,Ada\n", "Darts.csv")
    assert not other.page.context["form"].cleaned_data["season"]


def test_every_new_player_is_listed(upload):
    named = [f"Guest {number:03}" for number in range(240)]
    rows = [",".join(["2026-01-05", *named[at : at + 4]]) for at in range(0, 240, 4)]
    assert upload("\n".join(["Date,1,2,3,4", *rows])).page.context["new_names"] == named


def test_bg_stats_has_no_menus_and_its_games_are_remembered(upload):
    first = upload(export(play(), play(game=2)), "Spring.json")
    assert 'name="role"' not in first.page.text
    first.send(game=["Golf"]).confirm()
    later = upload(export(play(), play(game=2), play(game=2, day=5)), "Later.json")
    assert len(later.page.context["plan"].added) == 1
    assert len(later.send(game=[]).page.context["plan"].added) == 2


@pytest.mark.parametrize(
    "wrong",
    [
        {"role": ["captain"] * 5},
        {"role": ["player"] * 9},
        {"header_row": 99},
        {"said": json.dumps({"answers": 3})},
        {"said": json.dumps({"colour": "red"})},
        {"answer": "[1]"},
    ],
)
def test_a_wrong_field_imports_nothing(upload, wrong):
    assert upload(WIDE).send(confirm="", **wrong).page.status_code == 200
    assert not Season.objects.exists()
