"""What numbers say: how many, how much, and when."""

from collections.abc import Callable
from fractions import Fraction

from featurealg.english.quantities import Quantity, base_unit
from featurealg.logic.formulas import SCALE, Amount, Count, Formula, Not, Some, Symbol, Term, conjoined
from featurealg.logic.intervals import Interval
from featurealg.sentences.drafts import Assumption, Either, Occasion
from featurealg.sentences.readers.reader import NotUnderstoodError

#: The unit in which each of these scales is kept, so that a measure on it can be set against a comparison.
_OWN_UNITS = {"old": "month", "heavy": "kilogram", "expensive": "dollar", "fast": "meter / second"}
_OWN_UNITS |= dict.fromkeys(("tall", "long", "high", "wide", "deep", "thick"), "meter")
#: The scale that a bare measure is on: "the fee is $5".
_SCALE_OF_UNIT = {"kilogram": "heavy", "dollar": "expensive"}
#: Adjectives of which more is a lower measure.
REVERSED = {"young": "old", "light": "heavy", "cheap": "expensive", "slow": "fast"}
#: Verbs whose object is their subject's measure.
MEASURING = {"weigh": "heavy", "cost": "expensive", "last": "lasting", "take": "lasting"}


def range_of(quantity: Quantity) -> Interval:
    """Return the values that a quantity allows, in its base unit."""
    if quantity.sign == "about":
        raise NotUnderstoodError
    if quantity.until is not None:
        values = Interval((quantity.number, 0), (quantity.until, 0 if quantity.sign == "between" else -1))
    else:
        values = Interval.of(quantity.sign.replace("exactly", "="), quantity.number)
    return values.scaled(base_unit(quantity.unit)[1])


def amount(quantity: Quantity, term: Term, at: int, scale: str = "", sign: str = "") -> Amount:
    """Return that a term has a measure, or with `sign` that it has more or less than that."""
    if scale == "old" and not quantity.unit:
        quantity = quantity._replace(unit="year")
    if sign and quantity.sign != "=":
        raise NotUnderstoodError
    unit = base_unit(quantity.unit)[0]
    scale = scale or _SCALE_OF_UNIT.get(unit, "")
    word = scale if _OWN_UNITS.get(scale) == unit else f"{scale} in {unit}" if scale and unit else scale or unit
    values = range_of(quantity._replace(sign=sign or quantity.sign))
    return Amount(Symbol(word or "number", SCALE), (term,), "", (at,), values)


def when(preposition: str, quantity: Quantity, term: Term, places: tuple[int, ...]) -> Amount:
    """Return that an event is in, before or after a time."""
    span = range_of(quantity)
    times = {
        "in": span,
        "on": span,
        "at": span,
        "during": span,
        "between": span,
        "before": span.below(),
        "after": span.above(),
    }
    times["by"] = Interval(high=span.high)
    if preposition not in times:
        raise NotUnderstoodError
    return Amount(Symbol(quantity.unit, SCALE), (term,), "", places, times[preposition])


def has_measures(scale: str) -> bool:
    return scale in _OWN_UNITS


def counted(quantity: Quantity, variable: Term, at: int, said: str) -> Callable[[Formula], Formula]:
    """Return what makes a claim of how many things a formula holds of."""
    values = range_of(quantity)
    if values.low == values.high and (quantity.number.denominator != 1 or quantity.number < 0):
        raise NotUnderstoodError
    sizes = values.whole()

    def at_least(size: Interval, body: Formula) -> Formula:
        size = size.whole()
        if size.low[0] < 1:
            raise NotUnderstoodError
        return Some(variable, body) if size == Interval.of(">=", 1) else Count(variable, body, size, places=(at,))

    if sizes.high[0] == 0:
        return lambda body: Not(Some(variable, body))
    return _bounded(quantity, sizes, at_least, said)


def measured(quantity: Quantity, variable: Term, at: int, said: str) -> Callable[[Formula], Formula]:
    """Return what makes a claim of how much stuff a formula holds of."""
    whole = amount(quantity, variable, at)

    def at_least(size: Interval, body: Formula) -> Formula:
        return Some(variable, conjoined(Amount(whole.symbol, whole.args, "", whole.places, size), body))

    return _bounded(quantity, whole.range, at_least, said)


def _bounded(
    quantity: Quantity, values: Interval, at_least: Callable[[Interval, Formula], Formula], said: str
) -> Callable[[Formula], Formula]:
    """A lower bound says that there is so much, and an upper one that there is no more."""

    def bind(body: Formula) -> Formula:
        if not values.has_high:
            return at_least(values, body)
        no_more = Not(at_least(values.above(), body))
        if not values.has_low or values.low[0] == Fraction(0):
            return no_more
        if quantity.sign != "=":
            return conjoined(at_least(values, body), no_more)
        exact = Assumption(Occasion.EXACT, f"{said} is exact, and no lower bound")
        return conjoined(at_least(values, body), Either(exact, no_more))

    return bind
