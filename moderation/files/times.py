"""When a comment was written. A time that cannot be read for certain is left unknown."""

import re
from datetime import UTC, datetime, timedelta

from dateutil import parser

_DAY_AND_MONTH = re.compile(r"\s*(\d{1,2})([/.-])(\d{1,2})\2\d{2,4}\b")
_SINCE_1970 = re.compile(r"(\d{9,10})(?:\d{3}|\d{6})?(?:\.\d+)?")
_SPREADSHEET_DAYS = re.compile(r"[345]\d{4}(?:\.\d+)?")
_YEAR = re.compile(r"\b(19|20)\d\d\b")
_DEFAULTS = (datetime(2000, 1, 1), datetime(2000, 2, 2))


class TimeReader:
    """01/02/2024 can be read only once all of a file's times have been noted."""

    def __init__(self) -> None:
        self._day_first: set[bool] = set()

    def note(self, time: str) -> None:
        if date := _DAY_AND_MONTH.match(time):
            first, second = int(date[1]), int(date[3])
            if first > 12 or second > 12 or date[2] == ".":
                self._day_first.add(second <= 12)

    def read(self, time: str) -> datetime | None:
        """In UTC, which is also taken for a time with no zone."""
        if not (time := time.strip()) or len(time) > 100:
            return None
        try:
            moment = self._parse(time)
            return moment and (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(
                UTC
            )
        except (ValueError, OverflowError):
            return None

    def _parse(self, time: str) -> datetime | None:
        if seconds := _SINCE_1970.fullmatch(time):
            return datetime.fromtimestamp(int(seconds[1]), UTC)
        if _SPREADSHEET_DAYS.fullmatch(time):
            return datetime(1899, 12, 30) + timedelta(seconds=round(float(time) * 86_400))
        try:
            return datetime.fromisoformat(time)
        except ValueError:
            return self._parse_as_people_write(time)

    def _parse_as_people_write(self, time: str) -> datetime | None:
        if date := _DAY_AND_MONTH.match(time):
            if len(self._day_first) != 1 and date[1] != date[3]:
                return None
            return parser.parse(time, dayfirst=True in self._day_first, tzinfos=_zone)
        if not _YEAR.search(time):
            return None
        # dateutil fills in what is missing, so "2024" would become a day that nobody wrote.
        one, other = (parser.parse(time, default=default, tzinfos=_zone) for default in _DEFAULTS)
        return one if one == other else None


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError(f"{name} names several time zones.")
    return offset
