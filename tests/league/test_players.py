"""Merging and anonymizing."""

from uuid import uuid4

import pytest
from django.db.models import ForeignKey
from django.urls import reverse

from league.actions import adjustments, nights, players, seasons, tables
from league.actions.anonymizing import anonymize
from league.errors import Refused
from league.history import events
from league.history.scrubbing import Scrubber
from league.models import Change, Merge, Player, Season, log, references
from league.rules import names
from leaguenight.backups import archive
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    ScorekeeperFactory,
    SeasonFactory,
    TableFactory,
    day,
    player,
)
from tests.forms import form_on, send
from tests.helpers import changes_nothing, confirmed, is_replayed, totals, words


def played(season, second_name):
    TableFactory(season=season)
    TableFactory(season=season, played_at=day(1), places=f"Cleo {second_name} Bram Elif")
    TableFactory(season=season, played_at=day(2), places=f"{second_name} Dario Bram Cleo")
    AdjustmentFactory(season=season, player=player(second_name), played_at=day(1), points=1)
    return totals(season)


def merge_url(name):
    return f"/organize/players/{player(name).pk}/merge/"


def test_a_merge_gives_what_one_name_would_have_and_can_be_undone(organizer, season):
    as_one, as_two = played(SeasonFactory(), "Ada"), played(season, "Adah")
    bracket = BracketFactory(entrants=["Adah", "Bram"])
    confirmed(organizer, merge_url("Adah"), {"kept": player("Ada").pk})
    assert totals(season) == as_one
    assert bracket.tournament().match(1).summary == "Ada v Bram"
    confirmed(organizer, f"/organize/merges/{Merge.objects.get().pk}/undo/")
    assert totals(season) == as_two
    assert bracket.tournament().match(1).summary == "Adah v Bram"
    assert is_replayed()


def test_a_merge_into_someone_with_a_closed_season_can_be_undone(season):
    old = TableFactory().season
    old.is_closed = True
    old.save()
    TableFactory(season=season, places="Adah B C D")
    players.undo_merge(players.merge(player("Adah"), player("Ada"), by="olive"), by="olive")
    assert totals(season)["Adah"] == "3.75"


def test_closed_seasons_are_merged_only_for_a_tick_and_stay_closed(organizer):
    years = SeasonFactory.create_batch(2)
    apart = [played(year, "Adah") for year in years]
    for year in years:
        seasons.set_closed(year, True, by="olive")
    entered = {"kept": player("Ada").pk}
    with changes_nothing():
        assert "are closed" in words(organizer.post(merge_url("Adah"), entered))
    confirmed(organizer, merge_url("Adah"), entered | {"even_closed": "on"})
    as_one = played(SeasonFactory(), "Ada")
    assert [totals(year) for year in years] == [as_one, as_one]
    undo = reverse("undo_merge", args=[Merge.objects.get().pk])
    with changes_nothing():
        assert "are closed" in words(organizer.post(undo, {}))
    confirmed(organizer, undo, {"even_closed": "on"})
    assert [totals(year) for year in years] == apart
    assert Season.objects.filter(is_closed=True).count() == 2
    assert is_replayed()


def test_anonymizing_finds_an_earlier_entry_as_a_guest(db):
    bracket = BracketFactory(entrants=["Gina", "Bram"])
    anonymize(gina := player("gina"), by="olive")
    assert bracket.tournament().match(1).summary == f"Anonymous {gina.pk} v Bram"


def test_two_who_sat_together_are_not_merged(organizer, season):
    TableFactory(season=season, label="7")
    with changes_nothing():
        page = organizer.post(merge_url("Ada"), {"kept": player("Bram").pk})
    assert "Ada and Bram sat together at Table 7 of 5 Jan 2026" in words(page)


def test_two_entrants_of_one_bracket_are_not_merged(organizer):
    ada, adah = player("Ada"), player("Adah")
    BracketFactory(name="The Cup", entrants=["Ada", "Adah"])
    assert "both in The Cup" in words(organizer.post(merge_url(adah.name), {"kept": ada.pk}))


def test_anonymizing_takes_the_name_out_and_moves_no_total(organizer, season):
    TableFactory(season=season, places={"Adda": 1, "Ada Lovelace": 2, "Cleo": 3, "Dario": 4})
    ada, before = player("Adda"), totals(season)
    players.rename(ada, "Ada", by="olive")
    Change.objects.create(who="olive", what="Entered a table", after="1. Ada, 2. Ada Lovelace")
    organizer.post(f"/organize/players/{ada.pk}/anonymize/")
    before[f"Anonymous {ada.pk}"] = before.pop("Adda")
    assert totals(season) == before
    history = words(organizer.get("/organize/history/"))
    assert f"1. Anonymous {ada.pk}, 2. Ada Lovelace" in history
    assert "Adda" not in history


