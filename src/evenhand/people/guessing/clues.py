"""What the names and values of an export's columns usually mean. Only ever a hint."""

import re
from collections.abc import Collection, Iterable, Sequence

from evenhand.tables import spellings
from evenhand.tables.spellings import name_words

_NUMBER = r"(id|identifier|number|num|no|nbr|nr|key|ref|reference|code|uuid|guid|#)"
_PERSON = (
    r"(candidate|cand|applicant|employee|emp|empl|ee|worker|person|personnel|staff|associate"
    r"|borrower|customer|client|member|student|user|profile|participant|respondent)"
)
_APPLICATION = r"((job |loan )?application|app|loan|submission|case)"
_LEAD = r"((unique|universal|internal|external|primary|anonymous|hashed|workday|icims|ats) )?"
# Most telling first: a person is on every row that one of their applications is on.
_IDS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_LEAD}{_PERSON} ?(system |profile )?{_NUMBER}|{_NUMBER} {_PERSON}|ssn",
        rf"({_PERSON} |primary |personal |work |home )?e ?mail( address)?",
        rf"{_LEAD}{_APPLICATION} ?{_NUMBER}|uli",
        r"(unique |system )?id|uid|uuid",
    )
)
_OPENING = re.compile(
    rf"(job )?(req|requisition|job|posting|opening|vacancy|position)( ?{_NUMBER})?"
)

_STATUS = re.compile(
    r"\b(status|state|disposition|decision|outcome|result|stage|step|action|reason)\b"
)
_OF_SOMETHING_ELSE = re.compile(
    r"\b(marital|veteran|military|disability|lien|visa|citizenship|employment|employee|worker"
    r"|account|req|requisition|posting|position|opening|job(?! application)|education|degree"
    r"|eeo|survey|date|time)\b"
)
_LEFT = re.compile(
    r"(?!.*\b(offer|job|req\w*|position) (was )?withdra)(\w+ ){0,4}withdr(ew|awn|awal|aw)( .*)?"
    r"|(\w+ ){0,2}(offer (was )?(declined|rejected|refused)|declined (the )?(offer|interview))"
    r"( by (the )?(candidate|applicant)( .*)?)?"
    r"|(candidate|applicant) (declined|not interested|no longer interested)( .*)?"
    r"|(declined|cancell?ed) by (the )?(candidate|applicant|borrower|customer)"
    r"|(file )?closed for incompleteness|they rejected us"
)
_WAITING = re.compile(
    r"(still |application )?(in ?(process|progress|review|consideration)|under (review"
    r"|consideration)|pending( \w+){0,2}|on hold|hold|incomplete( application)?|undecided"
    r"|awaiting( \w+){1,2}|no decision( yet)?)"
)
# These also describe an employee or an account, so the column's other values must settle it.
_OPEN = re.compile(r"active|open|new")
_DECIDED = re.compile(r"\b(hired|rejected|not selected|denied|declined|withdr\w+)\b")
_JOB_LOSS = re.compile(
    r"\b(laid off|lay ?offs?|terminat(ed|ion)|rif|riffed|reduction in force|redundan(t|cy)|fired"
    r"|dismissed|discharged|let go|separated|furloughed|disciplined|demoted)\b"
)
_ROSTER = re.compile(rf"{_JOB_LOSS.pattern}|\b(retired|resigned|leave)\b")
# The codes of US mortgage filings for withdrawn, and for closed as incomplete.
_UNDECIDED_ACTIONS = ("4", "5")

_STAGES = tuple(
    re.compile(rf"\b({names})\b")
    for names in (
        r"applied|apply|application|submitted|new|received|sourced",
        r"review(ed)?|processing",
        r"(pre ?)?screen(ed|ing)?|phone|shortlist(ed)?",
        r"assess(ment|ed)|test|exam|take home|underwriting",
        r"interview(s|ed)?",
        r"on ?site|face to face|panel|final",
        r"references?",
        r"offer(ed)?|approv(al|ed)",
        r"background|accepted|ready for hire|closing",
        r"(?<!for )hired?|onboard(ed|ing)|started|funded|originated|booked",
    )
)
LAST_STAGE = len(_STAGES) - 1

