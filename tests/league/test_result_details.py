from decimal import Decimal

import pytest

from league.models import Player, Result, Table, writing
from tests.factories import SeasonFactory, TableFactory, crowd, player
from tests.forms import form_on, send
from tests.helpers import is_replayed

FOUR = ["Ada", "Bram", "Cleo", "Dario"]
RIICHI = {
    "system": "own",
    "place_points": "15,5,-5,-15",
    "formula": "(score - 30000) / 1000",
    "table_total": 120000,
}


def address(table):
    return f"/organize/seasons/{table.season.slug}/tables/{table.pk}/"


def seated(**rules):
    return TableFactory(season=SeasonFactory(**rules), status="open", places=dict.fromkeys(FOUR))


def each(field, *values):
    return {f"{field}-{player(name).pk}": value for name, value in zip(FOUR, values, strict=False)}


def stored(table, field):
    return list(table.results.order_by("player__name").values_list(field, flat=True))


def save(client, table, **entered):
    return send(client, form_on(client.get(address(table)), "Save"), **entered)


def test_the_order_follows_from_the_scores(organizer):
    table = seated(**RIICHI)
    save(organizer, table, **each("score", "17,700", "30 000", "30000", "42,300"))
    assert stored(table, "payout") == [-2730, 0, 0, 2730]


def test_a_place_only_breaks_a_tie_and_the_lowest_may_win(organizer):
    table = seated(keeps_scores=True, lowest_score_wins=True)
    entered = each("score", "3", "3", "−12,5", "70") | each("place", "2", "1", "4")
    save(organizer, table, **entered)
    assert stored(table, "place") == [3, 2, 1, 4]


@pytest.mark.parametrize(
    ("entered", "said"),
    [
        ("42.300", "Ada: 42.300 can be read in two ways. Type 42300 or 42.3."),
        ("4%s", "Ada: “4%s” is not a number."),
        ("9" * 5000, "Ada: A number can have 11 digits"),
        ("", "Give a score to Ada."),
    ],
    ids=["ambiguous", "text", "long", "missing"],
)
def test_a_doubtful_score_is_questioned_and_nothing_is_lost(organizer, entered, said):
    table = seated(**RIICHI)
    page = save(organizer, table, **each("score", entered, "30,000", "1", "2"))
    assert said in page.text
    assert 'value="30,000"' in page.text
    assert stored(table, "place") == [None] * 4


def test_only_the_sum_that_was_shown_is_overruled(organizer):
    table = seated(**RIICHI)
    page = save(organizer, table, **each("score", "42300", "30000", "30000", "16700"))
    assert "119,000, which is 1,000 less than 120,000" in page.text
    page = send(organizer, form_on(page, "Save anyway"), **each("score", "52300"))
    assert "9,000 more than" in page.text
    assert stored(table, "score") == [None] * 4
    anyway = form_on(page, "Save anyway")
    send(organizer, anyway)
    assert stored(table, "score") == [52300, 30000, 30000, 16700]
    assert "Already saved" in send(organizer, anyway).text
    assert "Saved Table" in save(organizer, table, venue="The Crown").text


def test_an_overruled_sum_can_replace_another_phones_result(organizer):
    table = seated(**RIICHI)
    mine = form_on(organizer.get(address(table)), "Save")
    save(organizer, table, **each("score", *["30000"] * 4))
    page = send(organizer, mine, **each("score", "4", "3", "2", "1"))
    page = send(organizer, form_on(page, "Replace theirs"))
    assert stored(table, "score") == [30000] * 4
    send(organizer, form_on(page, "Save anyway"))
    assert stored(table, "score") == [4, 3, 2, 1]


def test_details_are_stored_and_outlast_a_post_without_them(organizer):
    table = seated(system="own", formula="players - place + 1 + knockouts", keeps_knockouts=True)
    entered = each("place", "1", "2", "3", "dnf") | each("knockouts", "3") | each("rebuys", "", "1")
    save(organizer, table, **entered, multiplier="1,5", game="Hold'em", venue=" The  Crown ")
    assert stored(table, "payout") == [1050, 450, 300, 0]
    save(organizer, table)
    assert stored(table, "did_not_finish") == [False, False, False, True]

    version = Table.objects.get().version
    organizer.post(address(table), each("place", "2", "1", "3", "4") | {"version": version})
    assert stored(table, "place") == [2, 1, 3, 4]
    assert stored(table, "knockouts") == [3, None, None, None]
    assert Table.objects.get().occasion == (Decimal("1.5"), "Hold'em", "The Crown")
    page = organizer.get(f"/organize/seasons/{table.season.slug}/tables/new/")
    assert '<option value="The Crown">' in page.text


@pytest.mark.parametrize("entered", [{"multiplier": "-1"}, {"game": "x" * 81}])
def test_a_bad_occasion_is_refused(organizer, entered):
    table = seated(system="own", place_points="1")
    page = save(organizer, table, **each("place", "1", "2", "3", "4"), **entered)
    assert "is-invalid" in page.text
    assert stored(table, "place") == [None] * 4


def test_an_order_that_the_scores_do_not_give_is_kept(organizer):
    table = seated(keeps_scores=True)
    entered = each("score", "1", "58.1230", "3", "4") | each("place", "1", "2", "3", "4")
    send(organizer, form_on(save(organizer, table, **entered, way="winner-first"), "Save anyway"))
    save(organizer, table, game="Go")
    assert (stored(table, "place"), Table.objects.get().game) == ([1, 2, 3, 4], "Go")


def test_the_plain_form_asks_for_no_details(organizer):
    form = form_on(organizer.get(address(seated())), "Save")
    assert not [name for name in form.values if name.startswith(("score", "knock", "multi"))]


def test_the_preview_shows_what_a_dropped_result_pays(organizer):
    table = seated(system="own", place_points="9,6,4,1", best_results=1)
    TableFactory(season=table.season, played_at=table.played_at.replace(year=2025))
    page = save(organizer, table, **each("place", "4", "3", "2", "1"), preview="1")
    assert "+1.00" in page.text
    assert "priced" not in page.text


def test_a_field_of_1024_is_corrected(organizer, oldest_sqlite):
    season = SeasonFactory(system="own", place_points="9,6", max_seats=1024, best_results=2)
    crowd(season, 1024)
    field = list(Player.objects.order_by("pk"))
    with writing():
        table = TableFactory(season=season, places={})
        Result.objects.bulk_create(
            Result(table=table, player=guest, place=place, knockouts=1)
            for place, guest in enumerate(field, 1)
        )
    moved = {f"place-{guest.pk}": place for place, guest in enumerate([field[-1], *field[:-1]], 1)}
    form = form_on(organizer.get(address(table)), "Save")
    preview = organizer.post(form.url, form.data(**moved, preview=1), HTTP_HX_REQUEST="true")
    assert "+9.00" in preview.text
    assert "Saved Table" in send(organizer, form, **moved).text
    assert [seat.player for seat in Table.objects.get().seats[:2]] == [field[-1], field[0]]
    assert set(stored(table, "knockouts")) == {1}
    assert is_replayed()
