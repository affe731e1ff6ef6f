"""One spelling for each word: lower case, American, singular, and without accents or hyphens."""

import re
import unicodedata
from functools import cache, lru_cache

from acres_db.vocabulary.files import listed, read_lines

_PREFIX = r"(?:(?:anti|co|gastro|intra|multi|non|peri|post|pre|re)[-‐‑](?=[a-z]{2})|non (?=[a-z]{2}))*"
_UNIT = r"(?:[mµμnk]?g|mcg|ml|iu|u|gy|mmol|h)\b"
_NUMBER = r"\d+(?:[.·]\d+|(?:,\d{3})+(?!\d))?"
TOKEN = re.compile(
    rf"[αβγ]|{_NUMBER}(?:[-–]{_NUMBER})?(?:(?={_UNIT})|(?![^\W_]))|{_PREFIX}[^\W_]+(?:['’]s\b)?"
    r"|[<>](?: or |/)?=|[<>≤≥⩽⩾%/+]",
    re.IGNORECASE,
)
_SAME = {
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "μg": "mcg",
    "ug": "mcg",
    "microg": "mcg",
    "microgram": "mcg",
    "milligram": "mg",
    "+": "plus",
    "vs": "versus",
    **dict.fromkeys([">=", ">or=", ">/=", "⩾"], "≥"),
    **dict.fromkeys(["<=", "<or=", "</=", "⩽"], "≤"),
    "mug": "mcg",
    "analogue": "analog",
    "programme": "program",
    "fibre": "fiber",
    "titre": "titer",
    "centre": "center",
    "counselling": "counseling",
    "metastases": "metastasis",
    "thromboses": "thrombosis",
    "stenoses": "stenosis",
    "diagnoses": "diagnosis",
    "psychoses": "psychosis",
    "emboli": "embolus",
}
_BRITISH = [
    (re.compile(pattern), american)
    for pattern, american in [
        (r"ae(?=m[aiou]|sth|sar|diat|tiol|col|c(?:al|um|es))", "e"),
        (r"oe(?=dema|soph|str[aio]|liac|tal|tus)|(?:(?<=rrh)|(?<=pn))oe", "e"),
        (r"(?:(?<=tum)|(?<=lab)|(?<=behavi)|(?<=col)|(?<=fav)|(?<=od))our", "or"),
        (r"(?<=..[a-z][lmnrt])is(?=ation|ed$|ing$|er$)(?<!prom..)(?<!xerc..)(?<!prem..)", "iz"),
        (r"sulph", "sulf"),
    ]
]
_PLURALS = [
    (re.compile(pattern), singular)
    for pattern, singular in [(r"(?<=..)ies$", "y"), (r"(ss|sh|x|tch|rch|[^aoe]us)es$", r"\1"), (r"(?<![isu])s$", "")]
]
_ALWAYS_PLURAL = frozenset(
    listed(
        "aids, ards, pcos, graves, hives, news, pilates, minutes, hours, days, weeks, months, years, times, does, "
        "towards"
    )
)
_ACRONYM_PLURALS = frozenset(["ssris", "snris", "ppis", "aceis", "calories"])


def words(text: str) -> list[str]:
    return [fold(token) for token in TOKEN.findall(text)]


def key(text: str) -> str:
    """What a phrase is looked up by."""
    return " ".join(words(text))


@lru_cache(maxsize=50_000)
def fold(token: str) -> str:
    word = respell(token)
    if word not in _SAME and word not in _not_plurals():
        word = singular(word)
    return _SAME.get(word, word)


def respell(token: str) -> str:
    word = token.lower()
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFKD", word) if c.isalnum() or c in "-–‐'’·≤≥⩽⩾") or word
    if word[0].isdigit():
        return word.replace(",", "").replace("·", ".").replace("–", "-")
    word = re.sub(r"['’]s$|[-‐‑ ]", "", word)
    for british, american in _BRITISH:
        word = british.sub(american, word)
    return word


def singular(word: str) -> str:
    if word in _ACRONYM_PLURALS:
        return word[:-1]
    if len(word) > 3 and word.endswith("s"):
        for plural, ending in _PLURALS:
            if plural.search(word):
                return plural.sub(ending, word)
    return word


@cache
def _not_plurals() -> frozenset[str]:
    return _ALWAYS_PLURAL.union(read_lines("not_plurals.txt.gz"))
