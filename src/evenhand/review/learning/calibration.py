"""Moving the flag limit by what reviewers made of the flags."""

LOWEST_LIMIT, HIGHEST_LIMIT = 0.20, 0.60
FEWEST_REVIEWS = 10
MANY_OVERRIDES, FEW_OVERRIDES = 0.5, 0.2
STEP = 0.02
_ABOVE_WATCH = 0.01


def recalibrated(
    flag_above: float, watch_above: float, overridden: int, reviewed: int
) -> tuple[float, str]:
    """The new limit and the reason for it, from reviews of flags that were not counted before."""
    if reviewed < FEWEST_REVIEWS:
        return flag_above, (
            f"The limit stays: it needs {FEWEST_REVIEWS} newly reviewed flags, and has {reviewed}."
            " Reviews of decisions with no flag do not count."
        )
    rate, limit = overridden / reviewed, flag_above
    if rate > MANY_OVERRIDES:
        limit = min(flag_above, max(flag_above - STEP, LOWEST_LIMIT, watch_above + _ABOVE_WATCH))
    elif rate < FEW_OVERRIDES:
        limit = min(flag_above + STEP, HIGHEST_LIMIT)
    limit = round(limit, 6)
    told = f"Reviewers overrode {overridden:,} of {reviewed:,} newly reviewed flags"
    if limit == flag_above:
        is_at_bound = not FEW_OVERRIDES <= rate <= MANY_OVERRIDES
        return (
            limit,
            f"{told}, {'but the limit is at its bound' if is_at_bound else 'so it stays'}.",
        )
    effect = "down, to flag more" if limit < flag_above else "up, to flag fewer"
    return limit, f"{told}, so the limit goes {effect}."
