"""The service's times."""

from evenhand.people.dates import in_utc, read_dates

__all__ = ["in_utc", "read_dates"]
