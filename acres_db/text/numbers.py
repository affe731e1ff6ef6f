"""Numbers as abstracts write them: 1,234, 12 345, 12·5, 12,5% and "twenty-three"."""

import re

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_VALUES |= {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
_DIGIT_WORD = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_DIGIT_WORD}))?|{'|'.join(list(_VALUES)[:20])})\b"
_BELOW_1000 = (
    rf"(?:(?:{_DIGIT_WORD}|eleven|twelve|[a-z]{{3,5}}teen)[- ]hundred(?:[- ](?:and[- ])?{_BELOW_100})?|{_BELOW_100})"
)

SPELLED = rf"(?i:{_BELOW_1000}(?: thousand(?:,? (?:and )?{_BELOW_1000})?)?)\b"
# A space groups thousands unless the first part is a label: "at week 12 345 patients".
_LABELS = "".join(f"(?<!{label} )" for label in ("[Ww]eek", "[Dd]ay", "[Mm]onth", "[Gg]roup", "[Pp]hase", "[Gg]rade"))
DIGITS = (
    rf"(?:[1-9]\d{{0,2}}(?:,\d{{3}})+(?!\d| ?%)(?:\.\d+)?|{_LABELS}[1-9]\d{{0,2}}(?: \d{{3}})+(?!\d|%|\.\d)"
    r"|\d{1,2}(?:,|\. )\d{1,2}(?= ?%)|\d+(?:\.\d+)?|(?<![\w)%])\.\d+)"
).replace(r"\d", "[0-9]")

_VARIANTS = {".": "·∙⋅", "-": "‐‑‒–—−﹣", " ": "\xa0\u2002\u2003\u2005\u2006\u2007\u2008\u2009\u200a\u202f", "%": "％"}
_VARIANTS |= {"=": "＝", "<": "＜", ">": "＞", "≤": "⩽≦", "≥": "⩾≧", "'": "’"}
_PLAIN = {variant: plain for plain, variants in _VARIANTS.items() for variant in variants}
_VARIANT = re.compile(f"[{''.join(_PLAIN)}]")


def plain_signs(text: str) -> str:
    """One form for each kind of dash, space and decimal point. The length stays the same, so offsets hold."""
    return _VARIANT.sub(lambda match: _PLAIN[match[0]], text)


def parse_number(text: str) -> float:
    """The value of a match of DIGITS or SPELLED."""
    if not text[0].isalpha():
        return float(re.sub(r",(?=\d{3})| ", "", text).replace(",", "."))
    thousands = rest = 0
    for word in re.findall("[a-z]+", text.lower()):
        if word == "thousand":
            thousands, rest = 1000 * rest, 0
        else:
            rest = 100 * rest if word == "hundred" else rest + _VALUES.get(word, 0)
    return float(thousands + rest)
