from tests.processes.finals_night import made_up_results

PAGES = ["/seasons/club/", "/seasons/club/nights/2000-01-01/", "/api/v1/seasons/club/standings"]
RENAME = "p = Result.objects.order_by('pk')[0].player; p.name = 'Adeline'; p.save()"
REPLACE = "r = Result.objects.order_by('pk')[0]; r.player = Player.objects.create(name='Quill')"


def test_a_write_by_another_process_shows_at_once(on_sqlite, tmp_path):
    (results := tmp_path / "club.csv").write_text(made_up_results(3, players=5))
    on_sqlite.run("import_results", results, "--season", "club")
    visitor = on_sqlite.serve().visitor()
    for name, code in {"Adeline": RENAME, "Quill": f"{REPLACE}; r.save()"}.items():
        held = {page: {"If-None-Match": visitor.ask(page).headers["ETag"]} for page in PAGES}
        assert {visitor.ask(page, **held[page]).status for page in PAGES} == {304}
        on_sqlite.run("shell", "--command", code)
        for page in PAGES:
            assert name in visitor.ask(page, **held[page]).text
            assert name in visitor.ask(page).text
