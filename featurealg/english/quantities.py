"""Numbers, measures and dates in a run of words."""

import datetime
import functools
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from text_to_num import text2num

from featurealg.english import words
from featurealg.english.constructions import keyed, phrase_set

DATE, DAY_OF_YEAR, TIME_OF_DAY, SHARE = "date", "day of the year", "time of day", "percent"
TIMES = (DATE, DAY_OF_YEAR, TIME_OF_DAY)


class Quantity(NamedTuple):
    """How a value stands to a number: "=", "exactly", "<", "<=", ">", ">=", "between", or "about" for anything vague.

    A time is a span, of days such as 20211231 or of minutes, from `number` to just before `until`.
    """

    sign: str
    number: Fraction
    unit: str = ""
    until: Fraction | None = None


_BOUNDS = keyed(
    {
        ">=": "at_least no_less_than no_fewer_than not_less_than not_fewer_than a_minimum_of",
        "<=": "at_most no_more_than not_more_than a_maximum_of no_longer_than",
        ">": "more_than greater_than over above longer_than",
        "<": "less_than fewer_than under below",
        "exactly": "exactly precisely only just",
        "about": "about around approximately roughly nearly almost up_to some ~",
    }
)
_OPENS_BOUND = frozenset(bound.split()[0] for bound in _BOUNDS)
#: These are as often prepositions or determiners.
_DOUBTFUL_BOUNDS = phrase_set("over above under below about around some")
_BOUNDS_AFTER = {"more": ">=", "less": "<=", "fewer": "<="}
_NUMBER_WORDS = phrase_set(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_DIGITS = re.compile(
    r"-?(?:[1-9]\d{0,2}(?:,\d{3}){1,6}|0|[1-9]\d{0,17})?(?:\.\d{1,18})?|\d{1,9}/[1-9]\d{0,8}", re.ASCII
)
_CURRENCIES = keyed({"dollar": "$ dollar dollars USD", "euro": "€ euro euros EUR", "pound sterling": "£ GBP"})
#: What Pint is asked about. It would also take "cats" for hundredths of a technical atmosphere.
_UNIT_NAMES = phrase_set(
    "nanosecond microsecond millisecond second minute hour day week fortnight nanometer micrometer millimeter "
    "centimeter meter kilometer millimetre centimetre metre kilometre inch foot yard mile microgram milligram gram "
    "kilogram tonne ounce milliliter liter millilitre litre gallon bit byte kilobyte megabyte gigabyte terabyte watt "
    "kilowatt megawatt volt hertz kilohertz megahertz gigahertz joule hectare acre"
)
_UNIT_SIGNS = phrase_set(
    "ns µs μs ms s sec min h hr nm µm μm mm cm m km ft µg μg mcg mg g kg lb oz ml mL L kB MB GB TB kbps Mbps Gbps "
    "W mW kW MW kWh V mV kV mA Hz kHz MHz GHz mph kph mmHg kPa kcal"
)
_RESPELLED_UNITS = {"feet": "foot", "inches": "inch", "kilo": "kilogram", "kilos": "kilogram", "lbs": "lb", "KB": "kB"}
_RESPELLED_UNITS |= {"hrs": "hr", "mins": "min", "secs": "sec", "kmph": "kph", "%": SHARE, "percent": SHARE}
#: Units that convert only among themselves, if at all: a month has no fixed number of days.
_OWN_UNITS = {"month": ("month", 1), "year": ("month", 12), "decade": ("month", 120), "century": ("month", 1200)}
_OWN_UNITS |= {unit: (unit, 1) for unit in (*_CURRENCIES.values(), "pound", "ton", "degree", SHARE, *TIMES)}
_OWN_UNITS |= {"cent": ("cent", 1)}
_MONTHS = phrase_set("January February March April May June July August September October November December")
_BEFORE_YEARS = phrase_set("in since before after until by during from")
_DIMENSIONS = phrase_set("long tall high wide deep old away")
_DECADE, _ORDINAL = re.compile(r"(1\d|20)\d0s"), re.compile(r"(1?\d|2[01])(?:st|nd|rd|th)")
_BEFORE_DURATIONS = phrase_set("for within in after take takes took lasts lasted")
_DAY, _YEAR = re.compile(r"\d\d?(?:st|nd|rd|th)?"), re.compile(r"1\d{3}|2[01]\d\d")
_CLOCK = re.compile(r"\d\d?(?::\d\d)? [ap]\.?m\.?|\d\d:\d\d", re.IGNORECASE)


def quantity_at(spelled: Sequence[str], start: int) -> tuple[int, Quantity] | None:
    """Return the quantity that starts at a word, and where it ends."""
    first = spelled[start]
    if first.isalpha() and first not in _OPENERS:
        return None
    if first == "the":
        return _era(spelled, start + 1)
    if time := _time(spelled, start):
        return time
    if first == "between" and (low := _number(spelled, start + 1)) and _word(spelled, low[0]) == "and":
        high = _measure(spelled, low[0] + 1, False)
        if high and low[1] < high[1].number and not _YEAR.fullmatch(spelled[start + 1]):
            return high[0], Quantity("between", low[1], high[1].unit, high[1].number)
    for length in (3, 2, 1) if first in _OPENS_BOUND else ():
        bound = " ".join(spelled[start : start + length])
        if bound in _BOUNDS and (found := _measure(spelled, start + length, True)):
            is_sure = found[1].unit or not start or not _word(spelled, start + length).isalpha()
            if bound not in _DOUBTFUL_BOUNDS or is_sure:
                return found[0], found[1]._replace(sign=_BOUNDS[bound])
    if not (found := _measure(spelled, start, start > 0 and spelled[start - 1] in _BEFORE_DURATIONS)):
        return None
    end, quantity = found
    if _word(spelled, end) == "or" and _word(spelled, end + 1) in _BOUNDS_AFTER:
        return end + 2, quantity._replace(sign=_BOUNDS_AFTER[spelled[end + 1]])
    return found


def is_unit(word: str) -> bool:
    return bool(_unit_name(word))


@functools.cache
def base_unit(unit: str) -> tuple[str, Fraction]:
    """Return the unit into which another converts, and how many of that it holds."""
    if unit in _OWN_UNITS or not unit:
        base, factor = _OWN_UNITS.get(unit, ("", 1))
        return base, Fraction(factor)
    if "/" in unit:
        (above, more), (under, less) = map(base_unit, unit.split("/"))
        return f"{above} / {under}", more / less
    converted = _registry().Quantity(Fraction(1), unit).to_base_units()
    powers = sorted(converted.unit_items(), key=lambda item: (item[1] < 0, item[0]))
    parts = [("/ " if power < 0 else "") + name + (f"^{abs(power)}" * (abs(power) > 1)) for name, power in powers]
    return " ".join(parts), Fraction(converted.magnitude)


@functools.cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)


