"""Email addresses, links, handles and phone numbers, with the labels before them."""

import re

from evenhand.resumes.redaction.rules.numbers import is_a_standard
from evenhand.resumes.redaction.text.cuts import Cut, Rule, Rules, without_overlaps
from evenhand.resumes.redaction.text.prefilters import lines_with, lines_with_digits
from evenhand.resumes.redaction.vocabulary import DASHES, TOOLS, words_of

NETWORKS = (
    "whatsapp|telegram|wechat|skype|linkedin|linked in|github|gitlab|twitter|instagram|facebook"
    "|tiktok|behance|dribbble|kaggle|orcid|discord"
)
LABEL = (
    r"(?:(?:your|my|personal|home|work|office|alternate|day(?:time)?|evening) )?"
    rf"(?:e[ -]?mail|mail|envelope|(?:tele|cell ?)?phone|tel|ph|mobile|mob|cell|fax|contact"
    rf"|{NETWORKS}|web ?site|web|homepage|portfolio|blog|url|home|work|office(?=:))"
    r"(?: (?:address|number|no|id|phone|profile|url|link|handle))?"
)
_LABEL_BEFORE = re.compile(
    rf"(?:\b(?i:{LABEL})\.?[*_]{{0,2}} ?(?::-|[:#{DASHES}])?|(?<![^ \n|\t])[EMPTWCHFXemptw] ?[:.])"
    r"[*_]{0,2}[ \t|]{0,8}\n?\Z"
)
_LABEL_AFTER = re.compile(rf" ?\((?i:{LABEL}|[mhwc])\)")
_URL_END = r"[^\s|<>()\[\]\"]*(?<![.,;:!?*'])"
ENDINGS = "com|org|net|edu|gov|io|dev|me|co|ai|app|info|biz|xyz|tech|site|page|design|online|blog"
_COUNTRY_ENDINGS = "uk|us|ca|au|in|de|fr|ng|za|nl|eu|ie|nz|gh|ke|br|mx|es|cn|jp|ly|ee"
_TOOLS_WITH_A_DOT = TOOLS | {"h2o", *words_of("ado bill draw fast fly ml monday socket vb wit")}
_AT = r"(?: ?@ ?| ?[\[({](?i:at)[\])}] ?)"
_DOT = r"(?:\.| ?[\[({](?i:dot)[\])}] ?| (?i:dot) )"
_PHONE = re.compile(
    # An icon before the number can be read as a letter.
    rf"(?<![\w$.,/])(?:[^\W\d](?=\+\d|\(\d|\d{{3}}[ .-]\d{{3}}[ .-]))?"
    rf"(?=[+(\d])(?:\(?\+ ?)?\(?(?:(?:0\d{{2,4}}|\d{{3}}) ?/ ?)?"
    rf"\d(?:[ .·(){DASHES}]{{0,3}}\d){{6,14}}(?!\d)"
    r"(?: ?(?i:x|ext\.?) ?\d{1,5})?"
)
_SEVEN_DIGITS = re.compile(rf"\d(?:[ .·(){DASHES}]{{0,3}}+\d){{6}}")
_NOT_A_PHONE = re.compile(r"(?:\W*(?:(?:\d\d?\W){0,2}(?:19|20)\d\d(?:[-.]\d\d\b){0,2}))+|802\..*")

_TARGET = r"\((?:[^\s)]{1,500}|(?:https?|mailto|tel):[^\n)]{1,500})\)"

_RULES = Rules(
    Rule(
        "other",
        "markup",
        r"</?(?:h[1-6]|p|div|span|a|b|i|u|em|strong|center|br|img|sub|sup)\b[^<>\n]{0,300}>",
    ),
    Rule(
        "contact",
        "link",
        rf"\[(?:(?i:{LABEL})(?::[^\]\n]{{0,200}})?|[^\s\]]{{1,99}}[@./][^\s\]]{{2,99}})\]"
        rf"{_TARGET}|(?<=\]){_TARGET}",
    ),
    Rule(
        "contact",
        "email address",
        rf"(?<![\w.%+'-])(?:mailto:)?[\w%+'-]{{1,64}}+(?:{_DOT}[\w%+'-]{{1,64}}+){{0,5}}"
        rf"(?:{_AT}[\w-]{{1,63}}+(?:{_DOT}[\w-]{{1,63}}+){{1,5}}|@[\w-]+"
        r"| at [\w-]{1,63}+(?: dot \w{1,63}+){1,3})",
    ),
    Rule(
        "contact",
        "link",
        rf"\b(?i:https?://|ftp://|www\.|tel:(?=\S)){_URL_END}",
    ),
    Rule(
        "contact",
        "handle",
        r"(?<![\w@])@[a-z_][\w.]{1,39}(?<!\.)",
    ),
    Rule(
        "contact",
        "handle",
        # A plain word after the label, as in "GitHub: Actions", is no handle.
        rf"\b(?i:{NETWORKS})(?: (?i:id|handle))?: ?(?![A-Z][a-z]+\b[^\w.-]|[A-Z][a-z]+$)"
        r"[^\s,|]{2,60}+(?=$| ?[|•·\t])",
    ),
)
_DOMAIN = re.compile(
    rf"(?<![\w.@-])([\w-]{{2,63}}+)(?:\.[\w-]{{1,63}}){{0,3}}\.(?i:{ENDINGS}|{_COUNTRY_ENDINGS})"
    rf"(?![\w-])(/{_URL_END})?"
)
_DOT_IN_A_WORD = re.compile(r"\.[A-Za-z]")


def contact_cuts(text: str) -> list[Cut]:
    cuts = _RULES.cuts(text) + _domains(text)
    cuts += [
        Cut(*match.span(), "contact", "phone number")
        for span in lines_with_digits(text)
        if _SEVEN_DIGITS.search(text, *span)
        for match in _PHONE.finditer(text, *span)
        if not _NOT_A_PHONE.fullmatch(match[0]) and not text.startswith("%", match.end())
        if not is_a_standard(text, match.start())
    ]
    return [_with_labels(text, cut) for cut in without_overlaps(cuts)]


def _domains(text: str) -> list[Cut]:
    """Links with no scheme. ASP.NET is a skill and Amazon.com an employer, so case matters."""
    return [
        Cut(*match.span(), "contact", "link")
        for span in lines_with(set(_DOT_IN_A_WORD.findall(text)), text)
        for match in _DOMAIN.finditer(text, *span)
        if (match[2] and ".net/" not in match[0].lower() and ".io/" not in match[0].lower())
        or (match[0].partition("/")[0].islower() and match[1] not in _TOOLS_WITH_A_DOT)
        or ".github.io" in match[0].lower()
    ]


def _with_labels(text: str, cut: Cut) -> Cut:
    before = _LABEL_BEFORE.search(text, max(0, cut.start - 40), cut.start)
    after = _LABEL_AFTER.match(text, cut.end)
    # On the line above, a label stands alone; after other words it may be a skill.
    if before and "\n" in before[0] and text[max(0, before.start() - 1)] in " ,":
        before = None
    return cut._replace(
        start=before.start() if before else cut.start, end=after.end() if after else cut.end
    )
