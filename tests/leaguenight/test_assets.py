import gzip
import hashlib
import os
import re
from urllib.parse import urljoin

import pytest
from django.templatetags.static import static
from django.test import Client

from leaguenight.server.assets import query_for

GZIP = {"Accept-Encoding": "gzip"}


@pytest.mark.parametrize("page", ["/", "/admin/login/"])
def test_every_file_of_a_page_is_kept_for_a_year(db, client, page):
    addresses = re.findall(r'"(/static/[^"]*)"', client.get(page).text)
    assert len(addresses) > 4
    for address in addresses:
        answer = client.get(address, headers=GZIP)
        content = gzip.decompress(answer.getvalue())
        assert address.endswith("?v=" + hashlib.sha256(content).hexdigest()[:12])
        assert answer["Cache-Control"] == "max-age=31536000, public, immutable"


@pytest.mark.parametrize("headers", [{}, GZIP])
@pytest.mark.parametrize("query", ["", "?v=", "?v=0123456789ab"])
def test_a_plain_or_outdated_address_is_checked_each_time(db, client, query, headers):
    address = f"/static/css/theme.css{query}"
    first = client.get(address, headers=headers)
    again = client.get(address, headers=headers | {"If-None-Match": first["ETag"]})
    assert first.getvalue()
    assert (first.status_code, again.status_code, again.getvalue()) == (200, 304, b"")
    assert first["Cache-Control"] == again["Cache-Control"] == "no-cache"


def test_a_change_of_the_same_size_and_date_is_noticed(db, settings, tmp_path):
    settings.STATICFILES_DIRS = [tmp_path]

    def start_with(text):
        (tmp_path / "changing.css").write_text(text)
        os.utime(tmp_path / "changing.css", (1e9, 1e9))
        query_for.cache_clear()
        return Client(), static("changing.css")

    client, old_address = start_with("one")
    old = client.get(old_address)
    assert old.getvalue() == b"one"
    assert gzip.decompress(client.get(old_address, headers=GZIP).getvalue()) == b"one"
    client, new_address = start_with("two")
    assert new_address != old_address
    assert client.get(old_address, headers={"If-None-Match": old["ETag"]}).getvalue() == b"two"
    assert gzip.decompress(client.get(new_address, headers=GZIP).getvalue()) == b"two"


@pytest.mark.parametrize("name", ["nowhere.css", "admin/img/"])
def test_what_is_no_file_has_a_plain_address(name):
    assert static(name) == f"/static/{name}"


def test_each_alphabet_of_the_font_is_kept_for_a_year(db, client):
    sheet = static("css/font.css")
    addresses = re.findall(r'url\("(.*?)"\)', client.get(sheet).getvalue().decode())
    assert len(addresses) == 3
    for address in addresses:
        answer = client.get(urljoin(sheet, address))
        assert answer.getvalue().startswith(b"wOF2")
        assert answer["Cache-Control"] == "max-age=31536000, public, immutable"
