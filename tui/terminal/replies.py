"""Keeping the terminal's replies from being taken for keys.

Over a slow link a reply can come late and in pieces, and `Gi=31;OK`, read as keys, rates a picture.
"""

import regex

ESCAPE = "\x1b"
ESCAPE_SECONDS = 0.05
"""A lone escape that nothing follows for this long is the Escape key."""
STALE_SECONDS = 5.0
"""After this long, the rest of a reply is given up on, lest it swallow what the user types."""

SEQUENCE = regex.compile(
    r"""\x1b(?:
        (?P<reply>
            _Gi=\d+;(?:OK|E[ -~]*)\x1b\\            # kitty graphics
          | P(?:>\|[ -~]*|[01]\$r[\d;:]*m?)\x1b\\   # name and version; colour
          | \[[?>][\d;]*[cS]                        # attributes; sixel limits
          | \[[\d;:]*t                              # sizes, which may be 0 x 0
        )
      | \[\?[\d;]*\$y                               # modes, which Textual asks for
      | \[(?!\?)[0-?]*[@-~]                         # keys and the mouse
    )""",
    regex.VERBOSE,
)


class ReplyFilter:
    """Drops replies, and lets other sequences through only whole."""

    def __init__(self, unread: str = "") -> None:
        self._held = ""
        self._since = 0.0
        self._escape_was_sent = False
        self._begin_with(unread)

    def feed(self, text: str, now: float) -> str:
        """The keys in `text`. Call it with no text too, so that time can pass."""
        if now - self._since > STALE_SECONDS and self._since:
            self._held = ""
        if text or not self._since:
            self._since = now
        keys = "".join(map(self._take, text))
        if (
            self._held == ESCAPE
            and not self._escape_was_sent
            and now - self._since > ESCAPE_SECONDS
        ):
            self._escape_was_sent = True  # it stays held too: it may yet turn out to start a reply
            keys += ESCAPE
        return keys

    def _begin_with(self, unread: str) -> None:
        for character in unread:
            self._take(character)
        self._escape_was_sent = True

    def _take(self, character: str) -> str:
        held, self._held = self._held, ""
        if match := SEQUENCE.fullmatch(held + character, partial=True):
            if not match.partial:
                return "" if match["reply"] else match[0]
            self._held = held + character
            self._escape_was_sent &= bool(held)
            return ""
        if not held:
            return character
        # Two characters may be keys, such as Alt-P. More were a reply that broke off.
        keys = held[self._escape_was_sent :] if len(held) <= 2 else ""
        if len(held) > 2 and held.endswith(ESCAPE):
            self._take(ESCAPE)
        return keys + self._take(character)
