"""Reads a date as programs and people spell it, and refuses one that could mean two things."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Literal, TypeAlias

from dateutil import parser

from memory_core.model import moment_at

DateOrder: TypeAlias = Literal["day-first", "month-first"]

MAX_LENGTH = 80
EARLIEST = 10**8  # seconds since 1970; a smaller number is a count of something else
LATEST = 10**11  # and a larger one is in milliseconds, or finer

# Names that mean one thing. CST, IST and BST do not.
_HOURS_EAST = {"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_HOURS_EAST |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AEST": 10, "AEDT": 11}
_NUMBER = re.compile(r"\d{9,}(\.\d+)?")
_YEAR_FIRST = re.compile(r"\d{4}")
# dateutil would read GMT+2 as POSIX does, two hours west.
_AROUND_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|\s*\([^()]*\)$")
# The readings to try, as whether the day comes first, and whether a short year does.
_ORDERS = {"day-first": [(True, False)], "month-first": [(False, False)]}
_ANY_ORDER = [(False, False), (True, False), (False, True)]
_BLANKS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001


def moment_of(value: object, order: DateOrder | None = None) -> datetime | None:
    """None where no date is given. A time without a zone is in UTC. Raises `ValueError` with the cause."""
    if isinstance(value, str):
        value = " ".join(value.split())
    if value is None or value in ("", 0):
        return None
    try:
        if isinstance(value, str) and len(value) <= MAX_LENGTH:
            moment = _counted(float(value)) if _NUMBER.fullmatch(value) else _spelt(value, order)
        elif isinstance(value, int | float):
            moment = _counted(value)
        else:
            raise ValueError("the date is neither a number nor a short text")
        if 1000 <= moment.year <= 9000:
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except ArithmeticError:
        pass
    raise ValueError("the date is out of range")


def _counted(number: float) -> datetime:
    for per_second in (1, 10**3, 10**6, 10**9):
        if EARLIEST * per_second <= number < LATEST * per_second:
            return moment_at(number / per_second)
    raise ValueError("the date is a number, but no count of seconds since 1970")


def _spelt(text: str, order: DateOrder | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    plain = _AROUND_OFFSET.sub("", text)
    orders = [(False, False)] if _YEAR_FIRST.match(plain) else _ORDERS.get(order or "", _ANY_ORDER)
    try:
        # Parts that the text lacks come from the blank, so two blanks show whether it lacks any.
        [first, *others], [on_other_blank, *_] = (
            [parser.parse(plain, default=blank, dayfirst=day, yearfirst=year, tzinfos=_zone) for day, year in orders]
            for blank in _BLANKS
        )
    except LookupError:
        raise ValueError("the date's time zone is unknown or ambiguous; give an offset such as +02:00") from None
    except ValueError:
        raise ValueError("the date cannot be read; write it as 2024-03-14T09:30:00Z") from None
    if first != on_other_blank:
        raise ValueError(f"the date {text!r} lacks its year, month or day")
    if any(other != first for other in others):
        raise ValueError(f"the date {text!r} is ambiguous; set `dates` to day-first or month-first")
    return first


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    return None if name is None else timezone(timedelta(hours=_HOURS_EAST[name]))
