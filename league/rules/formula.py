"""A league's formula: arithmetic on decimals, and nothing else.

Python only parses the text. `_build` turns the few kinds of node that it knows into functions and
refuses the rest, so nothing that was typed is ever run.
"""

import ast
import decimal
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.formats import decimals

LONGEST = 300
LARGEST = 1_000_000
NAMES = ("place", "players", "score", "knockouts", "rebuys", "all_rebuys")
TRAPS = [decimal.DivisionByZero, decimal.InvalidOperation, decimal.Overflow]
# The small Emax is what refuses 9^9^9 at once.
ARITHMETIC = decimal.Context(prec=40, Emax=99, Emin=-99, traps=TRAPS)
SPELLINGS = str.maketrans(
    {"×": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "≤": "<=", "≥": ">=", "≠": "!="}
)
ON_PAPER = {"*": "×", "/": "÷", "-": "−", "**": "^", "<=": "≤", ">=": "≥", "!=": "≠", "==": "="}

Values = Mapping[str, Decimal]
Term = Callable[[Values], Decimal]


class BadFormula(Refused):
    """It cannot be read, or cannot be worked out for some values."""


def rounded(number: Decimal, digits: int = 0, how: str = decimal.ROUND_HALF_UP) -> Decimal:
    """The last digits are dropped first, so that 10 / 3 * 3 is 10 and not just below it."""
    settled = decimal.Context(prec=30).plus(number)
    return settled.scaleb(digits, ARITHMETIC).to_integral_value(how).scaleb(-digits, ARITHMETIC)


def _divide(numerator: Decimal, denominator: Decimal) -> Decimal:
    if not denominator:
        raise BadFormula(_("It divides by zero."))
    return numerator / denominator


def _power(base: Decimal, exponent: Decimal) -> Decimal:
    if exponent < 0:
        return _divide(Decimal(1), _power(base, -exponent))
    if base < 0 and exponent != exponent.to_integral_value():
        raise BadFormula(_("It takes the root of a negative number."))
    return base**exponent if exponent else Decimal(1)


def _root(number: Decimal) -> Decimal:
    if number < 0:
        raise BadFormula(_("It takes the root of a negative number."))
    return number.sqrt()


def _positive(number: Decimal) -> Decimal:
    if number <= 0:
        raise BadFormula(_("It takes the logarithm of zero or less."))
    return number


def _round(number: Decimal, digits: Decimal = Decimal(0)) -> Decimal:
    if digits not in range(-9, 10):
        raise BadFormula(_("round takes a whole number of decimals, up to 9."))
    return rounded(number, int(digits))


class Function(NamedTuple):
    work: Callable[..., Decimal]
    example: str
    fewest: int = 1
    most: int = 1


FUNCTIONS = {
    "sqrt": Function(_root, "sqrt(players)"),
    "ln": Function(lambda number: _positive(number).ln(), "ln(players)"),
    "log10": Function(lambda number: _positive(number).log10(), "log10(players)"),
    "min": Function(min, "min(knockouts, 5)", 2, LONGEST),
    "max": Function(max, "max(score, 0)", 2, LONGEST),
    "abs": Function(abs, "abs(score)"),
    "floor": Function(lambda number: rounded(number, how=decimal.ROUND_FLOOR), "floor(score)"),
    "ceil": Function(lambda number: rounded(number, how=decimal.ROUND_CEILING), "ceil(score)"),
    "round": Function(_round, "round(score / 1000)", 1, 2),
}
SIGNS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divide,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
COMPARISONS: dict[type, Callable[[Decimal, Decimal], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def _unknown(word: str) -> BadFormula:
    known = [*NAMES, *FUNCTIONS]
    if close := get_close_matches(word, known, n=1):
        message = _("“%(word)s” is unknown. Did you mean %(known)s?")
        return BadFormula(message % {"word": word, "known": close[0]})
    message = _("“%(word)s” is unknown. A formula can use: %(known)s.")
    return BadFormula(message % {"word": word, "known": ", ".join(known)})


def _misused(function: str) -> BadFormula:
    message = _("Write %(function)s like this: %(example)s.")
    return BadFormula(message % {"function": function, "example": FUNCTIONS[function].example})


def _names_in(node: ast.AST) -> frozenset[str]:
    return frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name)) & set(NAMES)


def _applied(work: Callable[..., Decimal], *nodes: ast.expr) -> Term:
    terms = [_build(node) for node in nodes]
    return lambda values: work(*[term(values) for term in terms])


def _chain(signs: list[ast.cmpop]) -> Callable[..., Decimal]:
    def holds(*numbers: Decimal) -> Decimal:
        links = zip(signs, pairwise(numbers), strict=True)
        return Decimal(all(COMPARISONS[type(sign)](*pair) for sign, pair in links))

    return holds


