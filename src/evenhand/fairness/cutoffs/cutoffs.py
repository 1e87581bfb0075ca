"""The one function behind `evenhand cutoffs` and `evenhand.cutoffs`."""

from typing import Any


def cutoffs(data: Any, **settings: Any) -> Any:
    """Show what each pass mark would do to each group."""
    raise NotImplementedError
