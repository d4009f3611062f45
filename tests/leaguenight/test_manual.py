"""The manual is read as data: its examples are run, and what it names is looked up in the product.

Bold is kept for words that a page shows. A code block whose first line names a file, as in
"```csv games.csv", is written to that file for the examples after it.
"""

import argparse
import json
import re
import shlex
from pathlib import Path
from pkgutil import resolve_name
from string import Template

import pytest
from django.core.management import get_commands, load_command_class
from markdown_it import MarkdownIt

from brackets.engine.opening import Tiebreak
from league.models import RULE_NAMES, Player, Season
from league.rules import presets
from leaguenight import demo
from leaguenight.api import errors
from tests import catalogs
from tests.helpers import command
from tests.needs import ROOT

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
FOR_USERS = [name for name in PAGES if name not in ("architecture.md", "performance.md")]
WITH_EXAMPLES = ["api.md", "backups.md", "commands.md"]
OUR_COMMANDS = [name for name, app in get_commands().items() if app in catalogs.PACKAGES]
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
COMMAND = re.compile(r"(?:^|[\s/\\(])(?:leaguenight|manage\.py) (?!NAME)(.*?)\)?$")


# Reading the manual


def text_of(doc):
    return PAGES[doc].read_text(encoding="utf-8")


def tokens(text, kind):
    blocks = MarkdownIt().enable("table").parse(text)
    everything = [token for block in blocks for token in [block, *(block.children or [])]]
    return [token for token in everything if token.type == kind]


def code_in(*docs):
    """What stands in backticks."""
    return [token.content for doc in docs for token in tokens(text_of(doc), "code_inline")]


def rows_of(doc):
    """Each row of its tables, as its cells' Markdown."""
    lines = re.findall(r"^\| (.*) \|$", text_of(doc), re.MULTILINE)
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)] for line in lines]


def steps_of(block):
    """A block's commands, each with the output that is shown for it."""
    text = block.content.replace("\\\n", "")
    if block.info == "console":
        return [step.partition("\n")[::2] for step in re.split(r"^\$ ", text, flags=re.M)[1:]]
    if block.info in ("sh", "bat", "ini"):  # An indented line goes on with the one before.
        return [(line, "") for line in re.split(r"\n(?! )", text.strip())]
    return []


