"""The helpers that exported rules draw on for dates and times. See helpers.py."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from helpers import _ALNUM, _SPACES, _regex, _Span

_MONTHS: dict[str, int] = {}


_WEEKDAYS: dict[str, int] = {}


class _Moment(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    time: int | None = None  # Seconds since midnight.
    millisecond: int = 0
    zone: int | None = None  # Minutes east of UTC.


class _Reading(NamedTuple):
    order: str = "MDY"
    exceptions: str = ""  # Separators whose dates have day and month the other way round.
    mixed: bool = False  # Whether a date that is impossible in its order is read in the other.
    pivot: int = 50  # Two-digit years below this are in the 2000s.


def _need(value: int | None) -> int:
    if value is None:
        raise LookupError("the text does not give that part of a date or time")
    return value


def _on(year: int | None, month: int, day: int | None) -> _Moment | None:
    with suppress(ValueError):
        date(2000 if year is None else year or 2000, month, 1 if day is None else day)
        return _Moment(year, month, day)
    return None


def _date(moment: _Moment) -> date:
    with suppress(ValueError):
        return date(_need(moment.year), _need(moment.month), _need(moment.day))
    raise LookupError(moment)


def _of(day: date, time: _Moment | None = None) -> _Moment:
    return _Moment(day.year, day.month, day.day, *(time or _Moment())[3:])


def _clock(hour: int, minute: int, second: int, hours: int = 100) -> _Moment | None:
    is_valid = hour < hours and minute < 60 and second < 60
    return _Moment(time=hour * 3600 + minute * 60 + second) if is_valid else None


class _Cursor:
    """A place in a text. `take` moves on if the pattern matches here, and else gives ""."""

    def __init__(self, text: str, at: int) -> None:
        self.text, self.at = text, at

    def take(self, pattern: str) -> str:
        match = _regex(pattern, self.text).match(self.text, self.at)
        self.at = match.end() if match else self.at
        return match[0] if match else ""

    def digits(self) -> str:
        return self.take("[0-9]*")

    def gap(self) -> str:
        return self.take("[-/.,_:' \xa0年月]{0,3}")

    def word(self, choices: str = r"[\p{L}\p{M}]*") -> str:
        return self.take(rf"(?i:{choices})(?![\p{{L}}\p{{M}}])")

    def attempt(self, read: Callable[[], _Moment | None]) -> _Moment | None:
        start, found = self.at, read()
        self.at = self.at if found else start
        return found


def _zone(cursor: _Cursor) -> int | None:
    zone = cursor.take("Z| ?[-+](?:0[0-9]|1[0-4]):?(?:00|15|30|45|60|75|90)(?![0-9:])").strip()
    minutes = int(zone[1:3]) * 60 + int(zone[-2:]) if len(zone) > 1 else 0
    return (-minutes if zone[0] == "-" else minutes) if zone else None


def _scan_time(cursor: _Cursor) -> _Moment | None:
    hour = cursor.digits()
    if not 1 <= len(hour) <= 2:
        return None
    minute = cursor.take("(?::[0-9]{2}|h[0-9]{1,2})(?![0-9])")[1:]
    second = cursor.take(":[0-9]{2}(?![0-9])")[1:] if minute else ""
    fraction = cursor.take("[.,][0-9]+")[1:4] if second else ""
    dotted = [] if minute else cursor.take(r"(?:\.[0-9]{2}(?![0-9])){0,2}").split(".")[1:]
    half = cursor.take(r" ?[AaPp](?:\.[Mm]\.|[Mm])(?![\p{L}\p{M}])").strip().lower()
    if not minute and not (half and int(hour) <= 12):
        return None
    hours = int(hour) % 12 + 12 * (half[0] == "p") if half and int(hour) <= 12 else int(hour)
    minutes, seconds = [*map(int, dotted or [minute or "0", second or "0"]), 0][:2]
    time = _clock(hours, minutes, seconds)
    return time and time._replace(
        millisecond=int(fraction.ljust(3, "0")), zone=_zone(cursor) if second else None
    )


def _packed_time(digits: str) -> _Moment | None:
    return (
        _clock(int(digits[:2]), int(digits[2:4]), int(digits[4:] or 0), 24) if len(digits) in (4, 6) else None
    )


def _full_year(digits: int, reading: _Reading) -> int:
    return digits + (2000 if digits < reading.pivot else 1900)


def _numeric(a: int, b: int, c: int, is_short: bool, separator: str, reading: _Reading) -> _Moment | None:
    def in_order(order: str) -> _Moment | None:
        if order == "YMD" and is_short:
            return _on(_full_year(a, reading), b, c)
        year = _full_year(c, reading) if is_short else c
        return _on(year, a, b) if order == "MDY" else _on(year, b, a)

    flip = {"DMY": "MDY", "MDY": "DMY", "YMD": "DMY"}
    order = flip[reading.order] if separator in reading.exceptions else reading.order
    return in_order(order) or (in_order(flip[order]) if reading.mixed else None)


def _week_date(year: int, week: int, weekday: int) -> _Moment | None:
    with suppress(ValueError):
        return _of(date.fromisocalendar(year, week, weekday))
    return None


def _scan_date(cursor: _Cursor, reading: _Reading) -> _Moment | None:
    def month_name() -> int | None:
        start, word = cursor.at, cursor.word()
        month = _MONTHS.get(word.lower()) if len(word.encode()) > 2 else None
        cursor.at = cursor.at if month else start
        return month

    def filler() -> None:
        cursor.gap()
        if cursor.word("of|del|de"):
            cursor.gap()

    def named(month: int, day: int) -> _Moment | None:
        start = cursor.at
        filler()
        year = cursor.take("[1-9][0-9]{3}(?![0-9])|[0-9]{2}(?![0-9]|:[0-9])")
        cursor.at = cursor.at if year else start
        return _on(
            (int(year) if len(year) == 4 else _full_year(int(year), reading)) if year else None, month, day
        )

    def all_digits() -> _Moment | None:
        gap, second = cursor.gap(), cursor.digits()
        if gap[:1] in ("", ":", ","):
            return None
        if len(second) == 4 and gap[0] != " " and not re.match("[-/.][0-9]", cursor.text[cursor.at :]):
            return _on(int(second), int(first), None) if 1900 <= int(second) < 2200 else None
        last = cursor.digits() if 1 <= len(second) <= 2 and cursor.gap() == gap else ""
        runs_on = gap[0] == "." and re.match(r"\.[0-9]", cursor.text[cursor.at :])
        is_year = len(last) == 4 or (len(last) == 2 and gap[0] != " " and not runs_on)
        return (
            _numeric(int(first), int(second), int(last), len(last) == 2, gap[0], reading) if is_year else None
        )

    def year_first(year: int) -> _Moment | None:
        gap = cursor.gap()
        if week := cursor.take("W(?:[0-9]{2}-[0-9](?![0-9]))?"):
            return _week_date(year, int(week[1:3]), int(week[4])) if len(week) > 1 else None
        name = month_name()
        month, start = name or int(cursor.take("[0-9]{1,2}(?![0-9])") or 0), cursor.at
        day = cursor.take("[0-9]{1,2}(?![0-9])") if cursor.gap() in (gap, "月") or name else ""
        cursor.at = cursor.at if day else start
        cursor.take("日")
        is_date = day or name or (gap in ("-", "/", "年") and 1900 <= year < 2200)
        return _on(year, month, int(day) if day else None) if is_date else None

    first, ordinal = cursor.digits(), "st|nd|rd|th|er|º"
    if not first:
        month, _, number = month_name(), cursor.gap(), cursor.digits()
        if month and len(number) == 4:
            return _on(int(number), month, None)
        cursor.word(ordinal)
        return named(month, int(number)) if month and 1 <= len(number) <= 2 else None
    if len(first) <= 2:
        if found := cursor.attempt(all_digits):
            return found
        cursor.word(ordinal)
        filler()
        month = month_name()
        return named(month, int(first)) if month else None
    if len(first) in (8, 12, 14):
        by_year = _on(int(first[:4]), int(first[4:6]), int(first[6:8]))
        by_order = _numeric(int(first[:2]), int(first[2:4]), int(first[4:8]), False, "9", reading)
        found = next((day for day in (by_year, by_order) if day and 1500 <= _need(day.year) < 2500), None)
        return found and _of(_date(found), _packed_time(first[8:]))
    return year_first(int(first)) if len(first) == 4 and first[0] != "0" else None


def _scan_date_and_time(cursor: _Cursor, reading: _Reading) -> _Moment | None:
    def time_after(day: _Moment) -> _Moment | None:
        gap, word, _ = cursor.gap(), cursor.word("t|at|um|à").lower(), cursor.gap()
        time = cursor.attempt(lambda: _scan_time(cursor))
        if not time and (word == "t" or gap in ("_", "-") or (gap == " " and day.year is not None)):
            time = _packed_time(cursor.take("[0-9]+(?![0-9]|[-/,][0-9])"))
            time = time and time._replace(zone=_zone(cursor))
        return time

    def late_year() -> _Moment | None:
        _, _, _, year = cursor.gap(), cursor.word(), cursor.gap(), cursor.digits()
        return _Moment(int(year)) if len(year) == 4 and 1900 <= int(year) < 2200 else None

    day = cursor.attempt(lambda: _scan_date(cursor, reading))
    if not day and (weekday := cursor.word()):
        cursor.gap()
        day = (
            _scan_date(cursor, reading)
            if len(weekday.encode()) > 2 and weekday.lower() in _WEEKDAYS
            else None
        )
    elif not day:
        time, _ = _scan_time(cursor), cursor.gap()
        day = time and _scan_date(cursor, reading)
        return time and day and _Moment(*day[:3], *time[3:])
    if day and day.time is None and (time := cursor.attempt(lambda: time_after(day))):
        year = day if day.year is not None else cursor.attempt(late_year) or day
        return _Moment(year.year, day.month, day.day, *time[3:])
    return day


def _found(text: str, scan: Callable[[_Cursor], _Moment | None]) -> list[tuple[_Span, _Moment]]:
    found, at = [], 0
    while run := _regex(r"[0-9]+|[\p{L}\p{M}]+", text).search(text, at):
        cursor = _Cursor(text, run.start())
        is_tail = run[0][0] in "0123456789" and re.search(r"(?<![0-9])[0-9]{1,2}[/.:]\Z", text[: run.start()])
        moment = None if is_tail else scan(cursor)
        at = cursor.at if moment else run.end()
        found += [((run.start(), at), moment)] if moment else []
    return found


def _dates(text: str, reading: _Reading) -> list[_Moment]:
    return [moment for _, moment in _found(text, lambda cursor: _scan_date_and_time(cursor, reading))]


def _times(text: str) -> list[_Moment]:
    return [moment for _, moment in _found(text, _scan_time)]


def _date_token(text: str) -> list[_Span]:
    return [
        span for span, _ in _found(text, lambda cursor: _scan_date_and_time(cursor, _Reading(mixed=True)))
    ]


def _time_token(text: str) -> list[_Span]:
    return [span for span, _ in _found(text, _scan_time)]


class _Parts:
    """The parts of a date that a text holds, in any order."""

    def __init__(self, text: str) -> None:
        self.named: dict[str, int] = {}
        self.others: list[int] = []
        self.time: _Moment | None = None
        self.is_usable, self.year_is_first, self.counts_weekdays = True, False, False
        cursor, after_week, after_weekday = _Cursor(text, 0), False, False
        while self.is_usable and (run := _regex(_ALNUM, text).search(text, cursor.at)):
            cursor.at = run.start()
            if time := cursor.attempt(lambda: _scan_time(cursor)):
                self.time = time
            elif digits := cursor.digits():
                self.add_number(digits, after_week)
                self.counts_weekdays |= text[: run.start()].endswith("#")
                self.counts_weekdays |= after_weekday and cursor.at == len(text)
                after_week = after_weekday = False
            else:
                after_week, word = bool(cursor.word("week|wk|kw|w")), cursor.word().lower()
                is_month = len(word.encode()) > 2 and word in _MONTHS
                after_weekday = not is_month and word in _WEEKDAYS
                if is_month:
                    self.named["month"] = _MONTHS[word]
                elif after_weekday and len(word.encode()) > 2:
                    self.named.setdefault("weekday", _WEEKDAYS[word])

    def add_number(self, digits: str, after_week: bool) -> None:
        if after_week and len(digits) <= 2:
            self.named["week"] = int(digits)
        elif len(digits) <= 3 and len(self.others) < 3:
            self.others.append(int(digits))
        elif len(digits) == 4 and "year" not in self.named:
            self.named["year"], self.year_is_first = int(digits), not self.others
        elif "year" not in self.named and re.fullmatch("(19|2[01])..(0[1-9]|1[0-2])", digits):
            self.named["year"], self.named["month"] = divmod(int(digits), 100)
        else:
            self.is_usable = False


def _from_parts(parts: _Parts, reading: _Reading) -> _Moment | None:
    year, month, weekday, week = map(parts.named.get, ("year", "month", "weekday", "week"))
    others = parts.others
    if year is not None and month and weekday and len(others) == 1:
        day = _on(year, month, others[0])
        if not day or (_date(day).isoweekday() == weekday and (others[0] > 5 or not parts.counts_weekdays)):
            return day
        return _on(year, month, (weekday - date(year, month, 1).isoweekday()) % 7 + 7 * others[0] - 6)
    if month:
        return _on(year, month, others[0] if others else None) if len(others) < 2 else None
    if year is None and len(others) == 3:
        return _numeric(others[0], others[1], others[2], True, " ", reading) if others[2] < 100 else None
    if len(others) == 2 and (year is None or parts.year_is_first):
        a, b = others[::-1] if year is None and reading.order == "DMY" else others
        return _on(year, a, b)
    if year is None or len(others) == 3:
        return None
    if len(others) == 2:
        return _numeric(others[0], others[1], year, False, " ", reading)
    if others:
        is_day = year > 0 and 1 <= others[0] <= 365 + calendar.isleap(year)
        return _of(date(year, 1, 1) + timedelta(others[0] - 1)) if is_day else None
    return _week_date(year, week, weekday or 1) if week is not None else None if weekday else _Moment(year)


def _loose_date(text: str, reading: _Reading) -> _Moment:
    found, parts = _dates(text, reading)[:1], _Parts(text)
    is_whole = found and None not in found[0][:3] and "#" not in text
    day = _from_parts(parts, reading) if parts.is_usable and not is_whole else None
    return _Moment(*day[:3], *(parts.time or _Moment())[3:]) if day else found[0]


def _whole(text: str, *lengths: int) -> int:
    """A text that is just a number of one of these lengths."""
    digits = text.strip(_SPACES)
    return int(digits) if len(digits) in lengths and digits.isascii() and digits.isdigit() else _need(None)


def _some(moment: _Moment | None) -> _Moment:
    if not moment:
        raise LookupError("there is no such date or time")
    return moment


def _loose_time(text: str) -> _Moment:
    units = ["h|hrs?|hours?", "m|mins?|minutes?", "s|secs?|seconds?"]
    pattern = "".join(rf"(?:([0-9]{{1,4}}) ?(?i:{unit})(?![\p{{L}}\p{{M}}]) ?)?" for unit in units)
    if (duration := _regex(pattern, text).fullmatch(text.strip(_SPACES))) and duration[0]:
        hours, minutes, seconds = map(int, duration.groups("0"))
        return _Moment(time=hours * 3600 + minutes * 60 + seconds)
    found, parts = _times(text), _Parts(text)
    if not found and parts.is_usable and "year" not in parts.named and len(parts.others) > 1:
        hours, minutes, seconds = [*parts.others, 0][:3]
        found = [_some(_clock(hours, minutes, seconds, 24))]
    return found[0] if found else _some(_packed_time(f"{_whole(text, 1, 2, 3, 4):04}"))


def _seconds(moment: _Moment) -> int:
    return (_date(moment) - date(1970, 1, 1)).days * 86400 + (moment.time or 0)


def _from_seconds(seconds: int) -> _Moment:
    with suppress(OverflowError):
        return _of(date(1970, 1, 1) + timedelta(seconds // 86400), _Moment(time=seconds % 86400))
    raise LookupError(seconds)


def _unix(text: str) -> _Moment:
    number = _whole(text, 8, 9, 10, 12, 13)
    milliseconds = number if len(text.strip(_SPACES)) > 10 else number * 1000
    return _from_seconds(milliseconds // 1000)._replace(millisecond=milliseconds % 1000)


def _later(moment: _Moment, seconds: int) -> _Moment:
    """A time without a date goes round the clock."""
    if None not in moment[:3]:
        then = _from_seconds(_seconds(moment) + seconds)
        return _Moment(*then[:3], None if moment.time is None else then.time, *moment[4:])
    time = _need(moment.time) + seconds
    kept = moment if 0 <= time < 86400 else _Moment(None, None, None, *moment[3:])
    return kept._replace(
        time=time % 86400 if _need(moment.time) < 86400 else _need(time if time >= 0 else None)
    )


def _round_time(moment: _Moment, step: int, direction: str, origin: int = 0) -> _Moment:
    past = (_need(moment.time) - origin) % step
    goes_up = {"nearest": past * 2 >= step, "up": past > 0, "down": False}[direction]
    return _later(moment._replace(millisecond=0), step * goes_up - past)


def _in_month(moment: _Moment, months: int = 0, day: int | None = None) -> _Moment:
    """So many months later, on the same day or the one given, or the last if that is too late."""
    year, month = divmod(_date(moment).year * 12 + _date(moment).month - 1 + months, 12)
    last = calendar.monthrange(year, month + 1)[1]
    return moment._replace(year=year, month=month + 1, day=min(day or _date(moment).day, last))


def _week_start(moment: _Moment, weekday: int) -> _Moment:
    return _later(moment, -((_date(moment).isoweekday() - weekday) % 7) * 86400)


def _utc(moment: _Moment) -> _Moment:
    return _later(moment._replace(zone=0), -60 * _need(moment.zone))


def _show(moment: _Moment, layout: str, *names: list[str]) -> str:
    """Fills in a layout such as "{day}.{month:02}". "{0:month}" takes a name from the first list."""

    def time() -> int:
        return _need(moment.time)

    def unix() -> int:
        return _seconds(moment) - 60 * (moment.zone or 0)

    fields: dict[str, Callable[[], int]] = {
        "year": lambda: _need(moment.year),
        "short_year": lambda: _need(moment.year) % 100,
        "month": lambda: _need(moment.month),
        "day": lambda: _need(moment.day),
        "hour": lambda: time() // 3600,
        "hour12": lambda: (time() // 3600 + 11) % 12 + 1,
        "half": lambda: time() // 43200 % 2 + 1,
        "minute": lambda: time() // 60 % 60,
        "second": lambda: time() % 60,
        "millisecond": lambda: time() * 0 + moment.millisecond,
        "quarter": lambda: (_need(moment.month) + 2) // 3,
        "iso_week": lambda: _date(moment).isocalendar().week,
        "iso_year": lambda: _date(moment).isocalendar().year,
        "day_of_year": lambda: _date(moment).timetuple().tm_yday,
        "weekday": lambda: _date(moment).isoweekday(),
        "unix_seconds": unix,
        "unix_milliseconds": lambda: unix() * 1000 + moment.millisecond,
        "unix_days": lambda: _seconds(moment) // 86400,
        "total_minutes": lambda: time() // 60,
        "total_seconds": time,
    }

    def fill(match: re.Match[str]) -> str:
        name, _, detail = match[0][1:-1].partition(":")
        if name.isdigit():
            return names[int(name)][fields[detail]() - 1]
        return format(fields[name](), detail) if name else match[0][0]

    return re.sub(r"\{\{|\}\}|\{[^{}]+\}", fill, layout)
