"""Finds text that a user would read, and that is not marked for translation.

The source is searched, for what a page shows only now and then. The pages are drawn in a
pseudo-language, for text that reaches them in any other way.
"""

import ast
import re
from html.parser import HTMLParser

import pytest
from django.template.base import Lexer, TokenType

from leaguenight.club.actions import change_identity
from tests.catalogs import MARKS, PACKAGES, ROOT
from tests.leaguenight import pseudo
from tests.leaguenight.routes import every_page

# Commands, the server's settings and the API stay English.
ENGLISH_FOLDERS = {"management", "migrations", "api"}
ENGLISH_FILES = {"leaguenight/environment.py"}

# Each call that shows text, and which of its arguments do, by position and by name.
SHOWING_CALLS = {
    "Refused": {0, "message"},
    "ValidationError": {0, "message"},
    "add_error": {1, "error"},
    "done": {0, "message"},
    "explain": {0, 1, "title", "message"},
}
SHOWING_KEYWORDS = {"label", "help_text"}
SHOWN_ATTRIBUTES = {"aria-label", "placeholder", "title", "alt", "data-ask"}
NOT_PROSE = {"script", "style", "code"}
# Django does not read these tags' bodies as text, or translates them whole.
CLOSED_TAGS = {"blocktranslate", "blocktrans", "comment"}
# A parent template puts these blocks inside an HTML tag.
MARKUP_BLOCKS = {"block root", "block width", "block header_width", "block settings_tab"}
# These are included inside an HTML tag, and hold only attributes.
MARKUP_FILES = {
    "templates/parts/posts_to.html",
    "templates/brackets/parts/refreshes.html",
    "templates/parts/live.html",
    "templates/parts/queued.html",
    "templates/organize/parts/posts.html",
    "templates/organize/parts/taps.html",
    "templates/organize/parts/field_tap.html",
}
NIGHT_CODE = r"\w{4}-\w{4}-\w{4}-\w{4}"
SAME_IN_ANY_LANGUAGE = re.compile(rf"League Night|\b(?:CSV|XLSX|JSON|SVG|API|KB|{NIGHT_CODE})\b")
# Names of languages and encodings, who the tests' writes are by, and an icon's label in the admin.
NOT_OURS = {"English", "Deutsch", "Portugu", "Brasil", "UTF", "test", "Search"}
NOT_OURS |= {"orla", "sam"}  # The accounts in a kept backup.


def has_words(text):
    text = re.sub(r"%\(\w+\)s|%s|\{\w*\}", "", SAME_IN_ANY_LANGUAGE.sub("", text))
    return bool(re.search(r"[^\W\d_]", text))


def literals(node):
    """The strings that an expression shows as they are written."""
    match node:
        case ast.Constant(value=str()):
            yield node
        case (
            ast.JoinedStr(parts)
            | ast.BoolOp(values=parts)
            | ast.List(parts)
            | ast.Dict(values=parts)
        ):
            for part in parts:
                yield from literals(part)
        case ast.BinOp(left=text, op=ast.Mod()) | ast.Call(func=ast.Attribute(text, "format")):
            yield from literals(text)
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            yield from literals(one)
            yield from literals(other)


def shown_arguments(call):
    name = ast.unparse(call.func).rpartition(".")[2]
    shown = SHOWING_CALLS.get(name, set()) | SHOWING_KEYWORDS
    arguments = dict(enumerate(call.args)) | {word.arg: word.value for word in call.keywords}
    return [value for which, value in arguments.items() if which in shown]


def unmarked_in_python(source):
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    shown = [argument for call in calls for argument in shown_arguments(call)]
    found = [literal for argument in shown for literal in literals(argument)]
    return sorted((literal.lineno, literal.value) for literal in found if has_words(literal.value))


def bare_html(source):
    """A template without its tags, variables and marked text. Its lines keep their numbers."""
    html, closing = "", None
    for token in Lexer(source).tokenize():
        tag = token.contents.split()[0] if token.token_type is TokenType.BLOCK else None
        if token.token_type is TokenType.TEXT and not closing:
            html += token.contents
        else:
            html += " " + "\n" * token.contents.count("\n")
        if not closing and (tag in CLOSED_TAGS or token.contents in MARKUP_BLOCKS):
            closing = f"end{tag}"
        elif tag == closing:
            closing = None
    return html


class Reader(HTMLParser):
    """Collects what a person, or their screen reader, would read."""

    def __init__(self):
        super().__init__()
        self.found = []
        self.skipping = None

    def note(self, text, line):
        if has_words(text):
            self.found.append((line, " ".join(text.split())))

    def handle_starttag(self, tag, attrs):
        line, _column = self.getpos()
        for name, value in attrs:
            if name in SHOWN_ATTRIBUTES:
                self.note(value or "", line)
        if not self.skipping and (tag in NOT_PROSE or ("translate", "no") in attrs):
            self.skipping = None if tag == "input" else tag

    def handle_endtag(self, tag):
        if tag == self.skipping:
            self.skipping = None

    def handle_data(self, data):
        first_line, _column = self.getpos()
        if not self.skipping:
            for line, text in enumerate(data.split("\n"), first_line):
                self.note(text, line)


