"""Finds the stretches of time that an English text names, read against the day on which it was said."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from memory_core.language.words import spelled_numbers


@dataclass(frozen=True, slots=True)
class Period:
    """From one day to another, both included. `yearless` marks a guess at the year, as in "in June"."""

    first: date
    last: date
    yearless: bool = False

    @property
    def is_dated(self) -> bool:
        """Or else all that is known is its last day."""
        return self.first != date.min

    def __str__(self) -> str:
        """No more exactly than it is known: "2019", "March 2025", "by 4 March 2025"."""
        first, last = (f"{day.day} {day:%B %Y}" for day in (self.first, self.last))
        if not self.is_dated:
            return f"by {last}"
        if (self.first.month, self.first.day, self.last.month, self.last.day) == (1, 1, 12, 31):
            return " to ".join(map(str, sorted({self.first.year, self.last.year})))
        if self.first.day == 1 and self.last == _months(self.first.year, self.first.month).last:
            return f"{self.first:%B %Y}"
        return last if first == last else f"between {first} and {last}"


def local_day(moment: datetime, timezone: str | None) -> date:
    return moment.astimezone(ZoneInfo(timezone or "UTC")).date()


def periods(text: str, today: date) -> list[Period]:
    return split_periods(text, today)[0]


def named_days(text: str, today: date) -> dict[str, date]:
    """The day that each "tomorrow" and "yesterday" in a text stands for."""
    return {name: today + timedelta(NAMED_DAYS[name]) for name in _NAMED_DAY.findall(text.lower())}


MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
SEASONS = {"spring": 3, "summer": 6, "fall": 9, "autumn": 9, "winter": 12}  # the month each begins, in the north
NAMED_DAYS = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1, "day after tomorrow": 2}
STEPS = {"last": -1, "past": -1, "previous": -1, "this past": -1, "this": 0, "next": 1, "coming": 1}
AMOUNTS = {"a": 1, "an": 1, "a couple": 2, "a couple of": 2, "a few": 3, "few": 3, "several": 4}
AMOUNTS |= spelled_numbers()

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_STEP = rf"(?P<step>{'|'.join(sorted(STEPS, key=len, reverse=True))})"
_AMOUNT = rf"(?P<amount>\d{{1,3}}|{'|'.join(sorted(AMOUNTS, key=len, reverse=True))})"
_UNIT = r"(?P<unit>day|weekend|week|month|year)s?"
_SEASON = rf"(?P<season>{'|'.join(SEASONS)})"
_WEEKDAY = r"(?P<weekday>mon|tue|wed|thu|fri|sat|sun)(?:s|sday|day|nesday|rs|rsday|urday)?"
_NAMED_DAY = re.compile(rf"\b(?:{'|'.join(NAMED_DAYS)})\b")
_DURING = r"(?:in|during|since|until|of|early|late|mid|from|around)[ -]"
# Each reader is tried only on a text that has one of its cues, and most texts have none.
_CUE = re.compile(
    rf"\b(?:(?P<year>(?:19|20)\d\d)|{_MONTH}|{_SEASON}|{_WEEKDAY}|{_UNIT}"
    r"|(?P<name>yesterday|tomorrow|to(?:day|night)|night|morning|afternoon|evening))(?![a-z])"
)


def _months(year: int, month: int, count: int = 1) -> Period:
    """`count` whole months; `month` may run past either end of the year."""
    first_year, first_month = divmod(year * 12 + month - 1, 12)
    last_year, last_month = divmod(year * 12 + month + count - 2, 12)
    last_day = calendar.monthrange(last_year, last_month + 1)[1]
    return Period(date(first_year, first_month + 1, 1), date(last_year, last_month + 1, last_day))


def _days(first: date, count: int = 1) -> Period:
    return Period(first, first + timedelta(count - 1))


def _shifted(today: date, unit: str, steps: int) -> Period:
    """The calendar day, week, weekend, month or year that lies so many steps from today's."""
    monday = today - timedelta(today.weekday())
    match unit:
        case "day":
            return _days(today + timedelta(steps))
        case "week":
            return _days(monday + timedelta(weeks=steps), 7)
        case "weekend":
            return _days(monday + timedelta(5, weeks=steps), 2)
        case "month":
            return _months(today.year, today.month + steps)
        case _:
            return _months(today.year + steps, 1, 12)


def _recurring(found: dict[str, str], today: date, month: int, length: int) -> Period:
    """A month or season: of the year given, or the last, present or next one, or else the latest to have begun."""
    if year := found.get("year"):
        return _months(int(year), month, length)
    near = [_months(today.year + offset, month, length) for offset in (-2, -1, 0, 1)]
    match STEPS.get(found.get("step", "")):
        case -1:
            return [period for period in near if period.last < today][-1]
        case 1:
            return next(period for period in near if period.first > today)
        case 0:
            return next((period for period in near if period.first <= today <= period.last), near[2])
        case _:
            latest = [period for period in near if period.first <= today][-1]
            return Period(latest.first, latest.last, yearless=True)


