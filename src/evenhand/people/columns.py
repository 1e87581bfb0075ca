"""The columns that the settings mention, as they were typed."""

from evenhand.settings.audit import PeopleSettings


def columns_named(spec: PeopleSettings) -> list[str]:
    """For finding the header and the sheet. A name need not exist."""
    cut = [typed.rpartition(":")[0] or typed for typed in (*spec.group, *spec.by, *spec.scan)]
    results = (spec.decision, spec.score, spec.outcome, spec.stage)
    others = (spec.count, spec.total, spec.selected, spec.date, spec.cluster)
    filtered = [typed.rstrip("<>!= ") for typed in spec.where]
    return [*cut, *filter(None, (*results, *others)), *filtered, *spec.one_per, *spec.undecided]
