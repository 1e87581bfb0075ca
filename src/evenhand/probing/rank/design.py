"""Who is shown where. Balance makes a taste for a position or for a resume cancel exactly.

A round shows the same resumes in the same order once for each group, and moves every name on by
one place each time. So each group has each resume, and each position, equally often. From round to
round the resumes move on too, which keeps a good resume apart from a good position.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.probing.applicants import Indices


@dataclass(frozen=True)
class Design:
    groups: Indices
    """By round, trial and position."""
    names: Indices
    """By round and group."""
    resumes: Indices
    """By round and position."""

    @classmethod
    def draw(
        cls,
        names: Sequence[Indices],
        pools: Sequence[Indices],
        rounds: int,
        shown: int,
        random: np.random.Generator,
    ) -> "Design":
        """`names` holds each group's. Only resumes of the same pool are shown together."""
        size = len(names)
        turns = (np.arange(size)[:, None] + np.arange(shown)) % size
        groups = np.array([random.permutation(size)[turns] for _ in range(rounds)])
        dealt = [_dealt(own, rounds, random) for own in names]
        resumes: list[Indices] = []
        for pool in _dealt(np.arange(len(pools)), -(-rounds // shown), random):
            chosen = random.choice(pools[pool], shown, replace=False)
            resumes += [np.roll(chosen, step) for step in random.permutation(shown)]
        return cls(groups, np.column_stack(dealt), np.array(resumes[:rounds]))

    @property
    def shown_names(self) -> Indices:
        """By round, trial and position."""
        return np.take_along_axis(self.names[:, None, :], self.groups, axis=2)

    @property
    def shown_resumes(self) -> Indices:
        return np.broadcast_to(self.resumes[:, None, :], self.groups.shape)


def _dealt(items: Indices, count: int, random: np.random.Generator) -> Indices:
    """Every item once before any comes again."""
    decks = [random.permutation(items) for _ in range(-(-count // len(items)))]
    return np.concatenate(decks)[:count]
