import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from brackets.actions import calls
from tests.browser.test_pages import faults_of
from tests.factories import BracketFactory
from tests.helpers import win


def pieces(sheet):
    """Its pieces of text, with their sizes in points."""
    found = []

    def note(text, page_matrix, text_matrix, font, size):
        if text.strip():
            found.append((text, size * abs(page_matrix[0] * text_matrix[0])))

    sheet.extract_text(visitor_text=note)
    return found


def printed(page, paper):
    return list(map(pieces, PdfReader(io.BytesIO(page.pdf(format=paper))).pages))


@pytest.mark.parametrize(
    ("entrants", "paper", "stage"),
    [(63, "A4", {}), (114, "Letter", {}), (32, "A4", {"opens_with": "round_robin"})],
)
def test_names_are_printed_at_seven_points_or_more(spectator, entrants, paper, stage):
    BracketFactory(slug="cup", entrants=entrants, **stage)
    spectator.page.goto("/brackets/cup/")
    sheets = printed(spectator.page, paper)
    names = [piece for sheet in sheets for piece in sheet if re.search(r"P\d", piece[0])]
    assert len({re.search(r"P\d+", text)[0] for text, size in names}) == entrants
    assert min(size for text, size in names) >= 7
    assert all(len(sheet) > 10 for sheet in sheets)
    if not stage:
        texts = [" ".join(" ".join(text for text, size in sheet).split()) for sheet in sheets]
        assert all(f"Sheet {n} of {len(sheets)}" in text for n, text in enumerate(texts, 1))
        pointers = re.findall(r"to (\d+), on sheet (\d+)", " ".join(texts))
        assert len(pointers) > entrants
        assert all(match in texts[int(sheet) - 1].split() for match, sheet in pointers)


@pytest.mark.parametrize("address", ["/brackets/cup/share/", "/organize/brackets/cup/"])
@pytest.mark.parametrize("stage", [{}, {"opens_with": "round_robin", "pools": 4}])
def test_the_share_page_and_the_desk_print_what_the_brackets_page_does(phone, address, stage):
    def names(sheets):
        found = [piece for sheet in sheets for piece in sheet if re.search(r"P\d", piece[0])]
        return sorted((re.search(r"P\d+", text)[0], size >= 7) for text, size in found)

    win(BracketFactory(slug="cup", entrants=32, **stage), 1, "P1", "2-1")
    page = phone.page
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/brackets/cup/")
    expected = names(printed(page, "A4"))
    page.goto(address)
    assert names(printed(page, "A4")) == expected
    assert set(expected) == {(f"P{seed}", True) for seed in range(1, 33)}
    page.evaluate("() => { window.printed = 0; window.print = () => window.printed++; }")
    phone.tap("Print")
    assert page.evaluate("window.printed") == 1


@pytest.mark.parametrize(("entrants", "pools"), [(8, 2), (16, 2), (13, 1), (32, 1)])
def test_long_scores_stay_inside_a_pool_on_a_phone_and_on_paper(spectator, entrants, pools):
    names = [f"Bartholomew Cubbins {seed}" for seed in range(entrants)]
    bracket = BracketFactory(slug="cup", entrants=names, opens_with="round_robin", pools=pools)
    for pairing in bracket.tournament().open[:entrants]:
        score = "9" * 45 + "-1" if pairing.number == 1 else "120000-95000"
        win(bracket, pairing.number, pairing.labels[0], score)
    page = spectator.page
    page.goto("/brackets/cup/")
    overruns = "pools => pools.filter((pool) => pool.scrollWidth > pool.clientWidth).length"
    assert page.locator(".pool").evaluate_all(overruns) == 0
    assert max(cell.bounding_box()["width"] for cell in page.locator("td.won").all()) < 80
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 1000})  # 190 mm.
    assert page.locator(".pool").evaluate_all(overruns) == 0
    broken = "cells => cells.filter((cell) => cell.offsetHeight > 32).length"  # Past two lines.
    assert page.locator("td.won").evaluate_all(broken) == 0


