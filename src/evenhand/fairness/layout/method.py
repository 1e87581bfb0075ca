"""How the figures of an audit were made, and what they cannot show."""

from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.findings.phrases import Line
from evenhand.report.document import Bullets, Facts

SIGNAL = "These figures are a signal for a person to look into, not a legal ruling."

_STATISTICS = {
    "Inconclusive": "Neither adverse nor clear. More data would be needed.",
    "Denial ratio": (
        "How many times as often a group gets the unfavorable result. It shows gaps that the "
        "impact ratio hides when most people are approved."
    ),
    "Intervals": (
        "The range of true values that fits the data, at 95% confidence: Wilson's for a rate, "
        "Miettinen and Nurminen's for a ratio or difference."
    ),
    "p-values": (
        "How often chance alone would give a gap this large: Fisher's exact test, two-sided, "
        "multiplied by the number of pairs of groups in the table, leaving out pairs too small "
        "ever to be significant (Bonferroni, with Tarone's refinement)."
    ),
    "Other definitions": (
        "Adverse when the gap lies outside its band and is significant; clear when its whole "
        "interval lies inside."
    ),
}
_LIMITS = (
    SIGNAL,
    "A gap does not show its cause. Groups may differ in qualifications or in what they applied "
    "for, and equal rates do not show that each person was treated fairly.",
    "People whose group is unknown are counted but never compared, and no group is inferred "
    "for them.",
    "Each table is corrected for its own comparisons, not for the other tables.",
    "Four-fifths is a rule of thumb from US employment guidelines (29 CFR 1607.4(D)), which were "
    "under review as of December 2026. For age, disability and lending it is only an analogy.",
)


def terms(result: AuditFigures) -> Facts:
    line = Line(result.tables[0].focus, result.ratio_band)
    ratio = "impact ratio" if line.focus == "favorable" else "denial ratio"
    adjusted = any(table.strata for table in result.tables)
    reference = (
        f"The group you named. Otherwise the one with the best {'adjusted ' * adjusted}rate, among "
        "those with at least 10 people and 2% of everyone whose group is known."
    )
    explained = {
        "Impact ratio": "A group's rate divided by the reference group's. 1 means equal.",
        "Reference": "The category with the highest rate." if result.ll144 else reference,
        "Adverse": (
            f"The {ratio} is {line.beyond} and the corrected p-value is under 0.05. A named "
            "reference that is as far behind another group is itself marked adverse."
        ),
        "Clear": f"The whole 95% interval of the {ratio} is {line.inside}.",
        **_STATISTICS,
    }
    if adjusted:
        explained["Adjusted ratio"] = (
            "The Mantel-Haenszel rate ratio, which compares only people in the same stratum, such "
            "as the same job. The verdict follows it. Its test is exact where pools are small."
        )
    if cluster := result.tables[0].cluster:
        explained["Clusters"] = (
            f"Rows that share one {cluster} may be alike. Each interval and test counts them as "
            "the number of separate cases that they are worth, by a cluster-robust variance."
        )
    if result.rule.top:
        explained["Expected"] = (
            "The selections that a group would have if everyone competing had the same chance."
        )
    if result.stages:
        explained["Steps"] = "The p-values of a step are also multiplied by the number of steps."
    if result.periods:
        explained["Periods"] = (
            "A period's p-values are also multiplied by five times the number of periods, so that "
            "all of them together add at most 1% to the chance of a false finding."
        )
    if result.scan:
        explained["Scan"] = (
            "Every combination of up to three of the named columns, with at least 20 people, is "
            "compared with everyone else. Its p-value is corrected for all that were tried."
        )
    return Facts(tuple(explained.items()))


def limits(result: AuditFigures) -> Bullets:
    extra = []
    if not result.tables[0].cluster:
        extra.append(
            "Each person is assumed to be a separate case. Repeat applicants, or people competing "
            "for a fixed number of places, can make the intervals too narrow or too wide."
        )
    if any(table.strata for table in result.tables):
        extra.append(
            "Adjusting is only as fair as its factors. If people were steered into jobs, or a "
            "factor stands in for a group, it hides a gap instead of explaining it."
        )
    if any(group.outcomes for table in result.tables for group in table.groups):
        extra.append(
            "Error rates take the recorded outcome as the truth. It may itself be skewed, and is "
            "often known only for those who were selected."
        )
    return Bullets((*_LIMITS, *extra))
