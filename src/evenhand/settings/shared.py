"""The parts that several commands' settings are made of.

`Spec` inherits from every command, so Python needs them all to list shared parts in the same order.
"""

from typing import Annotated, Literal, Self

from pydantic import Field, FiniteFloat

from evenhand.errors import SpecError
from evenhand.settings.base import (
    COMPARING,
    OTHER_RESULTS,
    PEOPLE,
    READING,
    RUNNING,
    Settings,
    setting,
)
from evenhand.settings.values import (
    Conditions,
    Day,
    Names,
    OneOrSeveral,
    Pairs,
    Text,
    Texts,
    Wording,
)

FailOn = Literal["adverse", "significant", "inconclusive"]


class Groups(Settings):
    group: Texts = setting((), "COL+", "Compare the groups in this column; age:40 cuts a number.")


class Decision(Settings):
    decision: Text | None = setting(None, "COL", "The column that holds the decision.")
    favorable: Texts = setting((), "VALUE+", "A decision that is good for the person.")
    unfavorable: Texts = setting(
        (), "VALUE+", "A decision that is bad for the person; any other is left out."
    )


class Score(Settings):
    score: Text | None = setting(None, "COL", "A numeric score, in place of a decision.")
    cutoff: FiniteFloat | None = setting(None, "X", "The score that passes.")
    lower_is_better: bool = setting(
        False, "", "Which end of the score is good.", off="--higher-is-better"
    )

    def for_chances(self) -> Self:
        """The settings for a model whose score is its chance of the good result.

        A spec that serves many commands may describe a recorded `score` on quite another scale.
        """
        is_off_scale = self.cutoff is not None and not 0 <= self.cutoff <= 1
        if self.score is not None:
            cutoff = None if is_off_scale else self.cutoff
            return self.model_copy(update={"cutoff": cutoff, "lower_is_better": False})
        if is_off_scale:
            raise SpecError(f"Scores run from 0 to 1, so --cutoff cannot be {self.cutoff:g}.")
        return self


class Outcome(Settings):
    outcome: Text | None = setting(None, "COL", "The column that holds what really happened.")
    good_outcome: Texts = setting((), "VALUE+", "An outcome that is good.")
    bad_outcome: Texts = setting((), "VALUE+", "An outcome that is bad; any other is unknown.")


class Features(Settings):
    feature: Texts = setting((), "COL+", "A column that a model may read; by default, all others.")


class Ignored(Settings):
    ignore: Texts = setting((), "COL+", "A column to leave out.")


class Identifier(Settings):
    id: Text | None = setting(None, "COL", "The column that identifies each row in the output.")


class Worded(Settings):
    wording: dict[str, Wording] = Field(default={})


class Stages(Settings):
    heading = OTHER_RESULTS
    stage: Text | None = setting(None, "COL", "The furthest stage each person reached.")
    stage_order: Texts = setting((), "A,B,...+", "The stages from first to last.")


class Counts(Settings):
    heading = OTHER_RESULTS
    count: Text | None = setting(None, "COL", "How many people each row stands for.")
    total: Text | None = setting(None, "COL", "In a table of counts, how many applied.")
    selected: Text | None = setting(None, "COL", "In a table of counts, how many were selected.")


class Top(Settings):
    heading = OTHER_RESULTS
    top: int | None = setting(None, "N", "Select this many, and any who tie with the last.", ge=1)


class Strata(Settings):
    heading = COMPARING
    by: Texts = setting((), "COL+", "Compare like with like within this column, such as the job.")


class Clusters(Settings):
    heading = COMPARING
    cluster: Text | None = setting(None, "COL", "Rows that share this value are not independent.")


class Probabilities(Settings):
    heading = COMPARING
    probability: Pairs = setting(
        {}, "LABEL=COL+", "Each person's chance of being in a group; the first is the reference."
    )


class Tolerance(Settings):
    heading = COMPARING
    tolerance: FiniteFloat = setting(0.0, "X", "A shift too small to matter.", ge=0)


class Reference(Settings):
    heading = COMPARING
    reference: Pairs = setting({}, "COL=VALUE+", "The group to compare with.")


class Bands(Settings):
    ratio_band: tuple[Annotated[float, Field(gt=0, lt=1)], Annotated[FiniteFloat, Field(gt=1)]] = (
        0.8,
        1.25,
    )
    difference_band: tuple[
        Annotated[float, Field(gt=-1, lt=0)], Annotated[float, Field(gt=0, lt=1)]
    ] = (-0.1, 0.1)


class Gate(Settings):
    heading = RUNNING
    fail_on: FailOn | None = setting(None, "", "Exit with status 1 on such a gap.")


class Seed(Settings):
    heading = RUNNING
    seed: int = setting(0, "N", "The seed of anything random.", ge=0, lt=2**63)


class Title(Settings):
    heading = RUNNING
    title: str | None = setting(None, "TEXT", "The title of the report.")


class AsOf(Settings):
    heading = PEOPLE
    as_of: Day | None = setting(None, "YYYY-MM-DD", "The day on which to take ages from births.")


class Reading(Settings):
    heading = READING
    sheet: Text | None = setting(None, "NAME", "The sheet to read from a workbook.")
    header_row: int | None = setting(None, "N", "The row with the column names, counting from 1.")
    columns: Names = setting((), "A,B,...", "Column names, for a file that has none.")
    delimiter: str | None = setting(None, "CHAR", "What separates the columns of a text file.")
    decimal: Literal[".", ","] | None = setting(
        None, "MARK", "The decimal mark: a point or a comma."
    )
    encoding: str | None = setting(None, "NAME", "The encoding of a text file, such as cp1252.")
    join_on: OneOrSeveral = setting(
        None,
        "COL[=COL]+",
        "The id column of both files, or of each; once, or for each joined file.",
    )
    join_sheet: Text | None = setting(
        None, "NAME", "The sheet to join; with no second file, from the same workbook."
    )

    @property
    def join_ids(self) -> tuple[str, ...]:
        """Each `join_on` that was given: none, one for all joined files, or one for each."""
        return (self.join_on,) if isinstance(self.join_on, str) else self.join_on or ()

    @property
    def first_join_on(self) -> str:
        return next(iter(self.join_ids), "")


class Labeling(Reading):
    """What the values of a column mean."""

    recode: dict[str, dict[Text, Text]] = Field(default={})
    builtin_recodes: bool = True


class Categorical(Labeling):
    categorical: Texts = setting((), "COL+", "A column whose numbers are codes, not amounts.")


class Filter(Labeling):
    heading = PEOPLE
    where: Conditions = setting({}, "COL=VALUE+", "Use only these rows; also != < <= > and >=.")
    date_order: Literal["day-first", "month-first"] | None = setting(
        None, "", "How to read a date such as 01/02/2026."
    )


class Rows(AsOf, Filter):
    heading = PEOPLE
    one_per: Texts = setting((), "COL+", "Count each value of this id once.")
    repeats: Literal["first", "last", "best"] | None = setting(
        None, "", "Which of a person's rows counts."
    )
    undecided: Pairs = setting(
        {}, "COL=VALUE+", "Marks those who withdrew or are still in process."
    )
    date: Text | None = setting(None, "COL", "The column with each row's date.")
    since: Day | None = setting(None, "YYYY-MM-DD", "The first day to include.")
    until: Day | None = setting(None, "YYYY-MM-DD", "The last day to include.")
