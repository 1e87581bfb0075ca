"""The built-in hiring features. Sex and ethnicity are here to be measured, never to score with."""

from evenhand.settings.values import Wording

MERIT = {
    "skill_match": Wording(name="Skill match"),
    "relevant_experience": Wording(name="Relevant experience (years)"),
    "certifications": Wording(name="Certifications"),
    "projects": Wording(name="Projects"),
}
PROXIES = {
    "prestige_top": Wording(name="Top school", values={"1": "a top-ranked school"}),
    "prestige_low": Wording(name="Low-prestige school", values={"1": "a low-prestige school"}),
    "employment_gap_months": Wording(
        name="Employment gap (months)", phrase="a {value}-month employment gap"
    ),
    "age_over_40": Wording(
        name="Years past 40",
        phrase="being {value} years past 40",
        values={"1": "being 1 year past 40"},
    ),
    "gender_female_proxy": Wording(name="Female", values={"1": "being a woman"}),
    "ethnicity_minority_proxy": Wording(
        name="Ethnic minority", values={"1": "belonging to an ethnic minority"}
    ),
}
