"""Features that the data cannot tell apart, and merit features that give a proxy away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.attribution.reference.features import Feature, owners
from evenhand.errors import DataError, listing
from evenhand.stats.regression import Basis

_INVOLVED = 1e-3
STRONGLY_PREDICTS = 0.25


@dataclass(frozen=True, slots=True)
class Leak:
    """`share` is how much of a proxy's variance one merit feature accounts for."""

    merit: str
    proxy: str
    share: float


def undetermined(
    features: Sequence[Feature], basis: Basis
) -> tuple[dict[int, str], tuple[tuple[int, ...], ...]]:
    """The terms that have no weight of their own, with the reason; and the collinear sets."""
    owner = owners(features)
    constant = basis.scales == 0
    reasons = dict.fromkeys(np.flatnonzero(constant).tolist(), "it is the same for everyone")
    blind = basis.blind @ basis.blind.T * np.outer(~constant, ~constant)
    # Zero where the neutral person lies among the data; otherwise the intercept is involved too.
    off_center = np.abs(blind @ (basis.means / np.where(constant, 1, basis.scales))) > 0.05

    joint = []
    for terms in _linked(np.abs(blind) > _INVOLVED, owner, len(features)):
        members = sorted(set(owner[terms].tolist()) - {len(features)})
        names = listing(features[at].column for at in members)
        roles = {features[at].role for at in members}
        if "proxy" in roles and (
            "merit" in roles or off_center[terms].any() or len(features) in owner[terms]
        ):
            raise DataError(
                f"The features {names} are collinear: each follows from the others, or from who "
                "left a value blank, so the data cannot tell what the proxies did. Leave one out, "
                'or, if a blank means "no", give (blank) as the neutral value.'
            )
        reason = f"{names} are collinear" if members else "the same people left other values blank"
        reasons |= dict.fromkeys(terms, reason)
        if len(members) > 1:
            joint.append(tuple(members))
    return reasons, tuple(joint)


def _linked(pairs: np.ndarray, owner: np.ndarray, nobody: int) -> Iterator[list[int]]:
    """Sets of terms tied together by collinearity, or by belonging to one feature."""
    involved = np.diag(pairs)
    same_feature = (owner[:, None] == owner) & (owner != nobody)
    reach = (pairs | same_feature) & np.outer(involved, involved)
    while ((wider := reach.astype(float) @ reach > 0) != reach).any():
        reach = wider
    for row in np.unique(reach[involved], axis=0):
        yield np.flatnonzero(row).tolist()


def leaks(features: Sequence[Feature], basis: Basis, rows: int) -> tuple[Leak, ...]:
    owner, names = owners(features), [term for feature in features for term in feature.terms]
    found = []
    for at, merit in enumerate(features):
        if merit.role != "merit":
            continue
        own = np.flatnonzero(owner == at)
        links = basis.correlations[own]
        shares = (links * (np.linalg.pinv(links[:, own], hermitian=True) @ links)).sum(axis=0)
        # Many levels would explain some of anything, by chance.
        shares = 1 - (1 - shares) * (rows - 1) / max(rows - len(own) - 1, 1)
        for other, proxy in enumerate(features):
            term = max(np.flatnonzero(owner == other), key=lambda term: shares[term])
            if proxy.role == "proxy" and shares[term] >= STRONGLY_PREDICTS:
                found.append(Leak(merit.column, names[term], min(1.0, float(shares[term]))))
    return tuple(found)
