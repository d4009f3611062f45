from tests.factories import PASSWORD
from tests.processes.harness import League


def test_from_the_first_run_link_to_a_changed_leaderboard(new_phone, tmp_path):
    with League(tmp_path / "data") as league:
        server = league.serve("--demo")
        phone = new_phone(f"http://127.0.0.1:{server.port}")
        page = phone.page
        page.goto(server.first_run_link)
        for name, typed in [
            ("username", "olive"),
            ("password1", PASSWORD),
            ("password2", PASSWORD),
        ]:
            page.fill(f"[name={name}]", typed)
        phone.send("Make my account")
        page.set_viewport_size({"width": 1280, "height": 900})
        page.goto("/admin/league/table/add/")
        for row, name in enumerate(["Oona Thorne", "Quinn Larch", "Elif Sorrel", "Ada Quill"]):
            page.click(f"#results-{row} .select2")
            page.fill(".select2-search__field", name)
            page.locator(".select2-results__option--highlighted", has_text=name).click()
            page.fill(f"[name=results-{row}-place]", str(row + 1))
        with page.expect_navigation():
            page.click("[name=_save]")
        page.goto("/seasons/demo/")
        # Ranks 1, 2, 3 and 5 of 13 make a stake of 3.75 × 45 ÷ 13, on top of Oona's 57.26.
        for text in ["Oona Thorne", "70.24"]:
            phone.sees(text, ".standings tbody tr:first-child")
        page.close()
