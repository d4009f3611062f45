from playwright.sync_api import expect

from league.models import Season


def test_a_kind_is_chosen_and_its_formula_mended_beside_the_example(phone):
    page = phone.page
    page.goto("/organize/new-season/")
    page.fill("[name=name]", "Spring")
    page.get_by_label("Riichi").check()
    expect(page.locator("#example")).to_contain_text("+18.00")
    page.get_by_text("Change the points").click()
    expect(page.get_by_label("Opening share")).to_be_hidden()

    page.fill("[name=formula]", "scor / 1000")
    expect(page.locator("#problem-formula")).to_contain_text("Did you mean score?")
    page.get_by_text("Ready-made formulas").click()
    page.get_by_role("button", name="1 for playing").click()
    expect(page.locator("#example")).to_contain_text("+16.00")
    expect(page.locator("#problem-formula")).to_be_empty()

    phone.send("Start the season")
    season = Season.objects.get()
    assert (season.place_points, season.formula) == ("15, 5, -5, -15", "1")
