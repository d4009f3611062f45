from datetime import UTC, datetime, timedelta
from itertools import accumulate

from hypothesis import given, settings
from hypothesis import strategies as st

from leaguenight.backups.daily import retained

START = datetime(2026, 1, 6, 19, 0, tzinfo=UTC)
GAPS = st.sampled_from([15, 50, 24 * 60, 7 * 24 * 60, 45 * 24 * 60, 400 * 24 * 60])
HISTORIES = st.lists(GAPS, min_size=1, max_size=120).map(
    lambda gaps: [START + timedelta(minutes=minutes) for minutes in accumulate(gaps)]
)


def test_a_year_and_a_half_of_weekly_evenings():
    night_ranks = [START + timedelta(weeks=week) for week in range(78)]
    moments = [start + timedelta(minutes=15 * n) for start in night_ranks for n in range(8)]
    kept = [f"{moment:%y-%m-%d %H:%M}" for moment in sorted(retained(moments, moments[-1]))]
    months = "26-07-28 26-08-25 26-09-29 26-10-27 26-11-24 26-12-29 27-01-26 27-02-23 27-03-30"
    weeks = "27-04-27 27-05-11 27-05-18 27-05-25 27-06-01 27-06-08 27-06-15"
    hours = ["19:00", "19:45", "20:45"]
    assert kept == [
        *(f"{day} 20:45" for day in f"{months} {weeks}".split()),
        *(f"{day} {hour}" for day in ("27-06-22", "27-06-29") for hour in hours),
    ]


@settings(max_examples=60)
@given(HISTORIES)
def test_pruning_as_they_come_loses_none_that_the_rule_keeps(moments):
    kept = set()
    for moment in moments:
        kept = retained(kept | {moment}, moment)
        assert moment in kept
    assert kept == retained(moments, moments[-1])
    assert len(kept) <= 2 * 25 + 5 + 8 + 12
    assert {moment.date() for moment in kept} >= set(sorted({m.date() for m in moments})[-7:])


@settings(max_examples=60)
@given(HISTORIES, st.integers(0, 119))
def test_neither_a_long_break_nor_a_wrong_clock_thins_more(moments, index):
    assert retained(moments, moments[-1] + timedelta(days=9999)) == retained(moments, moments[-1])
    now = moments[index % len(moments)]
    past = [moment for moment in moments if moment <= now]
    assert retained(moments, now) == retained(past, now) | set(moments[len(past) :])