def _word(spelled: Sequence[str], at: int) -> str:
    return spelled[at] if at < len(spelled) else ""


def _unit_name(word: str) -> str:
    if word.count("/") == 1:
        parts = [_unit_name(part) for part in word.split("/")]
        return "/".join(parts) if all(parts) else ""
    if word in _UNIT_SIGNS or word in _CURRENCIES or word in _RESPELLED_UNITS:
        return _CURRENCIES.get(word) or _RESPELLED_UNITS.get(word, word)
    singular = word.replace("centuries", "century").removesuffix("s")
    return singular if singular in _UNIT_NAMES or (singular in _OWN_UNITS and singular not in TIMES) else ""


def _measure(spelled: Sequence[str], at: int, takes_article: bool) -> tuple[int, Quantity] | None:
    """Read a number with its unit, if it has one. With `takes_article`, "an hour" is one."""
    if _word(spelled, at) in ("$", "€", "£") and (found := _number(spelled, at + 1)):
        return found[0], Quantity("=", found[1], _CURRENCIES[spelled[at]])
    if part := _part(spelled, at):
        end, number = part
        after = end + (_word(spelled, end) == "of")
        if _word(spelled, after) == "a" and (unit := _unit_name(_word(spelled, after + 1))):
            return after + 2, Quantity("=", number, unit)
        return (end, Quantity("=", 100 * number, SHARE)) if after > end else None
    found = _number(spelled, at)
    if not found and takes_article and _word(spelled, at) == "a" and is_unit(_word(spelled, at + 1)):
        following = _word(spelled, at + 2)
        found = (
            (at + 1, Fraction(1))
            if not following.isalpha() or following in words.FUNCTION_WORDS | _DIMENSIONS
            else None
        )
    if not found:
        return None
    end, number = found
    if unit := _unit_name(_word(spelled, end)):
        end += 1
        if _word(spelled, end) in ("per", "/") and "/" not in unit + (under := _unit_name(_word(spelled, end + 1))):
            unit, end = (f"{unit}/{under}", end + 2) if under else (unit, end)
    return end, Quantity("=", number, unit)


def _part(spelled: Sequence[str], at: int) -> tuple[int, Fraction] | None:
    if _word(spelled, at) == "half":
        return at + 1, Fraction(1, 2)
    above = (at + 1, Fraction(1)) if _word(spelled, at) == "a" else _number(spelled, at)
    if above and (under := _PARTS.get(_word(spelled, above[0]).removesuffix("s"))):
        return (above[0] + 1, above[1] / under) if _word(spelled, above[0] + 1) == "of" else None
    return above if above and "/" in "".join(spelled[at : above[0]]) and _word(spelled, above[0]) == "of" else None


