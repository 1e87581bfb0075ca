"""The menus of an audit, put to setting up a scorer and to reading its later files."""

import re
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from evenhand.attribution import preset
from evenhand.errors import EvenhandError, SpecError, quoted, settings_named
from evenhand.people.guessing import clues
from evenhand.people.values import protected
from evenhand.people.values.labels import BLANK, meaning_key
from evenhand.review.blindness import always_tells
from evenhand.review.learning.setup import Options
from evenhand.settings import shared
from evenhand.settings.explain import ExplainSettings
from evenhand.settings.spec import Spec, resolve_spec
from evenhand.tables.numerals import looks_numeric
from evenhand.tables.spellings import name_words
from evenhand.web import forms
from evenhand.web.analysis import looking, mistakes, values
from evenhand.web.analysis.drafts import Draft, Upload
from evenhand.web.analysis.looking import Column, Look
from evenhand.web.analysis.meanings import Answers, Box, Menu
from evenhand.web.analysis.questions import Name, Question
from evenhand.web.wording import Mistake, in_page_words

_FOR_ONE_FILE = ("one_per", "repeats", "since", "until", "as_of")
_MOST_LEVELS = 20
_OFTEN_A_PROXY = re.compile(
    r"\b(school|college|university|prestige|zip|zipcode|postcode|postal|neighborhood|gap|grad\w*"
    r"|commute|distance|veteran)\b"
)
_NO_FEATURE = re.compile(r"\b(id|name|e ?mail|phone|date|at|on|status|stage|decision|result)$")
_A_PERSON = re.compile(r"candidate|(candidate|applicant|person|borrower) (id|number|no)")
_USUALLY_NEUTRAL = ("0", "No", "Male", "White", "None")
_GUESSED = (
    "The menus start with a guess. Check each one: which features are merit and which are proxies "
    "is a judgment that only you can make."
)


class _SetUpSettings(ExplainSettings, shared.Groups):
    pass


class _FileSettings(shared.Identifier, shared.Rows):
    pass


_SET_UP = Question(
    "audit",
    "Set up a scorer",
    "",
    "audit",
    _SetUpSettings,
    first=(
        *("score", "cutoff", "lower_is_better", "decision", "merit", "proxy", "group", "id"),
        *("date", "date_order"),
    ),
    results=("score", "decision"),
    without=(*_FOR_ONE_FILE, "reference", "count", "total", "selected"),
    needs_groups=False,
)
_LATER_FILE = Question(
    "audit",
    "Add decisions",
    "",
    "audit",
    _FileSettings,
    first=("id", "date", "date_order"),
    results=(),
    without=(*_FOR_ONE_FILE, "undecided"),
)


class FileDraft(Draft):
    name: Name = "audit"
    scorer: str

    @property
    def question(self) -> Question:
        return _LATER_FILE

    def spec(self) -> Spec:
        return resolve_spec(None, self.settings)


class SetUpDraft(FileDraft):
    neutral: dict[str, str] = {}  # noqa: RUF012
    candidate: str = ""
    check_past: bool = True

    @property
    def question(self) -> Question:
        return _SET_UP

    @property
    def options(self) -> Options:
        return Options(check_past=self.check_past, candidate=self.candidate or None)

    def spec(self) -> Spec:
        own = self.question.own(self.settings)
        for role in ("merit", "proxy"):
            own[role] = [
                f"{column}={self.neutral[column]}" if self.neutral.get(column) else column
                for column in forms.texts(own.get(role))
            ]
        return resolve_spec(None, own)


@dataclass(frozen=True)
class SetUp(Upload):
    def address(self, *steps: object) -> str:
        return f"/set-up/{self.key}/{steps[-1]}"


def fill_in(draft: SetUpDraft, look: Look) -> None:
    """A spec's choices stand, and guesses fill the rest."""
    given, guess = draft.settings, draft.question.own(_guess(look))
    for alike in (
        ("score", "decision", "favorable", "unfavorable", "undecided"),
        ("merit", "proxy", "preset"),
    ):
        if given.keys() & set(alike):
            guess = {key: value for key, value in guess.items() if key not in alike}
    draft.settings, draft.is_new, draft.notice = guess | given, False, _GUESSED
    for role in ("merit", "proxy"):
        typed = forms.texts(draft.settings.get(role))
        parts = [(t, "") if look.find(t)[0] else t.partition("=")[::2] for t in typed]
        named = [(own.name if (own := look.find(t)[0]) else t, neutral) for t, neutral in parts]
        draft.settings[role] = [column for column, _ in named]
        draft.neutral |= {column: neutral for column, neutral in named if neutral}
    others = [c.name for c in look.columns if c.name != draft.settings.get("id")]
    draft.candidate = next((name for name in others if _A_PERSON.fullmatch(name_words(name))), "")


