import builtins
import keyword
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from league.rules import formula
from league.rules.formula import BadFormula

VALUES = dict(zip(formula.NAMES, map(Decimal, [2, 8, -50, 3, 0, 4]), strict=True))


def value(text):
    return formula.read(text).value(VALUES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", 0),
        ("0.1 + 0.2 - 0.3", 0),
        ("2 * place ^ 3", 16),
        ("-place ** 2", -4),
        ("place²", 4),
        ("=PLAYERS × 3 ÷ Place − 01", 11),
        ("5 if place = 2 else 1 / rebuys", 5),
        ("1 < place <= 2", 1),
        ("(place > 2) * 9", 0),
        ("round(-2.5) + round(0.125, 2)", "-2.87"),
        ("floor(10 / 3 * 3) + ceil(0.1)", 11),
        ("sqrt(players * place) + log10(100) + ln(1)", 6),
        ("min(knockouts, 5, all_rebuys) + max(score, 0) + abs(score)", 53),
        ("rebuys ^ rebuys", 1),
        ("score * 1000000 / 1e6", -50),
    ],
)
def test_what_it_gives(text, expected):
    assert value(text) == Decimal(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9^9^9", "beyond a million"),
        ("place + 9^9^9", "beyond a million"),
        ("1000001", "beyond a million"),
        ("1e999", "beyond a million"),
        ("1 / 0", "divides by zero"),
        ("knockout * 2", "Did you mean knockouts"),
        ("1 if place else banana", "can use: place"),
        ("10 sqrt(players)", "missing"),
        ("2place", "missing"),
        ("2(place)", "Write \\* to multiply"),
        ("score - 30,000", "without commas"),
        ("(place + 1", "brackets"),
        ("place +", "before it is complete"),
        ("5 if place == 1", "else 0"),
        ("sqrt", "like this"),
        ("min(place)", "like this"),
        ("place.real", "not arithmetic"),
        ("place // 2", "not arithmetic"),
        ("score[0]", "no meaning"),
        ("'text'", "no meaning"),
        ("__import__(1)", "unknown"),
        ("1+" * 150 + "1", "300 characters"),
    ],
)
def test_a_mistake_is_explained_as_it_is_typed(text, cause):
    with pytest.raises(BadFormula, match=cause):
        formula.read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 / rebuys", "divides by zero"),
        ("rebuys ^ -1", "divides by zero"),
        ("sqrt(score)", "root of a negative"),
        ("score ^ 0.5", "root of a negative"),
        ("ln(rebuys)", "logarithm"),
        ("players ^ players ^ players", "beyond a million"),
    ],
)
def test_what_cannot_be_worked_out_says_why(text, cause):
    read = formula.read(text)
    with pytest.raises(BadFormula, match=cause):
        read.value(VALUES)


WORDS = [*formula.NAMES, *formula.FUNCTIONS, *"+-*/^(),.<=", "9", "0", "0.5", "1e90", " if "]
WORDS += [" else ", " for ", " in ", "lambda", "__class__", "open", "exec", " ", "**", "1j", "_"]
ATOMS = st.sampled_from([*formula.NAMES, "0", "9", "0.5", "999999", "1e-90", "1e90"])
SUMS = st.recursive(
    ATOMS,
    lambda part: (
        st.builds("({} {} {})".format, part, st.sampled_from("+-*/^<"), part)
        | st.builds("{}({})".format, st.sampled_from(list(formula.FUNCTIONS)), part)
        | st.builds("round({}, {})".format, part, part)
    ),
)
DEEP = st.builds(lambda sign, n: sign * n + "1", st.sampled_from(["-", "9^"]), st.integers(0, 300))


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map("".join) | SUMS | DEEP)
def test_any_text_gives_a_number_or_a_refusal(text):
    with suppress(BadFormula):
        assert abs(value(text)) <= formula.LARGEST


@given(st.sampled_from(sorted({*dir(builtins), *dir(Decimal), *keyword.kwlist})))
def test_it_reaches_nothing_else_of_python(word):
    assume(word.lower() not in formula.FUNCTIONS)
    for text in (word, f"{word}(place)", f"place.{word}", f"(place).{word}()"):
        with pytest.raises(BadFormula):
            formula.read(text)
