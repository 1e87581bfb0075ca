"""Refusals that are about the state of the store, not about the input."""

from evenhand.errors import EvenhandError


class NotFoundError(EvenhandError):
    """Nothing has that name or id."""


class ConflictError(EvenhandError):
    """The request contradicts what is already stored."""


class ThrottledError(EvenhandError):
    """There were too many failed attempts to sign in."""