def _guess(look: Look) -> dict[str, Any]:
    audit, score = look.guesses.get("audit", {}), look.guesses.get("cutoffs", {}).get("score")
    result = ("decision", "favorable", "unfavorable", "undecided")
    guess = {"score": score} if score else {key: audit[key] for key in result if key in audit}
    # A decision's dates are no guide to ages in a later file.
    guess["group"] = [typed for typed in audit.get("group", ()) if not look.find(typed)[1]]
    unique = [c.name for c in look.columns if c.distinct == look.rows_sampled]
    ids = clues.person_ids(unique)[::-1] or unique[:1]
    dated = (c.name for c in look.columns if re.search(r"\bdate\b|^decided", name_words(c.name)))
    dates = [name for name in dated if not protected.basis_of_name(name)]
    guess |= {"id": next(iter(ids), None), "date": audit.get("date") or next(iter(dates), None)}

    names = [column.name for column in look.columns]
    merit, proxy = ([n for n in names if n in known] for known in (preset.MERIT, preset.PROXIES))
    if not (merit and proxy):
        taken = {score, audit.get("decision"), guess["id"], *dates, *clues.person_ids(names)}
        rest = [c for c in look.columns if c.name not in taken and _may_be_feature(c)]
        proxy = [c.name for c in rest if _looks_like_proxy(c)]
        merit = [c.name for c in rest if c.name not in proxy]
    return {key: own for key, own in (guess | {"merit": merit, "proxy": proxy}).items() if own}


def _may_be_feature(column: Column) -> bool:
    is_usable = _is_amount(column) or 2 <= column.distinct <= _MOST_LEVELS
    return is_usable and not _NO_FEATURE.search(name_words(column.name))


def _is_amount(column: Column) -> bool:
    return column.distinct > 2 and 2 * sum(map(looks_numeric, column.commonest)) > len(
        column.commonest
    )


def _looks_like_proxy(column: Column) -> bool:
    is_named = _OFTEN_A_PROXY.search(name_words(column.name))
    own = (column.name, column.commonest)
    return bool(is_named or protected.basis_of(*own) or always_tells(*own))


def boxes(pool: Executor, upload: Upload, draft: SetUpDraft) -> list[Box]:
    """Those of an audit, and one for each proxy's neutral value."""
    found, look = values.boxes(pool, upload, draft), looking.look(pool, upload, draft.reading())
    spec = draft.spec()
    if spec.score and spec.decision:
        raise SpecError("Pick a --score or a --decision, and clear the other.")
    if spec.score and spec.cutoff is None:
        raise SpecError("Give the --cutoff, so that reviewers know what the scorer decided.")
    picked = (look.find(typed)[0] for typed in forms.texts(draft.settings.get("proxy")))
    proxies = [column for column in picked if column]
    labeled = [c for c in proxies if not _is_amount(c) or c.name in spec.categorical]
    listed = [c.name for c in labeled if c.distinct <= looking.MOST_VALUES]
    rows = looking.values(pool, upload, draft.reading(), listed).rows
    menus = [_neutral_menu(draft, column, rows.get(column.name, {})) for column in proxies]
    legend = "For each proxy, the value that a fair scorer would treat everyone as having"
    return [*found, Box("proxy", "", legend, menus)] if menus else found


def _neutral_menu(draft: SetUpDraft, column: Column, rows: dict[str, int]) -> Menu:
    name, chosen = f"neutral:{column.name}", draft.neutral.get(column.name, "")
    if not rows:
        hint = "A number. Left empty, it is 0." if _is_amount(column) else "One of its values."
        return Menu(name, column.name, [], chosen, hint)
    usual = {meaning_key(value, sex=True) for value in _USUALLY_NEUTRAL}
    known = [value for value in rows if value != BLANK] or [BLANK]
    guess = max(known, key=lambda value: (meaning_key(value, sex=True) in usual, rows[value]))
    return Menu(name, column.name, [(value, value) for value in rows], chosen or guess)


def take(draft: SetUpDraft, asked: list[Box], answers: Answers) -> None:
    values.take(draft, [box for box in asked if box.role != "proxy"], answers)
    for menu in (menu for box in asked if box.role == "proxy" for menu in box.menus):
        draft.neutral[menu.label] = answers.get(menu.name, [""])[0].strip()


def placed(error: EvenhandError, draft: SetUpDraft) -> Mistake:
    text, proxies = error.message, forms.texts(draft.settings.get("proxy"))
    is_about_one = any(quoted(column) in text for column in proxies) or "proxy" in settings_named(
        text
    )
    if is_about_one and re.search(r"neutral value(?! *\.$)|is neutral|--proxy \S.*=", text):
        text = re.sub(r"(:|, as in) --proxy .*?=[A-Z]+", "", text)
        return Mistake(text=in_page_words(text), place="proxy:", on_values=True)
    return mistakes.placed(error, draft)
