"""An uploaded logo, checked and encoded again, so that nothing else in its file is ever served."""

import io
from typing import IO, TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES = 5_000_000
MOST_PIXELS = 16_000_000
FORMATS = ["PNG", "JPEG", "WEBP", "GIF"]
BANNER, ICON, ICON_MARGIN = (480, 160), 512, 48


class Logo(NamedTuple):
    """Two PNGs: one for the top of a page, and a square one for home screens and previews."""

    banner: bytes
    icon: bytes


def _too_large() -> Refused:
    message = _("That logo is too large. The most is %(size)s MB and %(pixels)s megapixels.")
    return Refused(message % {"size": MOST_BYTES // 10**6, "pixels": MOST_PIXELS // 10**6})


def _in_full_colour(picture: "Image") -> "Image":
    """Pillow alone would make white of every 16-bit grey above 255."""
    if picture.mode != "I;16":
        return picture.convert("RGBA")
    clear = picture.info.pop("transparency", None)
    greys, levels = picture.convert("I"), range(2**16)
    coloured = greys.point([level >> 8 for level in levels], "L").convert("RGBA")
    coloured.putalpha(greys.point([0 if level == clear else 255 for level in levels], "L"))
    return coloured


def _open(content: bytes) -> "Image":
    from PIL import Image, ImageOps  # Only now, since a worker rarely needs its memory.

    try:
        picture = Image.open(io.BytesIO(content), formats=FORMATS)
        if picture.width * picture.height > MOST_PIXELS:
            raise _too_large()
        picture.draft(None, (2 * ICON, 2 * ICON))  # A JPEG can be read at a smaller size.
        # First, because shrinking would blur a colour that stands for see-through.
        coloured = _in_full_colour(picture)
        coloured.thumbnail((ICON, ICON))
        return ImageOps.exif_transpose(coloured)
    except Image.DecompressionBombError as error:
        raise _too_large() from error
    except (OSError, ValueError, SyntaxError) as error:
        message = _("That file is not a PNG, JPEG, WebP or GIF picture, or it is damaged.")
        raise Refused(message) from error


def _backdrop(picture: "Image") -> str:
    """A white logo with see-through parts would vanish on white."""
    from PIL import ImageStat

    opacity = picture.getchannel("A")
    if not opacity.getbbox():
        raise Refused(_("That picture is wholly see-through."))
    is_see_through = ImageStat.Stat(opacity).mean[0] < 250
    is_light = ImageStat.Stat(picture.convert("L"), opacity).mean[0] > 200
    return "#1b1b1b" if is_see_through and is_light else "white"


def _png(picture: "Image", size: tuple[int, int], backdrop: str) -> bytes:
    from PIL import Image

    sheet, file = Image.new("RGB", size, backdrop), io.BytesIO()
    corner = (size[0] - picture.width) // 2, (size[1] - picture.height) // 2
    sheet.paste(picture, corner, mask=picture)
    sheet.save(file, "PNG")
    return file.getvalue()


def read(file: IO[bytes]) -> Logo:
    from PIL import ImageOps

    content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise _too_large()
    picture = _open(content)
    backdrop, inner = _backdrop(picture), ICON - 2 * ICON_MARGIN
    if max(picture.size) > 20 * min(picture.size):
        raise Refused(_("That picture is too thin to show as a logo."))
    banner = ImageOps.contain(picture, BANNER)
    icon = ImageOps.contain(picture, (inner, inner))
    return Logo(_png(banner, banner.size, backdrop), _png(icon, (ICON, ICON), backdrop))