def _number(spelled: Sequence[str], at: int) -> tuple[int, Fraction] | None:
    first = _word(spelled, at).replace("−", "-")
    if first.strip("-") and _DIGITS.fullmatch(first):
        end, number = at + 1, Fraction(first.replace(",", ""))
        if first.isdigit() and _word(spelled, end) == "/" and _DIGITS.fullmatch(f"{first}/{_word(spelled, end + 1)}"):
            return end + 2, number / int(spelled[end + 1])
    elif first == "a" and _word(spelled, at + 1) in _MULTIPLES:
        end, number = at + 1, Fraction(1)
    elif first.partition("-")[0] in _NUMBER_WORDS and (written := _written_number(spelled, at)):
        end, number = written
    else:
        return None
    while _word(spelled, end) in _MULTIPLES:
        end, number = end + 1, number * _MULTIPLES[spelled[end]]
    return end, number


def _written_number(spelled: Sequence[str], at: int) -> tuple[int, Fraction] | None:
    end = at
    while (word := _word(spelled, end)).partition("-")[0] in _NUMBER_WORDS or word in _MULTIPLES or word == "and":
        end += 1
    for last in range(end, at, -1):
        is_list = any(spelled[i] == "and" and spelled[i - 1] not in _MULTIPLES for i in range(at, last))
        if spelled[last - 1] != "and" and not is_list:
            try:
                return last, Fraction(text2num(" ".join(spelled[at:last]), "en"))
            except ValueError:
                continue
    return None


def _time(spelled: Sequence[str], start: int) -> tuple[int, Quantity] | None:
    """Read a date or a time of day. "01/02/2024" is not read, since it may be in January or in February."""
    ahead = [*spelled[start : start + 4], "", "", ""]
    shape = "".join(
        "M"
        if word in _MONTHS
        else "Y"
        if _YEAR.fullmatch(word)
        else "D"
        if _DAY.fullmatch(word)
        else word[:1] * (word == ",") or "?"
        for word in ahead
    )
    if shape[0] == "Y" and start and spelled[start - 1] in _BEFORE_YEARS and not _counts(ahead[1]):
        return start + 1, _years(int(ahead[0]), int(ahead[0]) + 1)
    if shape.startswith("Y?Y") and ahead[1] == "and" and spelled[start - 1] == "between" and not _counts(ahead[3]):
        return (start + 3, _years(int(ahead[0]), int(ahead[2]) + 1)) if ahead[0] < ahead[2] else None
    if ahead[0] == "noon" and start and spelled[start - 1] in _BEFORE_YEARS | {"at"} and not _counts(ahead[1]):
        return start + 1, _minute(12, 0)
    clock = next((length for length in (2, 1) if _CLOCK.fullmatch(" ".join(ahead[:length]))), 0)
    form = re.match("MD,Y|MDY|DMY|MY|MD|DM", shape)
    length = clock or (form.end() if form else int(bool(re.fullmatch(r"\d{4}-\d\d-\d\d", ahead[0]))))
    if not length:
        return None
    import dateutil.parser

    try:  # A leap year stands in where none is given.
        moment = dateutil.parser.parse(" ".join(ahead[:length]).lower(), default=datetime.datetime(2000, 1, 1))
    except (ValueError, OverflowError):
        return None
    if clock:
        return start + length, _minute(moment.hour, moment.minute)
    day, is_month = moment.date(), shape.startswith("MY")
    until = (day + datetime.timedelta(31)).replace(day=1) if is_month else day + datetime.timedelta(1)
    return start + length, _span(DAY_OF_YEAR if form and "Y" not in form[0] else DATE, day, until)


def _era(spelled: Sequence[str], at: int) -> tuple[int, Quantity] | None:
    """Read "1970s" or "19th century". Years on which people disagree, such as 1900, are in no century."""
    word = _word(spelled, at)
    if _DECADE.fullmatch(word) and word[2] != "0":
        return at + 1, _years(int(word[:4]), int(word[:4]) + 10)
    if _ORDINAL.fullmatch(word) and _word(spelled, at + 1) == "century" and _word(spelled, at + 2) not in ("BC", "BCE"):
        return (at + 2, _years(100 * int(word[:-2]) - 99, 100 * int(word[:-2]))) if int(word[:-2]) else None
    return None


def _minute(hour: int, minute: int) -> Quantity:
    first = Fraction(60 * hour + minute)
    return Quantity("=", first, TIME_OF_DAY, first + 1)


def _years(first: int, until: int) -> Quantity:
    return _span(DATE, datetime.date(first, 1, 1), datetime.date(until, 1, 1))


def _counts(word: str) -> bool:
    """Return whether a number before a word may be how many there are, as in "in 2000 cases"."""
    return is_unit(word) or word == "of" or (word.isalpha() and word.islower() and word not in words.FUNCTION_WORDS)


def _day(day: datetime.date) -> Fraction:
    return Fraction(10_000 * day.year + 100 * day.month + day.day)


def _span(unit: str, first: datetime.date, until: datetime.date) -> Quantity:
    return Quantity("=", _day(first), unit, _day(until))


_OPENERS = _OPENS_BOUND | _NUMBER_WORDS | _MONTHS | phrase_set("between half a the noon")
