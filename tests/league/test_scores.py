from decimal import Decimal

import pytest

from league.rules import scores

READ = {
    "42,300": "42300",
    "42 300": "42300",
    "42\u202f300": "42300",
    "1'234'567.5": "1234567.5",
    "1.234,5": "1234.5",
    "1 234,567": "1234.567",
    "1.234.567": "1234567",
    "−12.5": "-12.5",
    "- 12,5": "-12.5",
    "▲3,000": "-3000",
    "+7": "7",
    "0,125": "0.125",
    "0.125": "0.125",
    ".5": "0.5",
    "12.": "12",
    "58.1230": "58.123",
    "４２３００": "42300",
    "-0": "0",
}
QUESTIONED = ["42.300", "-", ".", "1e5", "NaN", "1,2,3", "12-", "--1", "1.23456", "9" * 12, "4 2"]


@pytest.mark.parametrize(("typed", "number"), READ.items())
def test_a_score_is_read_as_it_was_meant(typed, number):
    assert scores.read(typed) == Decimal(number)
    assert scores.read(scores.written(Decimal(number))) == Decimal(number)


@pytest.mark.parametrize("typed", QUESTIONED)
def test_any_other_is_questioned(typed):
    with pytest.raises(scores.Unreadable):
        scores.read(typed)