def middle(match):
    box = match.bounding_box()
    return pytest.approx((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), abs=2)


def test_a_watched_match_stays_put_through_updates_and_zooming(spectator):
    bracket, page = BracketFactory(slug="cup", entrants=16), spectator.page
    page.clock.install()
    page.goto("/brackets/cup/")
    page.locator(".chip[href='#match-6']").tap()
    match = page.locator("#match-6.is-target")
    before = middle(match).expected
    for number in (1, 3):
        win(bracket, number, bracket.tournament().match(number).labels[0])
        spectator.poll()
        expect(page.locator(f"#match-{number}.reported")).to_have_count(1)
        assert middle(match) == before
    spectator.tap("Zoom in")
    assert middle(match) == before


def test_a_phone_opens_on_the_current_round_and_remembers_its_player(spectator):
    bracket, page = BracketFactory(slug="cup", entrants=16, single=True), spectator.page
    for number in range(1, 13):
        win(bracket, number, bracket.tournament().match(number).labels[0])
    calls.name_stations(bracket, "2", by="A test")
    page.goto("/brackets/cup/")
    expect(page.locator("#match-13")).to_be_in_viewport(ratio=0.9)
    page.get_by_label("Follow a player").select_option(label="P2")
    page.goto("/brackets/cup/list/")
    page.goto("/brackets/cup/")
    expect(page.locator("#whereabouts")).to_have_text("Station 2 P2 plays P3 now, in match 14.")
    expect(page.locator("#whereabouts")).to_be_in_viewport()
    expect(page.locator("#match-14")).to_be_in_viewport(ratio=0.9)


def test_the_list_is_live_and_keeps_its_search(spectator):
    bracket, page = BracketFactory(slug="cup", entrants=8, single=True), spectator.page
    page.clock.install()
    page.goto("/brackets/cup/list/")
    page.get_by_label("Find a name").fill("p8")
    found = page.locator("#matches .summary:visible")
    expect(found).to_have_text(["P1 v P8"])
    win(bracket, 1, "P8")
    spectator.poll()
    expect(found).to_have_text(["P8 beat P1", "P8 v Winner of 2"])
    page.get_by_label("Find a name").fill("nobody")
    spectator.sees("No match has that name.")


def test_long_names_and_titles_end_inside_their_boxes(spectator, client):
    names = [
        "W" * 40,
        "Ж" * 40,
        "ñ" * 40,
        "Bartholomew Cubbins",
        "🎲" * 30,
        "蒼" * 30,
        "Ω" * 14,
        "Al",
    ]
    bracket = BracketFactory(slug="cup", name="Midwinter " * 9, entrants=names, single=True)
    for pairing in bracket.tournament().open:
        win(bracket, pairing.number, pairing.labels[0], "12000-9500")
    page = spectator.page
    page.set_content(client.get("/brackets/cup/bracket.svg").text)
    overruns = """() => {
        const box = (element) => element.getBoundingClientRect();
        const limit = (text) => {
            const plate = text.parentNode.querySelector(":scope > .plate");
            return plate ? box(plate).left : box(text.closest(".match, svg")).right;
        };
        const texts = [...document.querySelectorAll(".name, .title")];
        const over = texts.filter((text) => box(text).right > limit(text));
        return [texts.length, over.map((text) => text.textContent)];
    }"""
    assert page.evaluate(overruns) == [14, []]


@pytest.mark.parametrize(
    "stage", [{"opens_with": "round_robin", "pools": 2}, {"opens_with": "swiss", "swiss_rounds": 2}]
)
def test_an_opening_stage_is_accessible_and_fits_a_phone(spectator, stage):
    bracket = BracketFactory(slug="cup", entrants=["W" * 40, *"ABCDEFGH"], advance=2, **stage)
    win(bracket, 1, bracket.tournament().match(1).labels[0], "2-1")
    page = spectator.page
    page.goto("/brackets/cup/")
    page.get_by_label("Follow a player").select_option(label="W" * 40)
    assert faults_of(page) == []
