"""How job descriptions introduce skills, and the words around them that are not skills."""

import re

from evenhand.resumes.features.parsing.lines import any_of

SKILLS_HEADING = any_of(
    r"skills?|requirements?|required|qualifications|must[ -]haves?|nice[ -]to[ -]haves?|preferred"
    r"|technologies|tools|stack|competenc(?:y|ies)|you(?:'ll| will)? (?:bring|need|have|use)"
    r"|looking for|about you|essential|desirable|bonus points|languages|frameworks|databases"
    r"|software|keywords|experience"
)
IGNORED_HEADING = re.compile(
    r"(?:our |the )?(?:benefits|perks|compensation|salary|pay|what we offer|we offer|location"
    r"|about (?!you|the (?:role|job|position)|this).+|who we are|why .+|how to apply|company"
    r"|equal (?:employment )?opportunity.*|schedule|hours|job type|department|reports to)"
    r"(?: (?:and|&) \w+)?",
    re.IGNORECASE,
)
DUTIES_HEADING = any_of(r"responsibilities|duties|you(?:'ll| will) do")
OTHER_HEADING = any_of(
    rf"{DUTIES_HEADING.pattern}|description|overview|summary|role|position|title|about the job"
    r"|education"
)
HEADING_PADDING = any_of(r"and|what|we|are|we're|the|our|key|job|technical|tech|core|minimum|basic")
CUE = any_of(
    r"(?:experienced?|proficien(?:t|cy)|familiar(?:ity)?|skilled|fluen(?:t|cy)|expert(?:ise)?"
    r"|background|competen(?:t|ce|cy)|comfortable|practice|versed|certified|certification|skills?)"
    r" (?:with|in|using|of)|(?:knowledge|understanding|command|mastery) of|exposure to|such as"
    r"|(?:skills|tools|technologies|stack) (?:like|is|are|includes?|including)|e\.g\.?"
    r"|(?:must|should|who|you) knows?|(?:we|you|you'll|will) use"
)
WANTING = any_of(r"needs?|wants?|requires?|using|uses?|knows?|including|with|in")
"""Too common to announce skills alone, but the first item of a list can follow one."""

FILLER = any_of(
    r"strong|excellent|good|great|solid|basic|advanced|proven|deep|some|working|hands-on|prior"
    r"|effective|exceptional|outstanding|demonstrated|modern|skills?|experience|knowledge"
    r"|proficiency|expertise|required|preferred|preferably|ideally|especially|optional|etc"
    r"|abilities|familiarity|both|either|also|plus|written|verbal|oral|current|valid"
)
VENDOR = re.compile(r"^(?:microsoft|ms|adobe|apache|amazon) ", re.IGNORECASE)
ENDS_A_NAME = any_of(
    r"a|an|the|to|for|in|on|at|as|by|from|with|within|without|into|across|is|are|be|will|would"
    r"|should|must|can|may|have|has|we|you|your|our|their|they|it(?-i:(?<=t))|its|this|that|these"
    r"|which|who|when|where|while|if|but|not|no|so|such|like|other|others|similar|related|relevant"
    r"|equivalent|more|any|all|one|using|including|ability|able|willing\w{0,4}|years?|daily|every"
)
DUTY = re.compile(
    r" ?(?:build|write|work|help|enjoy|love|take|make|lead|manage|create|develop|maintain|mentor"
    r"|deliver|collaborate|communicate|keep|learn|own|run|ensure|want|need|join|know|use|prepare)\b"
)
"""A verb that opens the next clause, as in `know SQL and enjoy puzzles`."""
WANTED = re.compile(
    r"[A-Z]\S{0,30}(?: [A-Z]\S{0,30}){0,2} (?:(?:is|are|would be) (?:a plus|a bonus|an asset)"
    r"|(?:experience|skills?|knowledge)(?: is| are)? (?:a plus|required|preferred|essential))"
)
"""A name that the words after it show to be a skill."""
NOT_A_SKILL = any_of(
    r"degree|diploma|bachelor'?s?|master'?s|ph\.?d|ged|years?|remote|hybrid|on-?site|salary"
    r"|(?:full|part)[ -]time|citizen\w{0,4}|visa|weekends?|shifts?|environments?|field|teams?"
    r"|tools|languages?|frameworks|platforms|technologies|databases|libraries|concepts|practices"
    r"|principles|methodologies|systems|applications|qualifications|requirements|\d+\+?(?<!\d{3})"
)