def unmarked_in_template(source):
    reader = Reader()
    reader.feed(bare_html(source))
    reader.close()
    return reader.found


def report(paths, find):
    assert paths
    lines = [
        f"{path.relative_to(ROOT)}:{line}: {text}"
        for path in sorted(paths)
        for line, text in find(path.read_text(encoding="utf-8"))
    ]
    if lines:
        pytest.fail("\n".join(["Not marked for translation:", *lines]), pytrace=False)


def stays_english(path):
    inside = path.relative_to(ROOT)
    return inside.as_posix() in ENGLISH_FILES or not ENGLISH_FOLDERS.isdisjoint(inside.parts)


def test_messages_and_labels_are_marked():
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    report([path for path in paths if not stays_english(path)], unmarked_in_python)


def marked_in_f_strings(source):
    strings = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.JoinedStr)]
    calls = [node for text in strings for node in ast.walk(text) if isinstance(node, ast.Call)]
    return [(call.lineno, ast.unparse(call)) for call in calls if ast.unparse(call.func) in MARKS]


def test_no_text_is_marked_inside_an_f_string_where_python_3_11_cannot_extract_it():
    report([path for name in PACKAGES for path in (ROOT / name).rglob("*.py")], marked_in_f_strings)


def test_every_page_is_wholly_in_the_pseudo_language(organizer):
    clients_and_addresses, found = every_page(organizer), {}
    with pseudo.language() as code:
        change_identity({"language": code}, by="olive")
        typed = pseudo.words_in_the_database() | NOT_OURS
        for client, address in clients_and_addresses:
            answer = client.get(address)
            if answer["Content-Type"].startswith("text/html") and "/api/" not in address:
                reader = Reader()
                reader.feed(answer.text)
                for _line, text in reader.found:
                    if pseudo.english_words(SAME_IN_ANY_LANGUAGE.sub("", text)) - typed:
                        found.setdefault(pseudo.readable(text), address)
    lines = [f"{address}: {text}" for text, address in found.items()]
    if lines:
        pytest.fail("\n".join(["Only what is in «» is translated:", *lines]), pytrace=False)


def test_templates_are_marked():
    paths = [path for path in (ROOT / "templates").rglob("*.*") if path.suffix in (".html", ".svg")]
    markup = {ROOT / name for name in MARKUP_FILES}
    report(set(paths) - markup, unmarked_in_template)
    report(markup, lambda attributes: unmarked_in_template(f"<div {attributes}>"))


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ('Refused("No")', ["No"]),
        ('Refused(f"No {name}")', ["No "]),
        ('Refused(_("No %(name)s") % {"name": name}, "--flag NAME")', []),
        ('Refused("No %(name)s" % {"name": name})', ["No %(name)s"]),
        ('Refused(_("No") + " more" if x else "Yes {}".format(x))', [" more", "Yes {}"]),
        ('forms.ValidationError({"name": "No"}, code="taken")', ["No"]),
        ('form.add_error("name", "No")', ["No"]),
        ('done("Saved", "home")', ["Saved"]),
        ('explain("Gone", "Sorry", 404)', ["Gone", "Sorry"]),
        ('CharField(label="Name", help_text="Short", initial="x")', ["Name", "Short"]),
        ('CharField(label="", help_text=f"{a}: {b}")', []),
    ],
)
def test_what_is_found_in_python(source, found):
    assert unmarked_in_python(f"\n{source}") == [(2, text) for text in found]


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("{% block width %}narrow{% endblock %}{% block title %}Home{% endblock %}", ["Home"]),
        ("<p>{{ a }} v {{ b }}</p>", ["v"]),
        ("{% if a %}<b>Yes</b>{% endif %}", ["Yes"]),
        ('<a class="btn" {% if a %}data-ask="Sure?"{% endif %} title="Go">', ["Sure?", "Go"]),
        ('<p title="{% translate "Go" %}">{% translate "Go" %} &middot; 12</p>', []),
        ("{# Why #}{% comment %}Why{% endcomment %}<!-- Why --><style>p {}</style>", []),
        ('<code>verify</code><b translate="no">Elo</b>After', ["After"]),
    ],
)
def test_what_is_found_in_a_template(source, found):
    marked = "{% blocktranslate count n=n %}One\n{% plural %}Many{% endblocktranslate %}\n"
    assert unmarked_in_template(marked + source) == [(3, text) for text in found]
