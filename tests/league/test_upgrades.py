from django.apps import apps

from league import upgrades
from league.models import Player, Table
from tests.factories import TableFactory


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
