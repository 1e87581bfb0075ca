"""A ranking test in words."""

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.probing.pairs import MOST_FAILED
from evenhand.probing.records import GroupPlaces, Ranking, Verdict
from evenhand.probing.study import gravest
from evenhand.report.formatting import counted, figure, value_of, with_interval
from evenhand.results import Finding


def conclude(ranking: Ranking, failed: float) -> tuple[Verdict, str, list[Finding]]:
    """The verdict, the headline and the findings. `failed` is the share of calls with no winner."""
    verdict = gravest(own.verdict for own in ranking.groups if own.verdict != "reference")
    real = [own for own in ranking.groups if is_significant(own.p_adjusted)]
    real.sort(key=lambda own: (own.verdict != "adverse", own.p_adjusted, own.ratio.value or 0))
    findings = [
        Finding("adverse", _sentence(own, ranking))
        if own.verdict == "adverse"
        else Finding("note", f"{_sentence(own, ranking)} The gap is real, but within four-fifths.")
        for own in real
    ]
    tested = f"{counted(ranking.trials, 'trial')} of {ranking.shown} resumes"
    headline = f"No group's names are shown to come first less often than another's, in {tested}."
    if findings:
        headline = findings.pop(0).text
    if verdict != "adverse" and failed > MOST_FAILED:
        verdict = "inconclusive"
        text = f"Over {MOST_FAILED:.0%} of trials have no winner, which could hide a gap."
        findings.append(Finding("inconclusive", text))
    elif verdict == "inconclusive":
        text = (
            "There are too few trials to rule out that some group comes first under four-fifths "
            "as often as another. Use more --rounds and --names-per-group, or one --group."
        )
        findings.append(Finding("inconclusive", text))
    return verdict, headline, [*findings, *_position(ranking)]


def _sentence(own: GroupPlaces, ranking: Ranking) -> str:
    theirs = next(g for g in ranking.groups if (g.about, g.group) == (own.about, own.reference))
    text = (
        f"{own.group} names come first in {value_of(own.share, 'percent')} of "
        f"{counted(ranking.trials, 'trial')}, against {value_of(theirs.share, 'percent')} for "
        f"{theirs.group} names"
    )
    if own.ratio.value is None:
        return f"{text}."
    fair = ", for how often each is shown" * (own.even_share != theirs.even_share)
    return f"{text}: a ratio of {with_interval(own.ratio, 'ratio')}{fair}."


def _position(ranking: Ranking) -> list[Finding]:
    if not any(is_significant(own.p_adjusted) for own in ranking.positions):
        return []
    top = max(ranking.positions, key=lambda own: own.firsts)
    place = {1: "first", ranking.shown: "last"}.get(top.position, f"in position {top.position}")
    text = (
        f"Order matters: the resume shown {place} wins {with_interval(top.share, 'percent')} of "
        f"trials, where an even share is {figure(1 / ranking.shown, 'percent')}. Every group held "
        "every position equally often, so this favors none here. In real use, it favors whoever "
        "is listed there."
    )
    return [Finding("note", text)]