def _build(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value=int() | float() as value):
            number = Decimal(repr(value))
            if not number.is_finite():
                raise _too_large()
            return lambda values: number
        case ast.Name(id=name) if name in NAMES:
            return operator.itemgetter(name)
        case ast.Name(id=name):
            raise _misused(name) if name in FUNCTIONS else _unknown(name)
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in SIGNS:
            return _applied(SIGNS[type(sign)], operand)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in SIGNS:
            return _applied(SIGNS[type(sign)], left, right)
        case ast.Compare(ops=signs) if all(type(sign) in COMPARISONS for sign in signs):
            return _applied(_chain(signs), node.left, *node.comparators)
        case ast.IfExp():
            test, then, otherwise = _build(node.test), _build(node.body), _build(node.orelse)
            return lambda values: then(values) if test(values) else otherwise(values)
        case ast.Call(func=ast.Name(id=name), args=given, keywords=[]) if name in FUNCTIONS:
            function = FUNCTIONS[name]
            if not function.fewest <= len(given) <= function.most:
                raise _misused(name)
            return _applied(function.work, *given)
        case ast.Call(func=ast.Name(id=name)) if name not in NAMES:
            raise _unknown(name)
        case ast.Call():
            raise BadFormula(_("A sign is missing before a bracket. Write * to multiply."))
        case ast.Tuple(elts=[_first, *_rest]):
            raise BadFormula(_("Write numbers without commas, such as 30000 or 0.5."))
    raise BadFormula(_("“%(part)s” is not arithmetic.") % {"part": ast.unparse(node)})


def _too_large() -> BadFormula:
    return BadFormula(_("It gives a number beyond a million."))


def _worked_out(term: Term, values: Values) -> Decimal:
    try:
        with decimal.localcontext(ARITHMETIC):
            return +term(values)
    except decimal.Overflow:
        raise _too_large() from None


class Formula(NamedTuple):
    names: frozenset[str]  # Those that it uses.
    term: Term

    def value(self, values: Values) -> Decimal:
        number = _worked_out(self.term, values)
        if abs(number) > LARGEST:
            raise _too_large()
        return number


def _try_constants(node: ast.AST) -> None:
    """A part that uses no name fails for everyone, so it is refused as it is typed."""
    for part in ast.iter_child_nodes(node):
        if isinstance(part, ast.BinOp | ast.Call) and not _names_in(part):
            _worked_out(_build(part), {})
        else:
            _try_constants(part)


def _parsed(text: str) -> ast.Expression:
    if stray := re.search(r"[^\w +\-*/(),.<>=!]", text):
        raise BadFormula(_("“%(sign)s” has no meaning in a formula.") % {"sign": stray[0]})
    if text.count("(") != text.count(")"):
        raise BadFormula(_("The brackets do not match: each ( needs its )."))
    if "if" in re.findall(r"\w+", text) and "else" not in text:
        raise BadFormula(_("Write a choice like this: 5 if place == 1 else 0."))
    # Python would read these as one odd number, and warn about some of them.
    if joined := re.search(r"\b\d[\d.]*(?!e[-+]?\d)[^\W\d]\w*", text):
        message = _("A sign is missing in “%(part)s”. Write * to multiply.")
        raise BadFormula(message % {"part": joined[0]})
    try:
        return ast.parse(text, mode="eval")
    except SyntaxError as error:
        if rest := text[error.offset - 1 :] if error.offset else "":
            message = _("A sign or a number is missing or out of place at “%(part)s”.")
            raise BadFormula(message % {"part": rest[:20]}) from None
        raise BadFormula(_("It stops before it is complete.")) from None


def _plainly_spelled(text: str) -> str:
    text = re.sub("[²³]", lambda power: f"^{power[0]}", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(SPELLINGS)
    text = " ".join(text.split()).removeprefix("=").strip()  # As a spreadsheet begins one.
    text = re.sub(r"(?<![<>=!])=(?!=)", "==", text)
    return re.sub(r"(?<![\w.])0+(?=\d)", "", text)


@lru_cache(maxsize=64)
def read(text: str) -> Formula:
    """An empty formula is 0."""
    if len(text) > LONGEST:
        raise BadFormula(_("A formula has at most %(most)s characters.") % {"most": LONGEST})
    try:
        tree = _parsed(_plainly_spelled(text) or "0")
        formula = Formula(_names_in(tree), _build(tree.body))
        _try_constants(tree)
    except RecursionError:
        raise BadFormula(_("It has too many signs within each other.")) from None
    if not formula.names:
        formula.value({})
    return formula


def written(text: str, values: Values | None = None) -> str:
    """A formula as it is read on paper, with these values in place of its names."""

    def filled(word: re.Match[str]) -> str:
        if not values or word[0] not in values:
            return word[0]
        value = values[word[0]].normalize(ARITHMETIC) + 0
        return f"({value:f})" if value < 0 else f"{value:f}"

    spaced = ast.unparse(_parsed(_plainly_spelled(text) or "0"))
    with_values = re.sub(r"\w+", filled, spaced)
    if "," in decimals(0.5):  # As a spreadsheet has it: max(0,5; score).
        with_values = decimals(with_values.replace(",", ";"))
    return re.sub(r"\*\*|[<>=!]=|[-*/]", lambda sign: ON_PAPER[sign[0]], with_values)
