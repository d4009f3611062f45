"""A language in which all marked text has full-width letters. Any other letters are unmarked.

It takes the place of Japanese, so that Django's own words and dates have none either.
"""

import re
import unicodedata
from contextlib import contextmanager
from pathlib import Path
from string import ascii_letters
from tempfile import TemporaryDirectory

from babel.messages import Catalog
from django.apps import apps
from django.test import override_settings

from league.web import cache
from tests import catalogs

CODE = "ja"
WIDE = {ord(letter): ord(letter) + 0xFEE0 for letter in ascii_letters}
KEPT = re.compile(rf"({catalogs.PLACEHOLDER.pattern}|{catalogs.TAG.pattern}|&\w+;)")


def widened(text):
    return "".join(part if KEPT.match(part) else part.translate(WIDE) for part in KEPT.split(text))


def readable(text):
    """With «» round what was marked."""
    return unicodedata.normalize("NFKC", re.sub("[Ａ-ｚ]+( [Ａ-ｚ]+)*", r"«\g<0>»", text))


@contextmanager
def language():
    catalog = Catalog(CODE, fuzzy=False)
    for message in catalogs.entries(catalogs.marked()):
        text = widened(catalogs.forms(message.id)[-1])
        catalog.add(message.id, (text,) if message.pluralizable else text, context=message.context)
    with TemporaryDirectory() as folder:
        path = Path(folder, CODE, "LC_MESSAGES", "django.mo")
        path.parent.mkdir(parents=True)
        path.write_bytes(catalogs.compiled(catalog))
        with override_settings(LOCALE_PATHS=[folder]):
            yield CODE
    cache.clear()


def english_words(text):
    """But for those in an address, and a name that was cut short."""
    return set(
        re.findall(
            r"[A-Za-z]{2,}", re.sub(r"\S*testserver\S*|https?://\S+|[A-Za-z]{12,}…", "", text)
        )
    )


def stored(but=()):
    models = [model for model in apps.get_models() if model._meta.label not in but]
    return str([list(model._base_manager.values_list()) for model in models])


def words_in_the_database():
    """What users typed. The history and Django's lists of models hold words of ours."""
    ours = ["league.Change", "league.CacheVersion", "auth.Permission", "contenttypes.ContentType"]
    return english_words(stored(but=ours))
