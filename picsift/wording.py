"""Text for people to read, in the app and on the command line."""

import re

# Control codes, line separators, direction overrides, bytes that were no text at all, and the
# private planes, whose characters stand for pictures.
UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\U000f0000-\U0010ffff]"
)


def printable(text: object) -> str:
    """Text that cannot act on a terminal: each such character is spelled out as an escape."""
    return UNPRINTABLE.sub(lambda match: _escape(match[0]), str(text))


def from_printable(text: str) -> str:
    """A path again, from one whose line breaks and stray bytes were spelled out."""
    text = re.sub(r"\\x([89a-f][0-9a-f])", lambda match: chr(0xDC00 + int(match[1], 16)), text)
    return text.replace(r"\n", "\n")


def _escape(character: str) -> str:
    is_raw_byte = "\udc80" <= character <= "\udcff"
    return f"\\x{ord(character) - 0xDC00:02x}" if is_raw_byte else ascii(character)[1:-1]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def about(low: int, high: int) -> str:
    """A rough range, in no more digits than it deserves: "about 20-140"."""
    low, high = (int(float(f"{end:.2g}")) for end in (low, high))
    return f"about {low:,}-{high:,}" if low < high else f"about {high:,}"