def anchors_of(path):
    text = re.sub(r"^```.*?^```", "", path.read_text(encoding="utf-8"), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def parser_of(name):
    return load_command_class(get_commands()[name], name).create_parser("leaguenight", name)


def flags_of(name):
    return set(FLAG.findall(parser_of(name).format_usage()))


# Running its examples


class Shell:
    """As much of a shell as the examples use, with the product in this process."""

    curl_options = argparse.ArgumentParser()
    curl_options.add_argument("url")
    curl_options.add_argument("-X")
    curl_options.add_argument("-H", action="append", default=[])
    curl_options.add_argument("--json", default="")

    def __init__(self, client):
        self.client, self.variables = client, {}

    def run(self, line):
        if assignment := re.fullmatch(r"(\w+)=(?:\$\((.*)\)|(\S+))", line):
            name, inner, value = assignment.groups()
            self.variables[name] = value or self.run(inner).strip()
            return ""
        words = shlex.split(Template(line).substitute(self.variables), comments=True)
        program = {"curl": self.curl, "leaguenight": self.leaguenight}[words.pop(0)]
        if words[-2:-1] == [">"]:
            Path(words[-1]).write_text(program(words[:-2]), encoding="utf-8")
            return ""
        return program(words)

    def leaguenight(self, words):
        return command(*words)

    def curl(self, words):
        asked = self.curl_options.parse_args(words)
        response = self.client.generic(
            asked.X or ("POST" if asked.json else "GET"),
            asked.url.removeprefix("http://127.0.0.1:8000"),
            asked.json,
            "application/json",
            headers=dict(header.split(": ") for header in asked.H),
        )
        assert response.status_code in (200, 201), response.text
        answer = response.json()
        assert not answer.get("new_players"), "The example misspells a player of the demo."
        assert not answer.get("warnings")
        self.variables |= {key.upper(): answer[key] for key in ("id", "version") if key in answer}
        return response.text


@pytest.mark.django_db(reset_sequences=True)  # The examples show a new database's ids.
@pytest.mark.parametrize("doc", WITH_EXAMPLES)
def test_a_pages_examples_run_in_order_and_print_what_it_shows(
    doc, client, settings, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    settings.DATA_DIR = tmp_path / "data"
    if "against the demo" in text_of(doc):
        demo.add()
    shell, steps = Shell(client), 0
    for block in tokens(text_of(doc), "fence"):
        if file := block.info.partition(" ")[2]:
            Path(file).write_text(block.content, encoding="utf-8")
        for line, shown in steps_of(block):
            printed = shell.run(line)
            steps += 1
            if shown:
                assert printed.splitlines() == shown.splitlines(), line
    assert steps


def test_the_commands_on_other_pages_are_understood():
    """These install or serve, which tests/processes and .ci/run do for real."""
    blocks = [b for doc in FOR_USERS for b in tokens(text_of(doc), "fence")]
    lines = [line for block in blocks for line, _shown in steps_of(block)] + code_in(*FOR_USERS)
    found = [match[1] for line in lines if (match := COMMAND.search(line))]
    for name, *arguments in (shlex.split(line, comments=True) for line in found):
        parser_of(name).parse_args(arguments[:-2] if ">" in arguments else arguments)
    assert {"open", "serve", "changepassword NAME"} <= set(found)

    targets = {target for line in lines for target in re.findall(r"^make ([\w-]+)", line)}
    makefile = (ROOT / "Makefile").read_text(encoding="utf-8")
    assert {"run", "test"} <= targets <= set(re.findall(r"^([\w-]+):", makefile, re.MULTILINE))


# What it names


def test_the_table_of_commands_has_each_command_with_its_own_flags():
    shown = {}
    for usage, *about in rows_of("commands.md"):
        for code in re.findall(r"`(.*?)`", usage):
            if not code.startswith("--"):  # Otherwise it goes on with the command above.
                flags = shown.setdefault(code.split()[0], set())
            flags.update(FLAG.findall(" ".join([code, *about])))
    assert set(shown) == set(OUR_COMMANDS)
    shown["import_results"].update(FLAG.findall(text_of("importing.md")), ["--yes"])
    djangos = set(FLAG.findall(parser_of("export_results").format_usage())) | {"--help"}
    for name, flags in shown.items():
        assert flags - djangos == flags_of(name) - djangos, name


@pytest.mark.parametrize("doc", FOR_USERS)
def test_a_flag_in_passing_is_one_that_a_command_takes(doc):
    known = {"--help"}.union(*map(flags_of, OUR_COMMANDS))
    ours = [code for code in code_in(doc) if code.startswith(("--", *OUR_COMMANDS))]
    assert set(FLAG.findall(" ".join(ours))) <= known


def test_the_addresses_open(organizer):
    demo.add()
    player = Player.objects.get(name="Ada Quill")
    addresses = {code for code in code_in(*FOR_USERS) if re.match(r"/[a-z]", code)}
    assert "/organize/" in addresses
    for address in addresses:
        address = address.replace("ID", str(player.pk))
        address = address.replace("/brackets/SLUG", "/brackets/demo-playoff").replace(
            "SLUG", "demo"
        )
        assert organizer.get(address, follow=True).status_code == 200, address


def test_the_apis_routes_fields_and_codes_are_in_its_description(client, db):
    described = client.get("/api/v1/openapi.json").json()
    routes = [code.split() for code in code_in("api.md") if re.match("(POST|PUT) /", code)]
    writes = [
        [method.upper(), re.sub(r"\{(\w+)\}", lambda name: name[1].upper(), path)]
        for path, methods in described["paths"].items()
        for method in methods.keys() & {"post", "put", "patch", "delete"}
    ]
    assert sorted([method, f"/api/v1{path}"] for method, path in routes) == sorted(writes)

    codes = {
        (int(row[0]), code)
        for row in rows_of("api.md")
        for code in re.findall(r"`(\w+)`", row[1] if row[0].isdecimal() else "")
    }
    assert codes == {
        *(
            (status, c)
            for status, said in errors.CODES.items()
            for c in re.findall(r"`(\w+)`", said)
        ),
        *((status, code) for status, (code, _message) in errors.BY_STATUS.items()),
        (405, json.loads(errors.wrong_method([]).content)["code"]),
    }

    names = {code.removeprefix("results[].") for code in code_in("api.md")}
    fields = {name for name in names if re.fullmatch("[a-z_]+", name)} - {c for _, c in codes}
    known = set(re.findall(r'"(\w+)"', json.dumps(described)))
    assert fields - known == {"true", "loc"}  # JSON's word, and pydantic's.


def test_the_settings_are_those_that_are_read():
    source = "".join(
        (ROOT / "leaguenight" / name).read_text(encoding="utf-8")
        for name in ("settings.py", "environment.py")
    )
    variable = r"LEAGUENIGHT_\w+|DATABASE_URL"
    read = set(re.findall(rf'environ\.get\("({variable})"', source))
    assert set(re.findall(variable, " ".join(map(text_of, FOR_USERS)))) == read


def test_the_python_names_and_files_exist():
    named = [code.removesuffix("()") for code in code_in(*FOR_USERS)]
    dotted = [name for name in named if re.fullmatch(r"league(night)?(\.\w+)+[.:]\w+", name)]
    files = [name for name in named if re.fullmatch(r"[\w/]+/\w+\.py", name)]
    assert dotted
    assert files
    for name in dotted:
        assert callable(resolve_name(name)), name
    assert [file for file in files if not (ROOT / file).exists()] == []


def test_each_rule_stands_once_with_its_label_and_default():
    rows = rows_of("points.md") + rows_of("own-points.md")
    rows = [row for row in rows if len(row) == 4 and row[0] != "Field"]
    assert sorted(row[3].strip("`") for row in rows) == sorted(RULE_NAMES)
    for label, default, _meaning, name in rows:
        field = Season._meta.get_field(name.strip("`"))
        assert label.strip("*") == field.verbose_name.capitalize()
        stored = field.get_default()
        assert default.strip("`") == ("empty" if stored in ("", None) else str(stored).lower())


def test_the_kinds_of_league_and_the_tiebreaks_are_all_there():
    kinds = {row[0].strip("*"): row[1] for row in rows_of("own-points.md") if len(row) == 3}
    for preset in presets.PRESETS:
        assert preset.settings["formula"] in kinds[preset.name]
    tiebreaks = {row[0]: row[2] for row in rows_of("stages.md") if row[0].startswith("**")}
    assert tiebreaks == {f"**{t.label[0].upper()}{t.label[1:]}**": f"`{t}`" for t in Tiebreak}


def plain(label):
    """Without what a page fills in, so that "Pair round 2" is "Pair round %(number)s"."""
    label = re.sub(r"<[^>]*>.*|%\(\w+\)[sd]|\d+|…", "", label)
    return " ".join(label.lower().split()).rstrip(": ")


def test_what_is_in_bold_is_on_a_page():
    texts = [catalogs.forms(entry.id) for entry in catalogs.entries(catalogs.marked())]
    shown = {plain(form) for forms in texts for form in forms}
    prose = {doc: re.sub(r"`[^`]*`", "", text_of(doc)) for doc in FOR_USERS}
    bold = [(doc, b) for doc in FOR_USERS for b in re.findall(r"\*\*(.+?)\*\*", prose[doc], re.S)]
    assert bold
    assert [(doc, label) for doc, label in bold if plain(label) not in shown] == []


# Links


@pytest.mark.parametrize("path", [*PAGES.values(), ROOT / "CHANGELOG.md"], ids=lambda p: p.name)
def test_links_lead_to_a_file_and_a_heading(path):
    text = path.read_text(encoding="utf-8")
    links = [token.attrs["href"] for token in tokens(text, "link_open")]
    links += [token.attrs["src"] for token in tokens(text, "image")]
    for link in links:
        if not link.startswith("https://"):
            file, _, anchor = link.partition("#")
            target = path.parent / file if file else path
            assert target.exists(), link
            assert not anchor or anchor in anchors_of(target), link


def test_the_readme_leads_to_every_page_and_the_code_names_only_those():
    assert set(re.findall(r"docs/([\w-]+\.md)", text_of("README.md"))) == set(PAGES) - {"README.md"}
    source = " ".join(path.read_text(encoding="utf-8") for path in catalogs.sources())
    assert set(re.findall(r"docs/([\w-]+\.md)", source)) <= set(PAGES)
