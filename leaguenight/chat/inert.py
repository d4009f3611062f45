"""Text that no chat takes for a mention, a link or markup.

Each service has an escape of its own, or none, and Apprise leaves many of them alone. So the signs
themselves are swapped for ones that look the same, or parted from what follows them.
"""

import re

GAP = "\u200b"  # A space without width.

_LOOKALIKES = dict(zip("@#*_~`|<>[]\\", "＠＃＊＿～｀｜＜＞［］＼", strict=True))
_MARKUP = re.compile(
    r"[@#*~`<>\[\]\\]"
    # Many gamers' tags have one of these alone, as in dark_lord or TSM | Ada, where it is harmless.
    r"|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])"
    r"|(?<=\|)\||\|(?=\|)"
)
_OPENERS = re.compile(
    r"[＠＃:&${](?=\S)"  # As in :smile: and &lt;. Some services take a wide ＠ for a plain one.
    r"|[./](?=[^\W\d])"  # As in example.com and /command.
)
_LISTS_AND_COMMANDS = re.compile(r"^(?=[-+=!/.|]|\d+[.)] )", re.MULTILINE)


def inert(text: str) -> str:
    text = _MARKUP.sub(lambda found: _LOOKALIKES[found[0]], text)
    text = _OPENERS.sub(lambda found: found[0] + GAP, text)
    return _LISTS_AND_COMMANDS.sub(GAP, text)