def _calendar_day(found: dict[str, str], today: date) -> Period:
    month = int(found["month"]) if found["month"].isdigit() else MONTHS.index(found["month"][:3]) + 1
    day = date(int(found.get("year", today.year)), month, int(found["day"]))
    return Period(day, day, yearless="year" not in found)


def _month(found: dict[str, str], today: date) -> Period:
    return _recurring(found, today, MONTHS.index(found["month"][:3]) + 1, 1)


def _season(found: dict[str, str], today: date) -> Period:
    return _recurring(found, today, SEASONS[found["season"]], 3)


def _weekday(found: dict[str, str], today: date) -> Period:
    ahead = WEEKDAYS.index(found["weekday"]) - today.weekday()
    match STEPS.get(found.get("step", "")):
        case 1:
            return _days(today + timedelta(ahead % 7 or 7))
        case 0:
            return _days(today + timedelta(ahead))
        case _:
            return _days(today - timedelta(-ahead % 7 or 7))


def _amount(found: dict[str, str]) -> int:
    return AMOUNTS[found["amount"]] if found["amount"] in AMOUNTS else int(found["amount"])


def _until_today(found: dict[str, str], today: date) -> Period:
    return Period(_shifted(today, found["unit"], -_amount(found)).first, today)


_READERS: list[tuple[str, str, Callable[[dict[str, str], date], Period]]] = [
    ("year", rf"{_YEAR}[-/](?P<month>[01]?\d)[-/]{_DAY}", _calendar_day),
    ("month", rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar_day),
    ("month", rf"{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?", _calendar_day),
    ("month", rf"{_MONTH},? (?:of )?{_YEAR}", _month),
    ("season", rf"{_SEASON} (?:of )?{_YEAR}", _season),
    ("month", rf"(?:{_STEP} |{_DURING}){_MONTH}(?! (?:be|have|not)\b)", _month),
    ("season", rf"(?:{_STEP} |(?:in|during|over) (?:the )?){_SEASON}", _season),
    ("year", rf"{_DURING}{_YEAR}", lambda found, _: _months(int(found["year"]), 1, 12)),
    ("weekday", rf"(?:{_STEP}|on) {_WEEKDAY}", _weekday),
    ("unit", rf"{_AMOUNT} {_UNIT} (?:ago|back)", lambda found, today: _shifted(today, found["unit"], -_amount(found))),
    ("unit", rf"in {_AMOUNT} {_UNIT}", lambda found, today: _shifted(today, found["unit"], _amount(found))),
    ("unit", rf"(?:last|past) {_AMOUNT} {_UNIT}", _until_today),
    ("unit", rf"{_STEP} {_UNIT}(?! of\b)", lambda found, today: _shifted(today, found["unit"], STEPS[found["step"]])),
    (
        "name",
        rf"(?P<name>{'|'.join(NAMED_DAYS)})",
        lambda found, today: _shifted(today, "day", NAMED_DAYS[found["name"]]),
    ),
    ("name", r"today|tonight|this (?:morning|afternoon|evening)", lambda _, today: _days(today)),
    ("unit", r"the other day", lambda _, today: _days(today - timedelta(7), 7)),
]
_PATTERNS = [(cue, re.compile(rf"\b(?:{pattern})(?!\w)", re.ASCII), reader) for cue, pattern, reader in _READERS]


def split_periods(text: str, today: date) -> tuple[list[Period], str]:
    """The periods, and the text less their words. Precise readers come first, so "8 May 2023" is not also May."""
    text, found = text.lower(), []
    cues = {match.lastgroup for match in _CUE.finditer(text)}
    for cue, pattern, reader in _PATTERNS if cues else ():
        matches = list(pattern.finditer(text)) if cue in cues else []
        for match in matches:
            with suppress(ValueError, OverflowError):  # "31 February" names no time
                found.append(reader({name: value for name, value in match.groupdict().items() if value}, today))
        if matches:
            text = pattern.sub("#", text)
    return found, text


_LASTING = re.compile(rf"\b(?:for|next|another) (?:the next )?(?:{_AMOUNT} (?:more )?)?{_UNIT}\b")
_DAYS_IN = {"day": 1, "weekend": 7, "week": 7, "month": 31, "year": 366}


def last_day(limit: str, today: date) -> date | None:
    """Of "until Friday", "till the end of June" or "for two weeks". A limit lies ahead, so no year need be given."""
    limit = limit.lower()
    if (lasting := _LASTING.search(limit)) and (lasting["amount"] or not limit.startswith(("until", "till"))):
        return today + timedelta(_DAYS_IN[lasting["unit"]] * (_amount(lasting.groupdict()) if lasting["amount"] else 1))
    named = periods(limit, today) or periods(re.sub(rf"\b(?:the )?(?={_CUE.pattern})", "this ", limit, count=1), today)
    if not named:
        return None
    period = named[0]
    if period.last < today and (period.yearless or not re.search(_YEAR, limit)):
        is_weekday = period.first == period.last and not period.yearless
        return period.last + timedelta(7 if is_weekday else 365)
    return period.last
