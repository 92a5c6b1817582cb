"""What users may call the things that they store."""

import itertools
from collections.abc import Iterator

from picsift.errors import InputError
from picsift.wording import printable

LONGEST_NAME = 200


def valid_name(name: str) -> str:
    if (
        not (isinstance(name, str) and name.strip() and printable(name) == name)
        or len(name) > LONGEST_NAME
    ):
        raise InputError(f"A name must be 1 to {LONGEST_NAME} printable characters.")
    return name


def numbered(name: str) -> Iterator[str]:
    """The name, and then those to try if it is taken."""
    return itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