_PEOPLE = r"(people|persons|applicants|candidates|applications|employees|workers)"
_HOW_MANY = r"((total|number|num|no|n|count)( of)? )?"
_COUNT = re.compile(rf"count|freq|frequency|n|head ?count|number|total|{_HOW_MANY}{_PEOPLE}")
_TOTAL = re.compile(
    rf"{_HOW_MANY}({_PEOPLE}|apps|applied|considered|assessed|screened|tested|eligible|pool"
    rf"|head ?count|total|n)( (count|total|received|applied))?"
)
_SELECTED = re.compile(
    rf"{_HOW_MANY}({_PEOPLE} )?(hired|hires|selected|selections|approved|approvals|admitted|admits"
    r"|accepted|passed|promoted|promotions|offers|offered|advanced|originated)( (count|total))?"
)


def person_ids(columns: Iterable[str]) -> list[str]:
    """The columns named like the id of a person or an application, the likeliest first."""
    named = {column: name_words(column.replace("#", " number ")) for column in columns}
    return [column for kind in _IDS for column, words in named.items() if kind.fullmatch(words)]


def is_vague_id(column: str) -> bool:
    """A bare `id` does not say what it is the id of."""
    return bool(_IDS[-1].fullmatch(name_words(column)))


def openings(columns: Iterable[str]) -> list[str]:
    """The columns named like the job that was applied for."""
    return [column for column in columns if _OPENING.fullmatch(name_words(column))]


def is_status(column: str) -> bool:
    """Whether the column is named like the place where an application stands."""
    words = name_words(column)
    return bool(_STATUS.search(words) or _LEFT.fullmatch(words)) and not _is_other(words)


def _is_other(words: str) -> bool:
    return bool(_OF_SOMETHING_ELSE.search(words))


def has_left(value: str) -> bool:
    """Whether the value says that the person, and not the employer or lender, ended it."""
    return bool(_LEFT.fullmatch(name_words(value)))


def is_job_loss(text: str) -> bool:
    """Whether a name or a value speaks of a layoff, a dismissal or discipline."""
    return bool(_JOB_LOSS.search(name_words(text)))


def stage_rank(value: str) -> int | None:
    """How late a step of hiring or lending with this name usually comes; None if it is none."""
    words = name_words(value)
    return next((at for at, kind in reversed(list(enumerate(_STAGES))) if kind.search(words)), None)


def is_of_roster(value: str) -> bool:
    """Beside such a value, `Active` describes an employee and not an open application."""
    return bool(_ROSTER.search(name_words(value)))


def undecided_values(column: str, values: Collection[str]) -> list[str]:
    """The values that mark someone who withdrew or is still waiting for a decision."""
    words = name_words(column)
    if _is_other(words):
        return []
    if _LEFT.fullmatch(words) or _WAITING.fullmatch(words):
        return [value for value in values if spellings.yes_or_no(value.strip())]
    spelled = {value: name_words(value) for value in values}
    together = " | ".join(spelled.values())
    of_applicants = bool(_DECIDED.search(together)) and not any(map(is_of_roster, values))
    return [
        value
        for value, said in spelled.items()
        if _LEFT.fullmatch(said)
        or (_WAITING.fullmatch(said) and (of_applicants or is_status(column)))
        or (_OPEN.fullmatch(said) and of_applicants)
        or (words == "action taken" and said in _UNDECIDED_ACTIONS)
    ]


def count_column(columns: Sequence[str]) -> str | None:
    """Of columns of whole numbers, the one named like how many people a row stands for."""
    return _named(_COUNT, columns)


def total_and_selected(columns: Sequence[str]) -> tuple[str, str] | None:
    """Of columns of whole numbers, the two named like how many applied and were selected."""
    total, selected = _named(_TOTAL, columns), _named(_SELECTED, columns)
    return (total, selected) if total and selected else None


def are_counts(values: Collection[str]) -> bool:
    """Mostly whole numbers, since a published table hides its small ones, and not all 0 or 1."""
    numbers = [v.strip() for v in values if re.fullmatch(r"\s*\d+([, ]\d{3})*(\.0)?\s*", v)]
    return 2 * len(numbers) >= len(values) and not set(numbers) <= {"0", "1"}


def _named(pattern: re.Pattern[str], columns: Sequence[str]) -> str | None:
    return next((column for column in columns if pattern.fullmatch(name_words(column))), None)
