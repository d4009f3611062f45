import io
import struct
import zlib
from datetime import UTC, date, datetime

import pytest
import time_machine
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from league.actions.anonymizing import anonymize
from leaguenight.club import house_rules, links, logos, palette
from leaguenight.club.models import Club
from tests.factories import BracketFactory, named_league, picture, player
from tests.helpers import changes_nothing, words

PAGE = "/organize/league/"


def save(organizer, logo=None, **entered):
    files = {"logo": SimpleUploadedFile("logo.png", logo)} if logo else {}
    usual = {"name": "Harbour Club", "repeats": 0, "language": "en-gb"}
    return organizer.post(PAGE, usual | entered | files)


def test_the_name_logo_and_colour_are_on_every_kind_of_page(organizer, client, season):
    BracketFactory(slug="cup")
    assert "League Night" in words(client.get("/"))
    save(organizer, picture(), colour="#7A1F3D")
    pages = ["/", "/seasons/spring/", "/seasons/spring/screen/", "/brackets/cup/screen/"]
    for path in [*pages, "/play/", "/nowhere/", "/organize/sign-in/"]:
        page = BeautifulSoup(client.get(path).text, "html.parser")
        assert page.select_one(".brand").text.strip() == "Harbour Club", path
        assert page.title.text.count("Harbour Club") == 1
        assert "League Night" not in str(page)
        assert client.get(page.select_one(".brand img")["src"])["Content-Type"] == "image/png"
        assert "--accent: #7a1f3d" in client.get(page.select_one("[href^='/look/7']")["href"]).text
    assert "Harbour Club" in words(organizer.get("/admin/"))


def test_a_home_screen_and_a_link_preview_get_the_name_and_a_square_icon(db, client):
    named_league(name="Harbour Club")
    manifest = client.get("/manifest.webmanifest").json()
    icon = Image.open(io.BytesIO(client.get(manifest["icons"][0]["src"]).content))
    assert (manifest["name"], icon.size) == ("Harbour Club", (512, 512))
    page = BeautifulSoup(client.get("/").text, "html.parser")
    preview = {tag["property"]: tag["content"] for tag in page.select("meta[property]")}
    assert preview["og:image"] == "http://testserver" + manifest["icons"][0]["src"]
    assert "The back room" in preview["og:description"]


def test_a_logo_stays_until_it_is_removed(organizer, client):
    save(organizer, picture(kind="JPEG"))
    save(organizer, name="Dock Club")
    assert client.get("/look/banner.png").content.startswith(b"\x89PNG")
    save(organizer, remove_logo="on")
    assert client.get("/look/banner.png").status_code == 404
    assert "/look/" not in client.get("/").text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a PNG, JPEG, WebP or GIF"),
        (lambda: picture((300, 300))[:90], "damaged"),
        (lambda: picture() + bytes(logos.MOST_BYTES), "too large"),
        (lambda: picture((4001, 4000), 0, mode="1"), "too large"),
        (lambda: picture(colour=(0, 0, 0, 0), mode="RGBA"), "see-through"),
        (lambda: picture((500, 1)), "too thin"),
    ],
)
def test_a_bad_logo_is_refused_with_its_cause(organizer, content, cause):
    with changes_nothing():
        answer = save(organizer, content())
    assert cause in words(answer)
    assert 'value="Harbour Club"' in answer.text


def test_a_good_logo_in_a_refused_form_is_said_to_be_unsaved(organizer):
    assert "Choose the logo again" in words(save(organizer, picture(), links="our chat"))


def test_a_white_logo_does_not_vanish():
    ghost = picture(colour=(255, 255, 255, 200), mode="RGBA")
    assert Image.open(io.BytesIO(logos.read(io.BytesIO(ghost)).icon)).getpixel((0, 0))[0] < 50


def png(depth, kind, left, right, extra=()):
    """Two halves, each given as a pixel's samples. Pillow cannot write most of these kinds."""
    samples = [*left * 600, *right * 600]
    bits = "".join(f"{sample:0{depth}b}" for sample in samples)
    row = b"\0" + int(bits, 2).to_bytes(len(bits) // 8)
    head = struct.pack(">IIBBxxx", 1200, 400, depth, kind)
    file = b"\x89PNG\r\n\x1a\n"
    chunks = [(b"IHDR", head), *extra, (b"IDAT", zlib.compress(row * 400)), (b"IEND", b"")]
    for name, data in chunks:
        file += len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)
    return file


