"""Ranges of numbers, held exactly."""

import math
from fractions import Fraction
from typing import NamedTuple, Self, TypeAlias

Number: TypeAlias = Fraction | int | float
#: A number, and whether the end lies just below it (-1), on it (0) or just above it (1). Ends compare as tuples do.
End: TypeAlias = tuple[Number, int]
_LEAST: End = (-math.inf, 0)
_GREATEST: End = (math.inf, 0)


class Interval(NamedTuple):
    """The numbers from `low` to `high`."""

    low: End = _LEAST
    high: End = _GREATEST

    @classmethod
    def of(cls, sign: str, value: Number) -> Self:
        """Return the numbers that are "=", "<", "<=", ">" or ">=" a value."""
        low = {"=": (value, 0), ">=": (value, 0), ">": (value, 1)}.get(sign, _LEAST)
        high = {"=": (value, 0), "<=": (value, 0), "<": (value, -1)}.get(sign, _GREATEST)
        return cls(low, high)

    @property
    def has_low(self) -> bool:
        return self.low != _LEAST

    @property
    def has_high(self) -> bool:
        return self.high != _GREATEST

    def holds(self, value: Number) -> bool:
        return self.low <= (value, 0) <= self.high

    def within(self, other: "Interval") -> bool:
        return other.low <= self.low and self.high <= other.high

    def meets(self, other: "Interval") -> bool:
        return max(self.low, other.low) <= min(self.high, other.high)

    def above(self) -> "Interval":
        """Return the numbers greater than all of these."""
        return Interval((self.high[0], self.high[1] + 1))

    def below(self) -> "Interval":
        """Return the numbers less than all of these."""
        return Interval(_LEAST, (self.low[0], self.low[1] - 1))

    def whole(self) -> "Interval":
        """Return the range of the whole numbers among these."""
        (low, after), (high, before) = self
        return Interval(
            (math.floor(low) + 1 if after else math.ceil(low), 0) if self.has_low else _LEAST,
            (math.ceil(high) - 1 if before else math.floor(high), 0) if self.has_high else _GREATEST,
        )

    def scaled(self, factor: Number) -> "Interval":
        """Return these numbers times a positive one."""
        return Interval((self.low[0] * factor, self.low[1]), (self.high[0] * factor, self.high[1]))

    def __str__(self) -> str:
        if self.low == self.high:
            return f"= {spelled(self.low[0])}"
        low = f"{'>' if self.low[1] else '≥'} {spelled(self.low[0])}" * self.has_low
        high = f"{'<' if self.high[1] else '≤'} {spelled(self.high[0])}" * self.has_high
        return ", ".join(filter(None, (low, high)))


def spelled(number: Number) -> str:
    """Return a number as a decimal if that is exact, and else as a fraction."""
    if isinstance(number, float):
        return str(number)
    decimal = f"{float(number):.15g}"
    return decimal if Fraction(decimal) == number else str(number)
