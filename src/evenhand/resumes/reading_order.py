"""The order in which a person reads the pieces of text on a page."""

from collections.abc import Iterable

from evenhand.resumes.resume import TextLine


def in_reading_order(pieces: Iterable[TextLine]) -> list[TextLine]:
    """The lines of one page. A piece is a run of words with no wide gap in it."""
    return sorted(pieces, key=lambda piece: (piece.top, piece.left))