def clear(*samples):
    return [(b"tRNS", b"".join(sample.to_bytes(2) for sample in samples))]


GREY, BLACK, WHITE = 0x5555, 0, 0xFFFF
PNGS = {
    "16-bit grey": (16, 0, [GREY], [WHITE]),
    "16-bit grey, black see-through": (16, 0, [GREY], [BLACK], clear(BLACK)),
    "16-bit grey, a grey see-through": (16, 0, [GREY], [0x1234], clear(0x1234)),
    "16-bit grey and alpha": (16, 4, [GREY, WHITE], [BLACK, BLACK]),
    "16-bit colour": (16, 2, [GREY] * 3, [WHITE] * 3),
    "16-bit colour, green see-through": (16, 2, [GREY] * 3, [0, WHITE, 0], clear(0, WHITE, 0)),
    "16-bit colour and alpha": (16, 6, [GREY] * 3 + [WHITE], [BLACK] * 4),
    "8-bit colour, green see-through": (8, 2, [0x55] * 3, [0, 255, 0], clear(0, 255, 0)),
    "4-bit grey": (4, 0, [5], [15]),
    "2-bit grey, black see-through": (2, 0, [1], [0], clear(0)),
    "palette": (1, 3, [0], [1], [(b"PLTE", b"\x55\x55\x55\0\xff\0"), (b"tRNS", b"\xff\0")]),
}


@pytest.mark.parametrize("kind", PNGS)
def test_a_grey_mark_is_grey_on_white_in_any_kind_of_png(kind):
    banner = Image.open(io.BytesIO(logos.read(io.BytesIO(png(*PNGS[kind]))).banner))
    row = [banner.getpixel((x, 80)) for x in range(banner.width)]
    assert (row[10], row[-10]) == ((0x55,) * 3, (255,) * 3)
    assert all(red == green > 0x40 for red, green, _blue in row)  # No fringe.


def test_contrast_is_wcags():
    assert palette.contrast("#000000", "#ffffff") == pytest.approx(21)
    assert palette.contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


@given(st.binary(min_size=3, max_size=3).map(lambda rgb: "#" + rgb.hex()))
@example("#ffff00")
@example("#ffffff")
@example("#000000")
@example("#0000ff")
@example("#808080")
@settings(max_examples=300)
def test_any_colour_is_readable_in_both_themes(colour):
    notes = {palette.light: palette.LIGHT_NOTE, palette.dark: palette.DARK_NOTE}
    for make, note in notes.items():
        theme = make(colour)
        pairs = [(theme.on_accent, theme.accent), ("#2a2004", theme.mark)]
        for text in (theme.text, theme.quiet, theme.accent):
            pairs += [(text, back) for back in (theme.page, theme.surface, theme.tint, note)]
        for text in (palette.WHITE, palette.GOLD, theme.mark):
            pairs += [(text, back) for back in (theme.felt, theme.felt_raised)]
        assert min(palette.contrast(str(text), str(back)) for text, back in pairs) >= 4.5


@pytest.mark.parametrize("pale", ["#ffd1dc", "#ffc0cb", "#ffdab9", "#fa8072", "#ffe4e1"])
def test_a_pale_colour_gives_no_button_the_red_of_an_error(pale):
    for theme in (palette.light(pale), palette.dark(pale)):
        red, green, _blue = palette.channels(str(theme.accent))
        assert red - green < 40


