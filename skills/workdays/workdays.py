"""An example of a script skill."""

from collections.abc import Sequence
from datetime import date, timedelta


def count_workdays(start: str, end: str, holidays: Sequence[str] = ()) -> dict:
    try:
        first, last = date.fromisoformat(start), date.fromisoformat(end)
        days_off = {date.fromisoformat(holiday) for holiday in holidays}
    except ValueError:
        return {"error": "Write each date as YYYY-MM-DD."}
    if last < first:
        return {"error": "The end is before the start."}
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    return {"workdays": sum(day.weekday() < 5 and day not in days_off for day in days)}
