import pytest
from django.urls import reverse

from leaguenight import lanes


@pytest.mark.parametrize(
    ("route", "args", "lane"),
    [
        ("export", ["club", "results", "xlsx"], lanes.DOWNLOADS),
        ("export", ["club", "results", "csv"], lanes.DOWNLOADS),
        ("bracket_svg", ["cup"], lanes.DOWNLOADS),
        ("bracket_json", ["cup"], lanes.DOWNLOADS),
        ("backup", [], lanes.DOWNLOADS),
        ("published_copy", [], lanes.DOWNLOADS),
        ("kept_backup", ["daily-20260105-213000.backup"], lanes.DOWNLOADS),
        ("play", [], lanes.PHONES_PAGES),
        ("healthz", [], lanes.PAGES),
    ],
)
def test_downloads_and_phones_have_lanes_of_their_own(route, args, lane):
    assert lanes.lane_for({"REQUEST_METHOD": "GET", "PATH_INFO": reverse(route, args=args)}) is lane
