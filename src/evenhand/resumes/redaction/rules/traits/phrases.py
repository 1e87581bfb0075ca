"""Phrases that tell age, family, nationality, sex or religion in running text."""

from evenhand.resumes.redaction.text.cuts import GAP_OR_MARK, Rule, Rules
from evenhand.resumes.redaction.vocabulary import HONOR_SOCIETIES, MONTH, NUMBER_WORD, REGIONS

COUNT = rf"(?:\d\d?|{NUMBER_WORD})"
DAY = r"\d\d?(?:st|nd|rd|th)?"
CHILDREN = (
    r"(?:(?:young|small|grown|adult|teenage|wonderful|beautiful|lovely|newborn|baby|infant|little"
    r"|eldest|oldest|youngest|first|second) )?"
    r"(?:child(?:ren)?|kids?|sons?|daughters?|boys?|girls?|twins|depend[ae]nts?)"
)
_DATE = (
    rf"(?i:(?:the )?(?:{DAY}(?: of)?[ -])?{MONTH}\b\.?(?:[ -]{DAY}\b)?(?:,?[ -]\d{{2,4}})?"
    r"|\d\d?[. ][ivx]{1,4}[. ]\d{2,4}|\d{1,4}(?:[./-]\d{1,4}){0,2})"
)
_PROPER = r"[A-ZÀ-Þ][\w'-]{1,30}+(?: d'[A-Z]\w+)?"
_PLACE = rf"(?:the )?{_PROPER}(?:,? {_PROPER}){{0,3}}"
_COUNTRY = (
    rf"(?:U\.?S\.?A?\.?|U\.?K\.?|(?:New|South|Sri|Costa|Puerto|United|Saudi) {_PROPER}|{_PROPER})"
)
_PARENT = r"(?:mother|father|mom|mum|dad|parent|grandmother|grandfather|wife|husband)"
_WORSHIP = (
    "Church|Cathedral|Chapel|Parish|Congregation|Mosque|Masjid|Synagogue|Temple|Gurdwara|Mandir"
)
_ANY_REGION = "|".join(sorted(REGIONS, key=lambda region: (-len(region), region))).replace(
    "cote", "c[oô]te"
)
_DEDICATION = rf"(?!\w{{1,20}}ed |Volunteer |Member |Pastor ){_PROPER}"
_GREEK = (
    "Alpha|Beta|Gamma|Delta|Epsilon|Zeta|Eta|Theta|Iota|Kappa|Lambda|Mu|Nu|Xi|Omicron|Pi|Rho|Sigma"
    "|Tau|Upsilon|Phi|Chi|Psi|Omega"
)

