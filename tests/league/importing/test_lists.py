import pytest

from league.errors import Refused
from league.files import name_lists
from tests.league.importing.samples import ASA, CLEO, JOAO, xlsx

NAMES = [JOAO, ASA, CLEO]
LINES = "\n".join(NAMES)


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode("utf-8-sig"),
        LINES.encode("cp1252"),
        LINES.replace("\n", "\r\n").encode("utf-16"),
        f"\n {JOAO} \n\n{ASA};;\n{CLEO}\n".encode(),
        f"Name\n{LINES}".encode(),
        f"Spring cup\n\nPLAYER\n{LINES}".encode(),
        f"Entrants:\n1. {JOAO}\n2. {ASA}\n3) {CLEO}".encode(),
        f"Seed;Name;Club\n3;{CLEO};North\n1;{JOAO};East\n2;{ASA};West".encode(),
        f"Rank,Your name\n2,{ASA}\n1,{JOAO}\n3,{CLEO}".encode(),
        f"First name,Last name\n{LINES.replace(' ', ',')}".encode(),
        "\n".join(f"{name},someone@example.org" for name in NAMES).encode(),
        xlsx([[1, JOAO], [2, ASA], [3, CLEO]]),
    ],
    ids=range(12),
)
def test_a_list_however_it_is_saved(content):
    assert name_lists.from_file(content) == NAMES


@pytest.mark.parametrize("header", ["", "Name\n"])
def test_a_comma_may_be_part_of_a_name(header):
    assert name_lists.from_text(f"{header}Reis, João\nLind, Åsa") == ["Reis, João", "Lind, Åsa"]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_line_that_may_be_a_title_is_asked_about(gap):
    with pytest.raises(Refused, match="a title or a name"):
        name_lists.from_text(f"Spring Cup 2026\n{gap}{LINES}")


@pytest.mark.parametrize("seed", ["l", "1x", "0", "?", "#REF!"])
def test_a_seed_that_cannot_be_read_is_refused(seed):
    with pytest.raises(Refused, match="The seed of “Ada”"):
        name_lists.from_text(f"Seed,Name\n{seed},Ada\n2,Bram")


def test_whoever_has_no_seed_comes_last():
    assert name_lists.from_text("Seed,Name\n,Ada\n-,Bo\n2nd,Cy\n#1,Di") == ["Di", "Cy", "Ada", "Bo"]
