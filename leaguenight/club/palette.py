"""Readable colours for both themes, from the one that a league chose.

Each keeps that colour's hue, and is made darker or lighter only as far as its text needs.
"""

import colorsys
from typing import NamedTuple

WHITE, GOLD = "#ffffff", "#f0c35a"
# The theme's other backgrounds that a link or a button's outline may stand on.
LIGHT_NOTE, DARK_NOTE = "#fdf5dd", "#302a15"
# WCAG's AA asks for 4.5.
READABLE = 4.8
STEP = 0.005
# Red lies outside these two, as parts of the colour wheel.
ORANGE_HUE, PURPLE_HUE = 40 / 360, 310 / 360


def channels(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red, green, blue


def _luminance(colour: str) -> float:
    parts = [value / 255 for value in channels(colour)]
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


class Shade(NamedTuple):
    hue: float
    lightness: float
    saturation: float

    @classmethod
    def of(cls, colour: str) -> "Shade":
        return cls(*colorsys.rgb_to_hls(*(value / 255 for value in channels(colour))))

    def __str__(self) -> str:
        return "#" + bytes(round(part * 255) for part in colorsys.hls_to_rgb(*self)).hex()

    def at(self, lightness: float) -> "Shade":
        return self._replace(lightness=min(1, max(0, lightness)))

    def muted(self, lightness: float, saturation: float) -> "Shade":
        return Shade(self.hue, lightness, min(self.saturation, saturation))

    def readable_with(self, *others: "Shade | str") -> "Shade":
        """`others` are all light, or all dark."""
        step = -STEP if _luminance(str(others[0])) > 0.3 else STEP
        shade = self
        while any(contrast(str(shade), str(other)) < READABLE for other in others):
            shade = shade.at(shade.lightness + step)
        return shade


class Theme(NamedTuple):
    """The colours of `static/css/theme.css` that follow the league's."""

    felt: Shade
    felt_raised: Shade
    mark: Shade
    page: Shade
    surface: Shade
    tint: Shade
    border: Shade
    text: Shade
    quiet: Shade
    accent: Shade
    on_accent: Shade

    def declarations(self) -> str:
        link = ", ".join(map(str, channels(str(self.accent))))
        values = {
            "felt": self.felt,
            "felt-raised": self.felt_raised,
            "mark": self.mark,
            "surface": self.surface,
            "tint": self.tint,
            "accent": self.accent,
            "on-accent": self.on_accent,
            "bs-body-bg": self.page,
            "bs-body-color": self.text,
            "bs-secondary-color": self.quiet,
            "bs-border-color": self.border,
            "bs-link-color-rgb": link,
            "bs-link-hover-color-rgb": link,
        }
        return " ".join(f"--{name}: {value};" for name, value in values.items())


def _is_bright(colour: str) -> bool:
    return contrast(colour, WHITE) < 3


def _for_buttons(colour: str) -> Shade:
    """Pink or peach made dark enough for white text is the red of an error, unless it is greyed."""
    chosen = Shade.of(colour)
    is_reddish = not ORANGE_HUE < chosen.hue < PURPLE_HUE
    return chosen.muted(chosen.lightness, 0.15) if _is_bright(colour) and is_reddish else chosen


def light(colour: str) -> Theme:
    chosen = Shade.of(colour)
    # Yellow made dark enough for white text is mud, so a bright colour marks a dark masthead.
    is_bright = _is_bright(colour)
    raised = chosen.muted(0.2, 0.15) if is_bright else chosen.readable_with(GOLD)
    tint = chosen.muted(0.94, 0.35)
    return Theme(
        felt=raised.at(raised.lightness * 0.75),
        felt_raised=raised,
        mark=chosen.readable_with(raised, DARK_NOTE) if is_bright else Shade.of(GOLD),
        page=chosen.muted(0.965, 0.15),
        surface=Shade.of(WHITE),
        tint=tint,
        border=chosen.muted(0.86, 0.1),
        text=chosen.muted(0.12, 0.15),
        quiet=chosen.muted(0.35, 0.08).readable_with(tint, LIGHT_NOTE),
        accent=_for_buttons(colour).readable_with(tint, LIGHT_NOTE),
        on_accent=Shade.of(WHITE),
    )


def dark(colour: str) -> Theme:
    chosen, by_day = Shade.of(colour), light(colour)
    tint = chosen.muted(0.16, 0.18)
    return by_day._replace(
        felt=by_day.felt.at(min(by_day.felt.lightness, 0.13)),
        page=chosen.muted(0.075, 0.15),
        surface=chosen.muted(0.115, 0.15),
        tint=tint,
        border=chosen.muted(0.22, 0.12),
        text=chosen.muted(0.92, 0.1),
        quiet=chosen.muted(0.7, 0.08).readable_with(tint, DARK_NOTE),
        accent=_for_buttons(colour).at(max(chosen.lightness, 0.65)).readable_with(tint, DARK_NOTE),
        on_accent=chosen.muted(0.075, 0.6),
    )


def stylesheet(colour: str) -> str:
    return (
        f":root {{ {light(colour).declarations()} }}\n"
        f'@media screen {{ :root[data-bs-theme="dark"] {{ {dark(colour).declarations()} }} }}\n'
    )
