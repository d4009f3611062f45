import pytest
from django.urls import reverse

from leaguenight.server import pools


@pytest.mark.parametrize(
    ("route", "args", "pool"),
    [
        ("export", ["club", "results", "xlsx"], pools.DOWNLOADS),
        ("export", ["club", "results", "csv"], pools.DOWNLOADS),
        ("bracket_svg", ["cup"], pools.DOWNLOADS),
        ("bracket_json", ["cup"], pools.DOWNLOADS),
        ("backup", [], pools.DOWNLOADS),
        ("published_copy", [], pools.DOWNLOADS),
        ("kept_backup", ["daily-20260105-213000.backup"], pools.DOWNLOADS),
        ("play", [], pools.PHONES_PAGES),
        ("healthz", [], pools.PAGES),
    ],
)
def test_downloads_and_phones_have_pools_of_their_own(route, args, pool):
    assert pools.pool_for({"REQUEST_METHOD": "GET", "PATH_INFO": reverse(route, args=args)}) is pool
