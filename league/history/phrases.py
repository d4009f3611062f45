"""Facts that can be stored as JSON, and read in any language.

A fact is a kind and its values, which may be facts too. A person's name stands only in a
`person` fact, and whatever else a user typed only in a `text` fact. So anonymizing finds them all,
and touches nothing else.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from django.utils.translation import gettext

from league.rules import names

Fact = dict[str, Any]
_phrases: dict[str, "Phrase"] = {}


class Phrase:
    """One kind of fact. `words` is a marked sentence with its values' names, or a function.

    Stored events hold the kind and the values' names, so neither may change.
    """

    def __init__(self, kind: str, words: str | Callable[..., str]) -> None:
        self.kind, self.words = kind, words
        _phrases[kind] = self

    def __call__(self, **values: Any) -> Fact:
        return {"kind": self.kind, **values}


def phrase(kind: str) -> Callable[[Callable[..., str]], Phrase]:
    """Makes a function of a fact's values into its phrase."""
    return lambda words: Phrase(kind, words)


def read(value: Any) -> str:
    if isinstance(value, list):
        return names.listed(map(read, value), most=len(value))
    if not isinstance(value, dict):
        return "" if value is None else str(value)
    words = _phrases[value["kind"]].words
    values = {name: inner for name, inner in value.items() if name != "kind"}
    if callable(words):
        return words(**values)
    return gettext(words) % {name: read(inner) for name, inner in values.items()}


def within(value: Any, wanted: Phrase) -> Iterator[Fact]:
    """Every fact of one kind, at any depth."""
    if isinstance(value, dict):
        if value.get("kind") == wanted.kind:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from within(inner, wanted)


def wordings() -> list[str]:
    """Our own runs of words, in English, which the lines of release 1 share."""
    sentences = [known.words for known in _phrases.values() if isinstance(known.words, str)]
    runs = [run.strip(" ,:") for words in sentences for run in re.split(r"%\(\w+\)s", words)]
    return [run for run in runs if " " in run]


# The name is as it was then, so that the history outlives what it speaks of. A guest has no id.
person = Phrase("person", lambda id, name: name)
# The id is that of the season, bracket or file which the text names, if any.
text = Phrase("text", lambda text, id=None: text)
sentences = Phrase("sentences", lambda parts: ". ".join(map(read, parts)))
partners = Phrase("partners", lambda players: names.together(map(read, players)))
