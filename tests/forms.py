"""Reads a page's forms and sends them, as a browser without scripts would."""

from dataclasses import dataclass, field
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile


@dataclass
class Form:
    url: str
    values: dict
    buttons: dict  # What each one sends, by its words.
    pressed: str = ""
    entered: dict = field(default_factory=dict)

    def data(self, **entered):
        values = self.values | self.buttons.get(self.pressed, {}) | self.entered | entered
        return {name: _sent(value) for name, value in values.items() if value is not None}

    def enter(self, values):
        self.entered |= values


def _sent(value):
    """A file is entered as its name and its content. None unticks a box."""
    return SimpleUploadedFile(*value) if isinstance(value, tuple) else value


def _values(control):
    if control.name == "textarea":
        return [control.text.removeprefix("\n")]
    if control.name == "select":
        first = [] if control.has_attr("multiple") else control.select("option")[:1]
        return [option["value"] for option in control.select("option[selected]") or first]
    if control.get("type") in ("checkbox", "radio"):
        return [control.get("value", "on")] if control.has_attr("checked") else []
    return [] if control.get("type") in ("submit", "file") else [control.get("value", "")]


def forms_on(page, within="body"):
    here = page.wsgi_request.get_full_path()
    for element in BeautifulSoup(page.text, "html.parser").select(f"{within} form[method=post]"):
        values, buttons = {}, {}
        for control in element.select("input[name], select[name], textarea[name]"):
            if found := _values(control):
                values.setdefault(control["name"], []).extend(found)
        for button in element.select("button, input[type=submit]"):
            label = " ".join((button.text or button.get("value", "")).split())
            sends = {button["name"]: button.get("value", "")} if button.has_attr("name") else {}
            buttons.setdefault(label, sends)
        yield Form(urljoin(here, element.get("action", "")), values, buttons)


def form_on(page, button):
    """The first form with a button whose words start so, ready to be sent by that button."""
    found = list(forms_on(page))
    for form in found:
        for label in form.buttons:
            if label.startswith(button):
                form.pressed = label
                return form
    raise AssertionError(f"No button {button!r} in {[list(form.buttons) for form in found]}")


def send(client, form, **entered):
    return client.post(form.url, form.data(**entered), follow=True)
