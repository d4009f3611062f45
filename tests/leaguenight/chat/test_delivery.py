"""What Apprise really sends. Each service's own code is pointed at the stand-in."""

import json
import re
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from leaguenight.chat.apprise_process import Answer, Fault
from leaguenight.chat.wording import GAP, without_markup
from tests.needs import ROOT

DISCORD = f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 68}"
SLACK = "https://hooks.slack.com/services/T00000000/B00000000/" + "X" * 24
TELEGRAM = "tgram://123456789:abcdefg_hijklmnop/100"
NAMES = [
    *"@everyone @here <@123> <@&5> <#7> <!channel> @**all** :smile: &lt;!here&gt;".split(),
    *"**bold** __under__ _it_ ~~gone~~ ||spoiler|| `code` <b>Al</b> [x](http://a.example)".split(),
    *"https://a.example a.example /start #general".split(),
]
ACTIVE = re.compile(r"[@<>*~`\[\]#]|\|\||\b_|_\b|:\w+:|://|a\.example|/start|&lt;|&amp;lt;")


@pytest.fixture
def answer(monkeypatch, service, only_loopback):
    from apprise.plugins import N_MGR

    from leaguenight.chat import delivery

    monkeypatch.setattr(N_MGR["discord"], "notify_url", service.url)
    monkeypatch.setattr(N_MGR["slack"], "webhook_url", service.url)
    monkeypatch.setattr(N_MGR["tgram"], "notify_url", f"{service.url}/bot")
    monkeypatch.setattr(delivery, "TIMEOUT_SECONDS", 60)
    return delivery.answer


@pytest.mark.parametrize(
    ("address", "text_of"),
    [
        (DISCORD, lambda sent: sent["content"]),
        (f"{DISCORD}?format=markdown", lambda sent: sent["embeds"][0]["description"]),
        (SLACK, lambda sent: sent["text"]),
        (f"{SLACK}?blocks=yes", lambda sent: sent["text"]),
        (TELEGRAM, lambda sent: sent["text"]),
        (None, lambda sent: sent["message"]),
    ],
    ids=["Discord", "Discord's embeds", "Slack", "Slack's blocks", "Telegram", "JSON"],
)
def test_a_name_is_no_mention_and_no_markup(answer, service, address, text_of):
    assert (
        answer(address or service.address, without_markup(", ".join(NAMES) + "\nAda Bram"))
        == Answer()
    )
    [sent] = service.accepted
    text = text_of(sent)
    assert ACTIVE.findall(text) == []
    assert f"＠{GAP}everyone" in text
    assert re.search(r"\n(Ada Bram|Ada&nbsp;Bram)$", text)
    assert "mentions" not in json.dumps(sent)


def test_slack_gets_the_words_once_and_as_plain_text(answer, service):
    answer(SLACK, "Ada & Bram")
    assert service.accepted == [{"text": "Ada &amp; Bram", "mrkdwn": False}]


@pytest.mark.parametrize(
    "start", ["discord.com/api", "ptb.discord.com/api", "canary.discordapp.com/api/v10"]
)
@pytest.mark.parametrize("query", ["?thread_id=42", "?wait=true&thread_id=42", ""])
def test_any_of_discords_hosts_posts_into_its_thread(answer, service, monkeypatch, start, query):
    paths = []
    monkeypatch.setattr(
        service.RequestHandlerClass, "log_request", lambda asked, *_: paths.append(asked.path)
    )
    assert answer(DISCORD.replace("discord.com/api", start) + query, "Ada") == Answer()
    assert paths == [DISCORD.partition("webhooks")[2] + (query and "?thread_id=42")]


def test_left_alone_a_name_would_ping_all_of_discord(answer, service):
    answer(f"{DISCORD}?format=markdown", "@everyone")
    assert "@everyone" in service.accepted[0]["content"]


@given(st.text("ab1 \n@#*_~`|<>[]()\\:/.&;-+=!", max_size=30))
def test_no_text_becomes_markdown(text):
    lines = [" ".join(line.split()) for line in text.splitlines()]  # As names are stored.
    blocks = MarkdownIt().enable("strikethrough").parse(without_markup("\n".join(lines)))
    assert {block.type for block in blocks} <= {"paragraph_open", "inline", "paragraph_close"}
    inline = {part.type for block in blocks for part in block.children or []}
    assert inline <= {"text", "softbreak"}


def test_usual_names_are_left_as_they_are():
    usual = "dark_lord, TSM | Ada, O'Neil, J. Smith, Zoë & 蒼太 (+1.50)"
    assert without_markup(usual) == usual


def test_a_post_too_long_for_its_service_is_split(answer, service):
    answer(DISCORD, "Ada, Bram\n" * 300)
    parts = [sent["content"] for sent in service.accepted]
    assert (len(parts), "".join(parts).count("Ada")) == (2, 300)


@pytest.mark.parametrize(
    ("address", "headers", "body"),
    [
        (DISCORD, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": "42"}, b""),
        (SLACK, {"Retry-After": 42}, b""),
        (TELEGRAM, {}, b'{"parameters": {"retry_after": 42}}'),
    ],
    ids=["Discord", "Slack", "Telegram"],
)
def test_each_services_rate_limit_is_heard(answer, service, address, headers, body):
    service.status, service.headers, service.body = 429, headers, body
    assert answer(address, "Ada") == Answer(Fault.LIMITED, 429, wait=42)
    assert len(service.heard) == 1


def test_a_silent_service_times_out(answer, service, monkeypatch):
    monkeypatch.setattr("leaguenight.chat.delivery.TIMEOUT_SECONDS", 0.2)
    service.hangs = True
    assert answer(service.address, "Ada") == Answer(Fault.SILENT)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        (DISCORD, Answer(service="Discord")),
        (SLACK, Answer(service="Slack")),
        (TELEGRAM, Answer(service="Telegram")),
        *((f"{scheme}://", Answer(Fault.LOCAL)) for scheme in "syslog DBUS windows file".split()),
        (f"{DISCORD}?template={quote(str(ROOT / 'package.json'))}", Answer(Fault.LOCAL)),
        (f"{TELEGRAM}?%54emplate={ROOT / 'package.json'}", Answer(Fault.LOCAL)),
        ("https://chat.example/channels/1", Answer(Fault.UNKNOWN)),
        (DISCORD.replace("discord.com", "ptb.discord.com.example"), Answer(Fault.UNKNOWN)),
        ("discord://", Answer(Fault.UNKNOWN)),
        ("hello", Answer(Fault.UNKNOWN)),
    ],
)
def test_an_address_is_read_without_a_connection(answer, service, address, expected):
    assert answer(address, None) == expected
    assert service.heard == []
