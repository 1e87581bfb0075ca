"""Column names: matching what a user typed, and telling duplicates apart."""

import unicodedata
from collections import Counter
from collections.abc import Sequence


def tidy(name: str) -> str:
    """A header cell on one line, without invisible characters."""
    visible = name.replace("\ufeff", "").replace("\u200b", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def folded(name: str) -> str:
    """What remains of a name when case and spacing are ignored."""
    plain = unicodedata.normalize("NFKC", tidy(name)).casefold()
    return plain.replace(" ", "").replace("_", "").replace("\u2019", "'")


class Names:
    """The names of one source's columns. The second `score` is called `score (2)`."""

    def __init__(
        self, written: Sequence[str | None], unlisted: Sequence[tuple[str, int]] = ()
    ) -> None:
        times = Counter(written)
        self.listed: list[str] = []
        self.positions: dict[str, list[int]] = {}
        """Where each name is found. A duplicated name stands for all of its copies."""
        self._copies: dict[int, str] = {}
        for index, name in enumerate(written):
            if name is None:
                continue
            places = self.positions.setdefault(name, [])
            places.append(index)
            if times[name] > 1:
                copy = f"{name} ({len(places)})"
                while copy in times:
                    copy += "'"
                self.positions[copy] = [index]
                self._copies[index] = copy
            self.listed.append(name if len(places) == 1 else self._copies[index])
        for name, index in unlisted:
            self.positions.setdefault(name, [index])

    @property
    def distinct(self) -> list[str]:
        """A name for each column that no other answers to: `score (1)` and `score (2)`."""
        return [self.copies(n)[0] if len(self.positions[n]) > 1 else n for n in self.listed]

    def copies(self, name: str) -> list[str]:
        """The names that pick out each copy of a duplicated name."""
        return [self._copies[index] for index in self.positions[name]]

    def matching(self, typed: str) -> list[str]:
        """The names that fit best: exactly, or else ignoring case and spacing."""
        for exact in (typed, tidy(typed)):
            if exact in self.positions:
                return [exact]
        wanted = folded(typed)
        return [name for name in self.positions if folded(name) == wanted]
