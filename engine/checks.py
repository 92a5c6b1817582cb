"""Checks on the numbers that callers pass in."""

from numbers import Integral

from picsift.errors import InputError


def whole_number(name: str, value: int, least: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) < 2**63:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)
