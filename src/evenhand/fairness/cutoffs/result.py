"""The result of trying pass marks."""


class CutoffsResult:
    """What each pass mark would do."""
