import pytest

from league.actions.dry_run import Effects, roll_back
from league.errors import Refused
from league.models import Player, WriteLock, reading, writing
from league.models.bulk import insert_rows, update_rows
from league.models.writes import one_era

# Without the test's own transaction round them, as they run in the product.
pytestmark = pytest.mark.django_db(transaction=True)

WRITES = {
    "save": lambda ada: Player.objects.create(name="Bram"),
    "delete": lambda ada: ada.delete(),
    "update": lambda ada: Player.objects.update(name="Bram"),
    "bulk_create": lambda ada: Player.objects.bulk_create([Player(name="Bram")]),
    "insert_rows": lambda ada: insert_rows(Player, ["name"], [("Bram",)]),
    "update_rows": lambda ada: update_rows(Player, ["name"], [("Bram", ada.pk)]),
}


def everyone():
    return sorted(Player.objects.values_list("name", flat=True))


def test_a_write_inside_reading_raises():
    ada = Player.objects.create(name="Ada")
    for kind, write in WRITES.items():
        with pytest.raises(RuntimeError, match="inside reading"), reading():
            write(ada)
        assert everyone() == ["Ada"], kind
    with pytest.raises(RuntimeError, match="inside reading"), writing(), reading():
        ada.save()
    Player.objects.create(name="Cleo")
    assert everyone() == ["Ada", "Cleo"]


def test_a_rehearsal_inside_writing_raises(season):
    def action():
        return Player.objects.create(name="Ada").name

    with writing(), pytest.raises(RuntimeError, match="inside writing"):
        roll_back([season], action)
    assert roll_back([season], action) == ("Ada", Effects({season: []}))
    assert everyone() == []


def test_a_job_writes_nothing_once_its_era_is_over():
    with one_era():
        Player.objects.create(name="Ada")
        WriteLock.begin_era()
        with pytest.raises(Refused, match="restored from a backup"):
            Player.objects.create(name="Bram")
    Player.objects.create(name="Cleo")
    assert everyone() == ["Ada", "Cleo"]
