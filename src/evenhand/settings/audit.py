"""The settings of audit."""

from typing import Literal

from evenhand.settings import shared as s
from evenhand.settings.base import COMPARING, NYC, RUNNING, UNLISTED, Settings, helps, setting
from evenhand.settings.values import Day, Texts


class Methods(Settings):
    heading = COMPARING
    focus: Literal["favorable", "unfavorable"] = setting(
        "favorable", "", "The result to judge: unfavorable for layoffs and denials."
    )
    period: Literal["month", "quarter", "year"] | None = setting(
        None, "", "Show the trend over periods of the date."
    )
    scan: Texts = setting((), "COL+", "Search these columns for the people treated worst.")


class Definitions(Settings):
    heading = RUNNING
    definition: Texts = setting((), "NAME+", "Also fail on this, such as equal_opportunity.")


class Standard(Settings):
    heading = NYC
    standard: Literal["ll144"] | None = setting(None, "", "Give the Local Law 144 summary.")


class LocalLaw144(Standard):
    heading = NYC
    employer: str | None = setting(None, "TEXT", "The employer that publishes the summary.")
    tool: str | None = setting(None, "TEXT", "The name of the tool that was audited.")
    data_period: str | None = setting(
        None, "TEXT", "The time that the data cover, if no column gives the dates."
    )
    job_sections: bool = setting(False, "", "Give each job its own section of the summary.")
    exclude_under_2_percent: bool = setting(False, "", "Omit the ratios of very small categories.")
    exclusion_justification: str | None = setting(None, "TEXT", "The reason for omitting them.")
    audit_date: Day | None = setting(None, "YYYY-MM-DD", "The date of the audit.")
    distribution_date: Day | None = setting(None, "YYYY-MM-DD", "When use of the tool began.")
    data_source: str | None = setting(None, "TEXT", "Where the data came from.")
    data_explanation: str | None = setting(
        None, "TEXT", "What it covers; for test data, why and how."
    )
    auditor: str | None = setting(None, "TEXT", "The independent auditor.")


class PeopleSettings(
    Methods,
    s.Clusters,
    s.Strata,
    s.Groups,
    s.Decision,
    s.Score,
    s.Outcome,
    s.Stages,
    s.Counts,
    s.Rows,
):
    """The row options, and every role that bears on what a row means."""


class AuditSettings(
    Definitions, LocalLaw144, s.Probabilities, PeopleSettings, s.Top, s.Bands, s.Title, s.Rows,
    s.Gate, s.Reference,
):  # fmt: skip
    own_help = helps(
        probability=UNLISTED,
        cutoff="The score that passes. With none: better than the median.",
        top="Select this many by score, within each job or other stratum.",
    )
