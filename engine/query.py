"""Words as people type them: what they want, and what they do not."""

import re
from typing import NamedTuple

from picsift.errors import InputError
from picsift.wording import printable

LONGEST = 2000
MOST_PHRASES = 10
# The model takes "a beach without people" for a beach with them, so the "not" is ours to read.
NEGATION = re.compile(
    r'"[^"]*"|(?:^|(?<=[\s,;(]))((?:(?:but|and)\s+)?(?:not|without))(?=[\s:]|$)', re.I
)


class Query(NamedTuple):
    wanted: str
    """Empty if the words only say what is not wanted."""
    unwanted: tuple[str, ...]

    @property
    def phrases(self) -> list[str]:
        return [phrase for phrase in (self.wanted, *self.unwanted) if phrase]


def parse(text: str) -> Query:
    if not isinstance(text, str) or not any(map(str.isalnum, text)):
        raise InputError("There are no words to search by. Say what the pictures show.")
    if printable(text := tidy(text)) != text:
        raise InputError("The words hold characters that are not text. Type them again.")
    cuts = [match.span() for match in NEGATION.finditer(text) if match[1]]
    if len(text) > LONGEST or len(cuts) >= MOST_PHRASES:
        raise InputError("These words are too long. Say it in about 50 or fewer.")
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    wanted, *unwanted = (
        text[a:b].strip(" ,;:()") for a, b in zip(edges[::2], edges[1::2], strict=True)
    )
    if not all(unwanted):
        raise InputError("Say what you do not want after 'not', or put the words in \"quotes\".")
    return Query(wanted, tuple(unwanted))


def tidy(text: str) -> str:
    return " ".join(text.split())