def test_house_rules_are_formatted_and_never_the_writers_markup():
    typed = """### Play
- **No** phones
- <script>alert(1)</script> <img src=x onerror=alert(1)>

[here](javascript:alert(1)) ![](https://other.example/a.png) [map](https://maps.example/)

| a | b |
|--:|---|
| 1 | 2 |"""
    page = BeautifulSoup(house_rules.as_html(typed), "html.parser")
    assert (page.h2.text, page.strong.text, page.td.text) == ("Play", "No", "1")
    assert page.select("script, img, [style], [href^=javascript]") == []
    assert "<script>alert(1)</script>" in page.text


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("See https://club.example/a_b_c?x=1.", "https://club.example/a_b_c?x=1"),
        ("(www.club.example)", "https://www.club.example"),
        ("Join discord.gg/Ab.Cd, please", "https://discord.gg/Ab.Cd"),
        ("Write to hello@club.games!", "mailto:hello@club.games"),
        ("[Map](www.club.example/map)", "https://www.club.example/map"),
        ("[Us](hello@club.example)", "mailto:hello@club.example"),
        ("[Old](http://club.example)", "http://club.example"),
        ("[Spring](/seasons/spring/)", "/seasons/spring/"),
        ("1.Be on time, e.g. by 19.30.No `www.club.example`", None),
    ],
)
def test_an_address_in_house_rules_is_a_link(typed, url):
    page = BeautifulSoup(house_rules.as_html(typed), "html.parser")
    assert [link["href"] for link in page.select("a")] == ([url] if url else [])


def test_a_line_break_counts_as_one_character(organizer):
    rules = "Be kind..\r\n" * 1999 + "Be quick.."
    save(organizer, house_rules=rules)
    assert len(Club.current().house_rules) == house_rules.MOST_CHARACTERS
    assert "(it has 20001)" in words(save(organizer, house_rules=f"{rules}."))


WIDE = "|a" * 250 + "\n" + "|-" * 250 + "\n" + "<b>\n" * 260 + "\n"


@pytest.mark.parametrize(
    "rules",
    [WIDE * 9, f"[a]: /{'a' * 9000}\n\n{'[a] ' * 2000}", f"{'>' * 18}a\n\n" * 900],
    ids=["wide tables", "a repeated address", "nesting"],
)
def test_rules_that_blow_up_are_refused_or_if_stored_shown_as_typed(organizer, client, rules):
    with changes_nothing():
        assert "than one page can show" in words(save(organizer, house_rules=rules))
    named_league(house_rules=rules)
    page = BeautifulSoup(client.get("/house-rules/").text, "html.parser")
    assert page.article.pre.text == rules.strip()


def test_rules_that_are_all_one_real_table_are_drawn():
    rules = "Level|Small|Big|Ante\n-|-|-|-\n" + "12 | 50 | 100 | 10\n" * 1050
    assert house_rules.formatted(rules).count("<td>") == 4200


@pytest.mark.parametrize(
    ("line", "name", "url"),
    [
        ("Our chat: https://chat.example/x?a=1", "Our chat", "https://chat.example/x?a=1"),
        ("https://www.club.example/ - Photos", "Photos", "https://www.club.example/"),
        ("www.club.example", "club.example", "https://www.club.example"),
        ("Chat chat.example/abc", "Chat", "https://chat.example/abc"),
        ("Write to us hello@club.example", "Write to us", "mailto:hello@club.example"),
    ],
)
def test_links_as_people_type_them(line, name, url):
    assert links.read(f"\n{line}\n\n") == [(name, url)]


@pytest.mark.parametrize("line", ["Us javascript:alert(1)", "Our chat", "https://", "http://[x"])
def test_a_link_needs_an_address(organizer, line):
    with changes_nothing():
        assert "has no web or email address" in words(save(organizer, links=line))


@pytest.mark.parametrize(
    ("repeats", "now", "shown"),
    [
        (0, (1, 4, 12), "Next night: Monday 5 January"),
        (0, (1, 6, 1), "Tonight"),  # It runs past midnight.
        (0, (1, 6, 12), None),
        (7, (1, 6, 12), "Next night: Monday 12 January"),
        (14, (2, 2, 12), "Tonight"),
        (14, (2, 3, 12), "Next night: Monday 16 February"),
    ],
)
def test_the_next_night_moves_on_by_itself(db, client, repeats, now, shown):
    named_league(night=date(2026, 1, 5), repeats=repeats)
    with time_machine.travel(datetime(2026, *now, tzinfo=UTC)):
        page = words(client.get("/house-rules/"))
    assert f"{shown} · The back room" in page if shown else "The back room" not in page


def test_anonymizing_reaches_the_house_rules_and_keeps_their_lines(db):
    named_league(house_rules="- Ask Ada Lovelace\r\n- Be kind")
    ada = player("Ada Lovelace")
    anonymize(ada, by="olive")
    assert Club.current().house_rules == f"- Ask {ada.name}\n- Be kind"