@pytest.mark.parametrize("spelling", [" zoë  O'NEIL ", "Zoe\u0308 O’Neil", "Zoë\u00a0O'Neil"])
def test_spellings_of_one_name(spelling):
    assert names.key(spelling) == names.key("Zoë O'Neil") != names.key("Zoe O'Neil")


@pytest.mark.parametrize("slip", ["Ada", "ada l.", "Lovelace, Ada", "Ada Lovlace"])
def test_lookalikes(slip):
    assert names.Lookalikes(["Bram Stoker", "Ada Lovelace", "Ida Noddack"]).of(slip) == [
        "Ada Lovelace"
    ]


def test_every_foreign_key_to_player_is_registered():
    keys = [relation.remote_field for relation in Player._meta.get_fields(include_hidden=True)]
    found = {(key.model, key.name) for key in keys if isinstance(key, ForeignKey)}
    assert found == {(reference.model, reference.field) for reference in references.registered}


def test_a_void_table_does_not_block_a_merge(season):
    void = TableFactory(season=season, places="Ada Adah Bram Cleo", status="void")
    closed = TableFactory(places="Adah B C D", status="void").season
    closed.is_closed = True
    closed.save()
    done = players.merge(player("Adah"), player("Ada"), by="olive")
    with pytest.raises(Refused, match="Adah has since been merged into Ada"):
        tables.set_void(void, False, by="olive")
    players.undo_merge(done, by="olive")
    tables.set_void(void, False, by="olive")
    assert set(totals(season)) == {"Ada", "Adah", "Bram", "Cleo"}
    assert is_replayed()


def test_a_merge_leaves_a_double_check_in_behind(season):
    for name, night in [("Ada", day(0)), ("Adah", day(0)), ("Adah", day(1))]:
        season.check_ins.create(player=player(name), night=night.date())
    done = players.merge(player("Adah"), player("Ada"), by="olive")
    assert player("Ada").check_ins.count() == 2
    players.undo_merge(done, by="olive")
    assert [player(name).check_ins.count() for name in ("Ada", "Adah")] == [1, 2]


@pytest.mark.parametrize("url", ["/organize/players/{}/", "/admin/league/player/{}/change/"])
def test_a_hidden_alias_does_not_block_a_rename(organizer, url):
    ada, bram = player("Ada"), player("Bram")
    players.merge(player("Adah"), ada, by="olive")
    assert organizer.post(url.format(ada.pk), {"name": "Adah"}).status_code == 302
    assert Player.by_key()["ada"].name == Player.by_key()["adah"].name == "Adah"
    assert organizer.post(url.format(bram.pk), {"name": "Ada"}).status_code == 302
    assert Player.by_key()["ada"] == bram
    assert Change.objects.first().words == ("Changed a player", "Bram", "Ada")
    assert "already a player" in words(organizer.post(url.format(bram.pk), {"name": "ADAH"}))


def test_a_rename_sent_twice_changed_and_stale(organizer):
    ada = player("Ada")
    url = f"/organize/players/{ada.pk}/"
    sent = {"token": uuid4(), "version": ada.version, "name": "Ada Q"}
    organizer.post(url, sent)
    with changes_nothing():
        assert "Already saved" in words(organizer.post(url, sent, follow=True))
        assert "was not saved" in words(organizer.post(url, sent | {"name": "Ada R"}))
        stale = organizer.post(url, sent | {"name": "Ada R", "token": uuid4()})
        assert "It now reads: Ada Q" in words(stale)


