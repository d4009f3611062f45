"""The translations' files. `make messages` runs this, to bring them up to date and compile them."""

import io
import re
from collections import Counter
from functools import cache
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation import to_locale
from django.utils.translation.template import templatize

from tests import settings

ROOT = Path(__file__).parents[1]
PACKAGES = ["league", "brackets", "leaguenight"]
LOCALES = [to_locale(code) for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
# Which of each function's arguments are its text, its plural and its context.
MARKS = {"gettext": (1,), "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
MARKS["npgettext"] = ((1, "c"), 2, 3)
MARKS |= {f"{name}_lazy": arguments for name, arguments in MARKS.items()}
MARKS |= {"_": (1,), "gettext_noop": (1,)}
DATE_FORMAT = re.compile(r"[DlFMYjnHi]([ ,:]+[DlFMYjnHi])+")
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd%]|\{\w*\}")
TAG = re.compile(r"</?\w[^<>]*>")


def sources():
    code = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    templates = [path for path in (ROOT / "templates").rglob("*.*") if path.is_file()]
    return sorted(path for path in code + templates if "migrations" not in path.parts)


def as_python(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return text
    return "\n".join(line.lstrip() for line in templatize(text).split("\n"))


@cache
def marked():
    """A catalog of all that is marked for translation."""
    catalog = Catalog()
    for path in sources():
        file = io.BytesIO(as_python(path).encode())
        found = extract("python", file, MARKS, ["Translators:"], strip_comment_tags=True)
        for _line, text, comments, context in found:
            if isinstance(text, str) and DATE_FORMAT.fullmatch(text):
                comments = ["A date, in the letters of Django's `date` filter."]
            place = (path.relative_to(ROOT).as_posix(), None)
            catalog.add(text, locations=[place], auto_comments=comments, context=context)
    return catalog


def entries(catalog):
    """All but its header."""
    return [message for message in catalog if message.id]


def forms(text):
    return list(text) if isinstance(text, list | tuple) else [text]


def is_translated(message):
    return all(forms(message.string)) and not message.fuzzy


def faults(message):
    """What in a translation would break a page, or leave something out of it."""
    originals, translations = forms(message.id), forms(message.string)
    allowed = set(PLACEHOLDER.findall(" ".join(originals)))
    for index, translation in enumerate(translations, 1):
        original = originals[-1] if index == len(translations) else originals[0]
        wanted, found = PLACEHOLDER.findall(original), PLACEHOLDER.findall(translation)
        yield from (f"lacks {each}" for each in sorted(set(wanted) - set(found)))
        yield from (f"adds {each}" for each in sorted(set(found) - allowed))
        if _unnamed(wanted) != _unnamed(found):
            yield "changes the number or order of placeholders that have no name"
        if Counter(TAG.findall(original)) != Counter(TAG.findall(translation)):
            yield "changes the tags"
        # A template does not escape a translation, even in an attribute.
        added = set(_prose(translation)) - set(_prose(original))
        yield from (f"adds the sign {sign}" for sign in '%{}<>"' if sign in added)


def _unnamed(placeholders):
    return [each for each in placeholders if each in ("%s", "%d", "{}")]


def _prose(text):
    return PLACEHOLDER.sub("", TAG.sub("", text))


def po_file(locale):
    return ROOT / "leaguenight" / "locale" / locale / "LC_MESSAGES" / "django.po"


def read(locale):
    if not po_file(locale).exists():
        return Catalog(locale, project="League Night", header_comment="", fuzzy=False)
    with po_file(locale).open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalog):
    """What is not translated is left out, and so is shown in English."""
    finished = Catalog(fuzzy=False)
    finished.mime_headers = catalog.mime_headers
    for message in filter(is_translated, entries(catalog)):
        finished.add(message.id, message.string, context=message.context)
    file = io.BytesIO()
    write_mo(file, finished)
    return file.getvalue()


def updated(locale):
    catalog = read(locale)
    catalog.update(marked(), no_fuzzy_matching=True, update_creation_date=False)
    for message in entries(catalog):
        if message.pluralizable and not any(message.string):
            message.string = ("",) * catalog.num_plurals
    return catalog


def write(locale, catalog):
    path = po_file(locale)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(read(locale)))


def main():
    for locale in LOCALES:
        catalog = updated(locale)
        write(locale, catalog)
        done = [message for message in entries(catalog) if is_translated(message)]
        print(f"{locale}: {len(done)} of {len(catalog)} translated")
        for message in done:
            for fault in faults(message):
                print(f"  {message.id!r} {fault}")


if __name__ == "__main__":
    main()
