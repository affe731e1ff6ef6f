"""The spellings of P values and confidence intervals. The patterns expect text that has been through `plain_signs`."""

import re

SIGNED = r"(?:[-+] ?)?(?:\d+(?:\.\d+)?|\.\d+|∞)"
UNIT = r"(?: ?(?:%|percent(?:age points?)?\b|pp\b))?"
RANGE = rf"(?P<low>{SIGNED}){UNIT} ?(?:,? ?to\b|-|,|;|~|and\b) ?(?P<high>{SIGNED})(?![\d/]){UNIT}"

P_VALUE = (
    r"(?:2 ?)?[Pp](?:[ -]?values?)?"
    r"(?P<test>(?: for |[ _-]?\(?)"
    r"(?:non-? ?inferiority|superiority|equivalence|trend|interaction|heterogeneity)\)?)? {0,2}"
    r"(?P<relation>[<>] ?(?:or ?|/)?=|= ?[<>]|[<>=≤≥]|(?:less|greater) than(?: or equal to)?"
    r"|(?<=value )(?:of|was)?) {0,2}"
    r"(?P<p>(?:\d(?:\.\d+)? ?[x×] ?10 ?[(^]{0,2}-\d+\)?|\d(?:\.\d+)?[eE]-\d+"
    r"|0[.,] ?\d+|[01]?\.\d+|1)(?!\d)|(?i:n\.?s\b))"
)
INTERVAL_NAME = (
    r"(?:(?P<level>(?:9\d|80)(?:\.\d+)?) ?(?:%|per ?cent)?[ -]?(?:exact |Bayesian )?)?"
    r"(?:(?:CIs?|C\.I\.?|CrI|CL)(?![A-Za-z])|(?i:(?:confidence|credible) (?:intervals?|limits?)))"
    r"(?: ?[\[({](?:95% ?)?(?:CI|CrI)s?[\])}])?(?: ?\(?95%\)?)?"
)
INTERVAL = rf"{INTERVAL_NAME}(?: ?[,:;=]| of| from)? {{0,2}}(?P<open>[\[(])?{RANGE}(?(open)[\])])"


def without_groups(pattern: str) -> str:
    """The same pattern, fit to be one alternative among others."""
    return re.sub(r"\(\?P<(?!open>)\w+>", "(?:", pattern)


def parse_p_value(match: re.Match[str]) -> tuple[str, float]:
    """The relation (<, = or >) and the value, from a match of P_VALUE."""
    relation, text = match["relation"], match["p"].replace(" ", "").replace(",", ".")
    if text[0] in "nN":
        return ">", 0.05
    value = float(re.sub(r"[x×]10[(^]*", "e", text).rstrip(")"))
    if re.search("<|≤|less", relation):
        return "<", value
    return (">" if re.search(">|≥|greater", relation) else "="), value
