from django.apps import apps

from brackets.actions import details
from brackets.models import Bracket
from league.actions import seasons
from league.models import Player, Table, upgrades
from tests.factories import BracketFactory, TableFactory


def test_names_that_only_invisible_characters_made_stay_apart(db):
    spellings = ["Ada\u200b", "Ada", "\u200b", "Anonymous 0"]
    Player.objects.bulk_create(Player(name=name, key=name.casefold()) for name in spellings)
    upgrades.league_of_release_1(apps)
    found = list(Player.offered().order_by("pk"))
    assert [p.name for p in found] == ["Ada*", "Ada", f"Unnamed {found[2].pk}", "Anonymous 0"]
    assert [p.key for p in found] == [p.name.casefold() for p in found]


def test_text_that_tidying_would_take_past_its_limit_stays_as_it_is(db):
    TableFactory()
    Table.objects.update(label="\u0958" * 40)
    upgrades.league_of_release_1(apps)
    assert Table.objects.get().label == "\u0958" * 40
    Table.objects.get().save()


def test_weeklies_that_were_forgotten_as_their_season_went_private_are_hidden(season):
    BracketFactory(slug="forgotten", entrants=4, counts_in=season)
    reopened = BracketFactory(slug="meant", entrants=4, counts_in=season)
    season.is_public = False
    seasons.change(season, ["is_public"], by="olive")
    details.change(
        reopened, name="Open to all", is_public=True, best_of=3, reporting="off", by="olive"
    )
    upgrades.weeklies_of_release_2(apps)
    assert dict(Bracket.objects.values_list("slug", "is_public")) == {
        "forgotten": False,
        "meant": True,
    }