def test_back_after_a_merge_or_its_undoing_says_what_happened(organizer):
    done = players.merge(player("Adah"), player("Ada"), by="olive")
    assert "Adah has been merged into Ada" in words(organizer.get(merge_url("Adah"), follow=True))
    url = f"/organize/merges/{done.pk}/undo/"
    confirmed(organizer, url)
    assert "already been undone" in words(organizer.get(url, follow=True))


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("Gita Vale", "GITA VALE - late", "X - late"),
        ("Gita Vale", "gita_vale.csv, Gita Valentine", "X.csv, Gita Valentine"),
        ("Émile Roux", "emile roux's, E\u0301MILE  ROUX", "X's, X"),
        ("Rene", "Rene\u0301 Straße", "X Straße"),
        ("Strauß", "STRAUSS won", "X won"),
        ("Jan", "15 Jan 2026, 18:00: 1. Jan, 2. Janet", "15 Jan 2026, 18:00: 1. X, 2. Janet"),
        ("Jan", "Cleo beat Jan 2-0 on Jan 15", "Cleo beat X 2-0 on Jan 15"),
        ("May", "MAY left on 3rd May, in May 2026", "X left on 3rd May, in May 2026"),
        ("Ada", "Ada and ADA LOVELACE", "X and ADA LOVELACE"),
        ("Zoë", "ZOË and Zoe", "X and Zoe"),
        ("蒼太", "蒼太さんが遅刻", "Xさんが遅刻"),
        ("A. (B)", "a. (b) won", "X won"),
    ],
)
def test_scrubbing(name, text, left):
    assert Scrubber([name], ["Ada Lovelace", "Zoe"]).scrub(text, "X") == left


def everything_stored():
    return str([list(model.objects.values()) for model in archive.kept_models()]).lower()


def test_anonymizing_keeps_dates_and_a_season_named_for_a_month(db):
    table = TableFactory(season=SeasonFactory(name="Jan League"), places="Jan Bram Cleo Dario")
    log("olive", events.TABLE_ENTERED(), table, after=table.state())
    Change.objects.create(who="olive", what="Entered a table", after=table.describe())
    anonymize(jan := player("Jan"), by="olive")
    for line in Change.objects.filter(what="Entered a table"):
        assert line.after == line.words.after == table.describe()
        assert f"5 Jan 2026, 19:00, Jan League, finished: 1. Anonymous {jan.pk}," in line.after


def test_the_organizer_edits_what_holds_a_part_of_the_name(organizer, season):
    gita = player("Gita Vale")
    for reason in ["GITA VALE - late", "Gíta left early"]:
        adjustments.adjust(season, gita, 1, reason, day(0), by="olive")
    url = f"/organize/players/{gita.pk}/anonymize/"
    [field] = [f for f in organizer.get(url).context["form"] if f.name.startswith("text-")]
    assert field.value() == "Gíta left early"
    with changes_nothing():
        assert "Another text now holds" in words(organizer.post(url, {}))
    organizer.post(url, {field.name: "Left early"})
    reasons = [adjustment.reason for adjustment in season.adjustments.all()]
    assert reasons == [f"Anonymous {gita.pk} - late", "Left early"]
    assert not any(part in everything_stored() for part in ["gita", "gíta", "vale"])
    assert "already anonymous" in words(organizer.get(url, follow=True))


def test_a_full_text_still_fits_without_the_name(db):
    adjustment = AdjustmentFactory(player=player("Al"), reason="Al " + "x" * 197)
    anonymize(adjustment.player, by="olive")
    adjustment.refresh_from_db()
    assert adjustment.reason == "… " + "x" * 197


def test_an_anonymized_player_is_not_offered_again(organizer, season):
    TableFactory(season=season)
    anonymize(player("Ada"), by="olive")
    here = f"/organize/seasons/{season.slug}"
    for url in [
        merge_url("Bram"),
        f"{here}/check-in/",
        f"{here}/tables/new/",
        f"{here}/adjustments/",
        "/admin/autocomplete/?app_label=league&model_name=adjustment&field_name=player",
    ]:
        page = organizer.get(url).text
        assert "Cleo" in page, url
        assert "Anonymous" not in page, url


def test_anonymizing_lists_addresses_and_accounts_and_checks_the_player_out(organizer, season):
    ada = player("Ada Lovelace")
    BracketFactory(slug="ada-lovelace-birthday-cup", name="Birthday")
    SeasonFactory(slug="alovelace27", name="Open")
    ScorekeeperFactory(username="ada.lovelace")
    nights.check_in(season, ada, "here", by="ada.lovelace")
    form = form_on(organizer.get(f"/organize/players/{ada.pk}/anonymize/"), "Anonymize")
    listed = {values[0]: name for name, values in form.values.items() if name.startswith("text-")}
    assert {f"anonymous-{ada.pk}-birthday-cup", f"anonymous-{ada.pk}", "alovelace27"} <= {*listed}
    with changes_nothing():
        assert "already taken" in words(send(organizer, form, **{listed["alovelace27"]: "spring"}))
    send(organizer, form, **{listed["alovelace27"]: "the-open"})
    stored = [list(model.objects.values()) for model in archive.kept_models()]
    assert "lovelace" not in repr(stored).lower()
    assert not season.check_ins.exists()
