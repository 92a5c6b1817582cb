"""Checks on the numbers that callers pass in."""

from numbers import Integral, Real

from picsift.errors import InputError


def whole_number(name: str, value: int, least: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) < 2**63:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def share(name: str, value: float) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise InputError(f"{name} must lie between 0 and 1, such as 0.05, not {value!r}.")
    return float(value)
