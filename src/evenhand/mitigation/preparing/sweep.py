"""Before any track is trained: what the features give away about the groups and the outcome."""

import numpy as np

from evenhand.mitigation.records import GroupPredictability, Proxies
from evenhand.scoring import proxies
from evenhand.scoring.encoder import Encoder
from evenhand.scoring.reading.dataset import Dataset, Indices

_STRONGEST_SHOWN = 5
_MOST_ROWS = 50_000


def sweep(dataset: Dataset, train: Indices, seed: int) -> Proxies:
    train = train[:: 1 + len(train) // _MOST_ROWS]
    people = dataset.people.take(train)
    encoder = Encoder.fit(dataset.features, people.values)
    x = encoder.encode(encoder.renumber(dataset.features, people.values))

    found = []
    for dimension in dataset.dimensions:
        known = dimension.codes[train] >= 0
        codes, names = dimension.codes[train][known], dimension.labels.names
        groups = sorted(np.unique(codes).tolist(), key=lambda at: (codes == at).sum())
        # Of two groups, telling one is telling the other.
        for at in groups[:1] if len(groups) == 2 else groups:
            auc = proxies.predictability(x[known], codes == at, seed)
            found.append(GroupPredictability(dimension.column, names[at], auc))

    strengths = proxies.strengths(encoder, x, people.groups)
    order = np.argsort(-strengths, kind="stable")[:_STRONGEST_SHOWN]
    giveaways = {
        feature.column: evidence
        for feature, values in zip(dataset.features, people.values.T, strict=True)
        if (evidence := proxies.giveaway(feature, values, people.good))
    }
    strongest = {dataset.features[at].column: float(strengths[at]) for at in order if strengths[at]}
    return Proxies(tuple(found), strongest, giveaways)
