"""What the API takes and gives. An unknown key is an error, since it is usually a slip."""

from dataclasses import fields
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    model_validator,
)

from evenhand.attribution.live import LARGEST_NUMBER
from evenhand.errors import DataError, quoted
from evenhand.people.dates.parsing import in_utc
from evenhand.review import accounts, scorers
from evenhand.review.judging import Queued, Submission
from evenhand.review.queue import decisions, reviews
from evenhand.review.queue.exports import LONGEST_TEXT
from evenhand.review.scorer_settings import DEFAULT_SPOT_CHECKS
from evenhand.review.store import history
from evenhand.scoring.applying.prediction import Decision as Outcome
from evenhand.scoring.applying.reasons import Reason
from evenhand.web import limits

# PostgreSQL cannot store the null character.
Text = Annotated[str, StringConstraints(max_length=LONGEST_TEXT, pattern=r"^[^\x00]*$")]
Id = Annotated[Text, StringConstraints(min_length=1, strip_whitespace=True)]
Number = Annotated[
    float, Field(strict=True, allow_inf_nan=False, ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)
]
Value = Annotated[Number | Text | StrictBool | None, Field(union_mode="left_to_right")]
Record = Annotated[dict[Text, Value], Field(max_length=limits.FIELDS)]
Whole = Annotated[int, Field(ge=0, lt=limits.LARGEST_NUMBER)]
Limit = Annotated[int, Field(ge=1, le=limits.LARGEST_PAGE)]
Cursor = Annotated[
    str, Field(pattern=decisions.CURSOR_PATTERN, description="`next` from the page before.")
]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Identified(Strict):
    @model_validator(mode="before")
    @classmethod
    def _whole_numbers_are_ids(cls, given: Any) -> Any:
        if isinstance(given, dict):
            for key in ("id", "candidate"):
                if type(given.get(key)) is int:
                    given[key] = str(given[key])
        return given


class Problem(BaseModel):
    detail: str


class NewDecision(Identified):
    id: Id = Field(description="Your own id for the decision.")
    score: Number | None = Field(None, description="For a scorer that gives scores.")
    decision: Value = Field(None, description="For a scorer that only passes or fails.")
    features: Record = Field({}, description="By name, with any self-reported groups.")
    candidate: Id | None = Field(None, description="Ties together one person's decisions.")
    decided_at: Annotated[datetime, AfterValidator(in_utc)] | None = Field(
        None, description="The time of arrival by default. UTC unless it has a zone."
    )

    def submission(self, takes_scores: bool) -> Submission:
        if self.score is not None and self.decision is not None:
            raise DataError(
                f"Decision {quoted(self.id)} has both `score` and `decision`. This scorer takes "
                f"only `{'score' if takes_scores else 'decision'}`."
            )
        result = self.score if takes_scores else self.decision
        return Submission(self.id, result, self.features, self.candidate, self.decided_at)


class NewBatch(Strict):
    decisions: list[NewDecision] = Field(min_length=1, max_length=limits.BATCH)


class Posted(decisions.Decision, total=False):
    warnings: list[str]


class Batch(BaseModel):
    new: int
    decisions: list[decisions.Decision]
    warnings: list[str] = Field([], description="Present if a value looks like a mistake.")


class DecisionPage(BaseModel):
    decisions: list[decisions.Decision]
    next: str | None


class QueuePage(DecisionPage):
    waiting: dict[Queued, int] = Field(description="How many are left in each part of the queue.")


class Filtering(Strict):
    band: decisions.Band | None = None
    decisive: decisions.Decisive | None = None
    verdict: decisions.Verdict | Literal["none", "reviewed"] | None = None
    candidate: Id | None = None
    search: Id | None = Field(None, description="A decision's id, or a candidate's.")
    queued: Queued | None = Field(None, description="Why it was queued.")
    model_version: Whole | None = None
    since: date | None = None
    until: date | None = None
    waiting: bool = Field(False, description="Only those in the queue.")

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if str(value).strip()}

    def chosen(self) -> decisions.Filter:
        return decisions.Filter(*(getattr(self, key.name) for key in fields(decisions.Filter)))


class Listing(Filtering):
    limit: Limit = limits.PAGE
    after: Cursor | None = None


class Exporting(Filtering):
    self_reported: bool = Field(False, description="Add sex and race; for admins and auditors.")
    format: Literal["csv", "xlsx"] = "csv"


class Queueing(Strict):
    queued: Queued | None = None
    limit: Limit = limits.PAGE
    after: Cursor | None = None


class NewReview(Identified):
    id: Id
    verdict: decisions.Verdict
    note: str = Field("", max_length=reviews.LONGEST_NOTE, description="Needed for an override.")
    revision: Whole = Field(0, description="The decision's `revision` when you read it.")


class Undoing(Identified):
    id: Id
    revision: Whole = Field(description="The `revision` of the review to undo.")


class NewScorer(Strict):
    name: str = Field(pattern=scorers.NAME_PATTERN)
    spec: dict[str, Any] = Field(description="The settings of `explain`, and any `group`.")
    past: list[Record] = Field(min_length=1, description="Past decisions, one object each.")
    spot_checks: float = Field(DEFAULT_SPOT_CHECKS, ge=0, le=1)
    show_self_reported: bool = False
    check_past: bool = False
    candidate: Text | None = Field(None, description="The key that names the person.")


class NewAccount(Strict):
    name: str = Field(pattern=accounts.NAME_PATTERN)
    role: accounts.Role
    is_token: bool = True


class Secret(BaseModel):
    name: str
    secret: str


class Someone(Identified):
    candidate: Id | None = None
    id: Id | None = Field(None, description="In its place, the id of one of their decisions.")

    @model_validator(mode="after")
    def _is_named_once(self) -> Self:
        if (self.candidate is None) == (self.id is None):
            raise ValueError("give `candidate`, or a decision's `id`, and not both")
        return self


class Erasure(Someone):
    preview: bool = Field(False, description="Only say what would be erased.")


class EventPage(BaseModel):
    events: list[history.Event]
    next: str | None


class Application(Strict):
    features: Record
    include_reasons: bool = False
    model: Text | None = Field(None, description="Needed when several models are loaded.")


class Prediction(BaseModel):
    model: str
    fingerprint: str
    score: float | None
    threshold: float
    decision: Outcome
    notes: tuple[str, ...]
    reasons: tuple[Reason, ...] | None = None