_AGE = (
    Rule(
        "age",
        "date or place of birth",
        r"\b(?:(?i:born(?: and (?:raised|bred|brought up))?"
        r"|d\.?o\.?b\.?|(?:my )?(?:date of birth|birthday)(?: is)?)"
        rf"(?:,? (?:(?i:on|in) )?{_DATE}\b| (?:and raised )?in {_PLACE}){{1,3}}|b\. {_DATE})",
    ),
    Rule(
        "age",
        "age",
        rf"(?i:\b(?:{COUNT}[ -]?(?:(?:years?|yrs?\.?)[ -](?:old|of age)|y/?o)"
        rf"|(?:at (?:the )?|my )?aged?(?: of| is)? {COUNT}(?: years)?(?! ?(?:-|to) ?\d)"
        r"|in my (?:(?:early|mid|late)[ -])?(?:\d0s|(?:twen|thir|for|fif|six)ties))\b)",
        GAP_OR_MARK,
    ),
    Rule(
        "age",
        "age",
        rf"\bI(?: am|'m) (?P<cut>{COUNT})(?=[.,]| and\b)",
    ),
)
_FAMILY = (
    Rule(
        "family",
        "marital status",
        r"(?i:\b(?:(?:happily |never |not |un)?married(?: to (?:my|a) \w+)?|divorced|divorcee"
        r"|widow(?:ed|er)?|engaged to be married|(?:in a )?(?:civil|domestic) partnership"
        r"|in a (?:committed |long-term )?relationship(?=[.,;]|$)"
        r"|(?:(?<=\bam )|(?<='m ))(?:single|engaged|separated)(?=[.,]| and| with no|$)"
        r"|(?:happily |currently |(?<=\bbeing )|(?<=\bis ))(?:single|separated)"
        r"(?=[.,]| and| with no|$)|(?:single|separated)(?= (?:(?:fe)?male|(?:wo)?man|lady)\b)"
        rf"|single(?=,? (?:with )?(?:{COUNT}|no) {CHILDREN}))"
        rf"(?:,? (?:with |and have )?(?:{COUNT}|an?|no) {CHILDREN}| with {CHILDREN})?\b"
        rf"(?: \({COUNT} {CHILDREN}\))?)",
        GAP_OR_MARK,
    ),
    Rule(
        "family",
        "children or spouse",
        r"(?i:\b(?:(?:(?:single|working|proud|devoted|full-time|stay[ -]at[ -]home) ){1,2}"
        rf"{_PARENT}(?: (?:of|to) {COUNT}(?: {CHILDREN})?)?"
        rf"|{_PARENT} (?:of|to) (?:{COUNT}(?: {CHILDREN})?|(?:a )?{CHILDREN}"
        rf"|(?-i:{_PROPER}(?:(?:,| and) {_PROPER}){{0,3}})))\b)",
        GAP_OR_MARK,
    ),
    Rule(
        "family",
        "children or spouse",
        rf"(?i:\b(?:(?:(?<=\bI )|(?<=\band ))have (?:{COUNT}|an?|no) {CHILDREN}"
        rf"|(?:my|our) (?:{COUNT} )?(?:wife|husband|spouse|fianc[eé]e?|(?:girl|boy)friend"
        rf"|{CHILDREN})(?:'s)?(?: and (?:our |my )?(?:{COUNT} )?{CHILDREN})?)\b)",
        GAP_OR_MARK,
    ),
)
_NATIONALITY = (
    Rule(
        "nationality",
        "citizenship",
        r"\b(?i:(?:citizen|native|national|permanent resident) of"
        r"|(?:originally |[ie]m+igrated "
        r"|(?<=\bI )(?:come|hail) |(?<=\bI am )|(?<=\bI'm ))from) "
        rf"{_PLACE}(?: and {_PLACE})?",
        GAP_OR_MARK,
    ),
    Rule(
        "nationality",
        "citizenship",
        r"\b(?:(?:(?i:dual|naturali[sz]ed) )?(?!Senior|Good|Corporate|Digital|Global|Active)"
        rf"{_COUNTRY}(?:(?:/|-| and ){_COUNTRY})? "
        r"(?i:citizen(?:ship)?|nationality|passport(?: holder)?|permanent resident)"
        r"|(?i:green[ -]card(?: holder)?|dual citizen(?:ship)?|(?:h-?1b|f-?1) visa(?: holder)?"
        r"|(?<=\()h-?1b(?=\))|permanent resident(?!s)))\b(?: \([A-Z][\w. ]{1,20}\))?",
        GAP_OR_MARK,
    ),
    Rule(
        "nationality",
        "place of origin",
        rf"(?:\b(?i:moved|relocated|came|arrived)(?: here| to {_PLACE})?"
        r"|(?:\b[ia][sm]|'m) an?(?: [\w-]{1,30}){1,4}|(?:^|\d,|\d [|-]))"
        rf" (?P<cut>from (?:the )?(?=[A-Z])(?i:{_ANY_REGION})\b(?! [A-Z]))",
    ),
    Rule(
        "nationality",
        "place of origin",
        rf"\b(?i:grew up|growing up|brought up|(?:^|(?<=was ))raised|childhood) in {_PLACE}",
        GAP_OR_MARK,
    ),
    Rule(
        "nationality",
        "native language",
        r"\b(?i:mother tongue)\b",
        "language",
    ),
)
_SEX = (
    Rule(
        "sex",
        "single-sex society",
        rf"\b(?=[A-Z])(?:(?i:{'|'.join(sorted(HONOR_SOCIETIES))})\b(?! (?:{_GREEK})\b)"
        rf"|(?P<cut>(?:{_GREEK})(?: (?:{_GREEK})\b){{1,2}}+)"
        r"(?! (?i:(?:\w+ )?hono|test|prun|convert|modulat|filter|ADC)))",
        GAP_OR_MARK,
    ),
    Rule(
        "sex",
        "single-sex society",
        r"\b(?i:(?:boy|girl|eagle|cub)s? (?:scout|guide)(?=s?\b))",
        "Scout",
    ),
    Rule(
        "sex",
        "gendered word",
        r"\b(?i:head (?:boy|girl))\b",
        "head student",
    ),
    Rule(
        "sex",
        "singing voice",
        r"\b(?i:tenor|baritone|(?:mezzo-)?soprano|contralto|(?<!palo )alto"
        r"|bass(?= in\b.{0,30}cho[ir]))\b(?! sax)",
        "singer",
    ),
)
_RELIGION = (
    # "St. Mary's" or "Al-Noor" would tell which kind of place had been removed.
    Rule(
        "religion",
        "name of a place of worship",
        rf"(?:\b[a-z]{{1,20}} |[,|(:] ?| - |^[\W_]{{0,3}})(?P<cut>(?:St\.? )?"
        rf"(?:{_DEDICATION} ){{0,4}}(?:{_WORSHIP}|Islamic Cent[er]{{2}})\b"
        r"(?! (?:Hill|Univ|College|Street|St\b|Road))"
        rf"(?: of(?: the)?(?: {_PROPER}){{1,3}}){{0,2}}"
        rf"(?: (?:Beth|B'nai|Al-|An-|Sri) ?{_PROPER})?)",
        GAP_OR_MARK,
    ),
    Rule(
        "religion",
        "religious word",
        r"\b(?i:sunday school|(?:youth|campus) ministry|kingdom hall|jehovah's witness(?:es)?"
        r"|roman catholic|seventh-day|latter-day saints?|knights of columbus|hebrew school"
        r"|(?:greek|russian|eastern|serbian|romanian|ethiopian|syrian|ukrainian|modern) orthodox"
        r"|southern baptist|united methodist|born-again|ba[rt] mitzvah|altar (?:server|boy|girl)"
        r"|(?:(?<=\bmy )|(?<=\bof )|(?<=\bdeep )|(?<=\bstrong ))(?-i:faith)"
        r"|(?:temple|chapel|cathedral)s?(?! (?:hill|univ|college)))\b",
        GAP_OR_MARK,
    ),
)
PHRASES = Rules(*_AGE, *_FAMILY, *_NATIONALITY, *_SEX, *_RELIGION)
