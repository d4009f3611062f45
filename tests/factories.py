import io
from datetime import UTC, date, datetime, timedelta

import factory
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone
from factory.django import DjangoModelFactory
from PIL import Image

from brackets.actions import making
from brackets.models import Bracket
from league import ledger
from league.actions import field, nights
from league.models import Adjustment, CheckIn, Member, Player, Result, Season, Table, writing
from league.models.moments import night_of, this_night
from league.rules import names
from leaguenight.chat import actions as chat
from leaguenight.club import logos
from leaguenight.club.actions import change_identity
from leaguenight.keys import actions as keys
from leaguenight.play.actions import codes, phones, playing
from leaguenight.play.models import Phone, new_secret
from leaguenight.play.views.doors import COOKIE
from tests.clients import Browser

PASSWORD = "felt and gold"
START = datetime(2026, 1, 5, 18, tzinfo=UTC)


def day(number, hours=0):
    return START + timedelta(days=number, hours=hours)


class ScorekeeperFactory(DjangoModelFactory):
    username = factory.Sequence(lambda n: f"helper{n}")
    password = factory.django.Password(PASSWORD)

    class Meta:
        model = User


class OrganizerFactory(ScorekeeperFactory):
    is_staff = is_superuser = True


class SeasonFactory(DjangoModelFactory):
    slug = factory.Sequence(lambda n: f"season-{n}")
    name = factory.LazyAttribute(lambda season: season.slug.replace("-", " ").title())

    class Meta:
        model = Season


class PlayerFactory(DjangoModelFactory):
    name = factory.Sequence(lambda n: f"Player {n}")

    class Meta:
        model = Player


def player(name):
    return Player.objects.filter(key=names.key(name)).first() or PlayerFactory(name=name)


def counting(text):
    """`"Ada Bram=Cleo Dario"` is the places 1, 2, 2, 4."""
    places = {}
    for tied in text.split():
        places |= dict.fromkeys(tied.split("="), len(places) + 1)
    return places


class ResultFactory(DjangoModelFactory):
    player = factory.SubFactory(PlayerFactory)

    class Meta:
        model = Result


class TableFactory(DjangoModelFactory):
    """`places` is a place for each name, or text for `counting`."""

    season = factory.SubFactory(SeasonFactory)
    played_at = START
    places = "Ada Bram Cleo Dario"

    class Meta:
        model = Table

    @classmethod
    def _create(cls, model_class, places, **fields):
        with writing():
            table = super()._create(model_class, **fields)
            for name, place in (counting(places) if isinstance(places, str) else places).items():
                ResultFactory(table=table, player=player(name), place=place)
        table.refresh_from_db()
        return table


class AdjustmentFactory(DjangoModelFactory):
    season = factory.SubFactory(SeasonFactory)
    player = factory.SubFactory(PlayerFactory)
    played_at = day(-30)
    points = "10.00"
    reason = "Carried over"

    class Meta:
        model = Adjustment


class BracketFactory(DjangoModelFactory):
    """`entrants` is their names, or how many to call P1, P2…"""

    slug = factory.Sequence(lambda n: f"cup-{n}")
    name = factory.LazyAttribute(lambda bracket: bracket.slug.replace("-", " ").title())
    entrants = 8

    class Meta:
        model = Bracket

    @classmethod
    def _create(cls, model_class, entrants, **fields):
        if isinstance(entrants, int):
            entrants = [f"P{seed}" for seed in range(1, entrants + 1)]
        bracket = model_class(**fields)
        making.create(bracket, entrants, by="A test")
        return bracket


def drawn_field(season, who):
    """Checks these names in, and draws their seats."""
    people = [player(name) for name in who]
    for person in people:
        nights.check_in(season, person, "here", by="A test")
    return field.draw(season, [person.pk for person in people], by="A test")


def phone_of(name, host):
    """A browser that has scanned tonight's code for a season or bracket, and taken this name."""
    client, secret = Browser(), new_secret()
    client.cookies[COOKIE] = secret
    phone = phones.let_in(codes.open_night(host, by="A test").code, secret)
    assert phones.take_name(phone, player(name))
    return client


def bot(name="Desk bot"):
    """A program with a new API key. It has no cookie and no CSRF token."""
    secret = keys.make(name, by="A test")
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def visit_as(name, host):
    return phones.visit_of(Phone.with_secret(phone_of(name, host).cookies[COOKIE].value))


def open_table(season, who):
    """Checks these names in, and seats them together."""
    people = [player(name) for name in who]
    with writing():
        for person in people:
            nights.check_in(season, person, "here", by="A test")
        return playing.seat_together(season, [person.pk for person in people])


def crowd(season, size, rounds=()):
    """Guest 0, Guest 1… in bulk. With `rounds`, a status each, they have come and sit in fours."""
    with writing():
        ledger.touch(season.pk)
        guests = Player.objects.bulk_create(
            Player(name=f"Guest {n}", key=f"guest {n}", bare_name=f"guest {n}") for n in range(size)
        )
        Member.objects.bulk_create(Member(season=season, player=guest) for guest in guests)
        if rounds:
            CheckIn.objects.bulk_create(
                CheckIn(season=season, night=this_night(), player=guest) for guest in guests
            )
        for status in rounds:
            now = timezone.now()
            facts = {"season": season, "played_at": now, "night": night_of(now), "status": status}
            tables = Table.objects.bulk_create(Table(**facts) for _ in range(size // 4))
            Result.objects.bulk_create(
                Result(
                    table=tables[n // 4],
                    player=guest,
                    place=None if status == "open" else n % 4 + 1,
                )
                for n, guest in enumerate(guests)
            )


def picture(size=(60, 30), colour="navy", kind="PNG", mode="RGB"):
    file = io.BytesIO()
    Image.new(mode, size, colour).save(file, kind)
    return file.getvalue()


def connected_chat(address="json://127.0.0.1/never-posted-to", topics=None, private=()):
    everything = ["seatings", "calls", "results", "recap"]
    chat.change(chat.Address(address, "JSON"), topics or everything, private, by="olive")


def named_league(**values):
    """A league that has set all of its name and look."""
    everything = {
        "name": "<b>Al</b>'s Table Games",
        "colour": "#7a1f3d",
        "night": date(2026, 1, 5),
        "repeats": 7,
        "place": "The back room",
        "house_rules": "# Manners\n- Phones face down\n- <b>Al</b> deals",
        "links": "Our chat https://chat.example/club",
    }
    change_identity(everything | values, logo=logos.read(io.BytesIO(picture())), by="olive")
