"""The terms of the search index: stems of words, spelled one way, each with its BM25 weight in an article."""

import re
from collections import Counter
from functools import lru_cache

import Stemmer

from acres_db.text.document import Document

K1, B = 1.2, 0.75
TYPICAL_LENGTH = 170  # fixed, so that adding an article changes no stored weight
TITLE_WEIGHT = 3

_WORD = re.compile(r"[^\W_]+")
_BRITISH = re.compile(r"[ao](?=e[a-z])|(?<=[a-z]{2}o)u(?=r(?:s|al|ed)?$)")
_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa", "ω": "omega"}
_SAME = {
    word: group[0]
    for group in map(
        str.split,
        [
            "mortality death deaths died die dying",
            "child children childhood paediatric pediatric kids",
            "women woman",
            "men man",
            "pregnancy pregnant",
            "blocker blockade blocking blockers",
            "bleeding bleed bleeds haemorrhage hemorrhage haemorrhages hemorrhages",
            "hospitalization hospitalisation hospitalizations hospitalisations admission admissions",
            "diagnosis diagnose diagnosed diagnosing diagnostic",
            "prognosis prognostic",
            "prophylaxis prophylactic",
            "surgery surgical",
            "smoking smoker smokers",
            "asthma asthmatic asthmatics",
            "2 ii",
            "3 iii",
        ],
    )
    for word in group[1:]
}
# Stemming would merge these with commoner words: "hospitalization" with "hospital", "AIDS" with "aid".
_UNSTEMMED = frozenset(["hospitalization", "aids", "ards", "sids"])
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after all also an and any are as at be been before being between both but by can could did do does
        during each either for from had has have how however if in into is it its may more most no nor not of on or our
        over s should such than that the their them there these they this those to under until upon versus vs was we
        were what when where whether which while who whom whose will with within without would you""",
    )
)


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """The term for a lower-case word, or "" for one that is too common to search for."""
    if word in _STOP_WORDS:
        return ""
    word = _SAME.get(word) or _GREEK.get(word[0], word[0]) + word[1:]
    if word in _UNSTEMMED:
        return word
    word = _BRITISH.sub("", word) if len(word) > 5 else word
    # A stemmer keeps state, so threads cannot share one; making one is cheap.
    return Stemmer.Stemmer("english", 0).stemWord(re.sub(r"(?<=[a-z]{3})is(?=ation|ed$|ing$)", "iz", word))


def terms_of(text: str) -> list[str]:
    return list(filter(None, map(stem, _WORD.findall(text.lower()))))


def index_terms(document: Document) -> dict[str, float]:
    """The term-frequency half of BM25, over the title, the abstract and the MeSH headings."""
    counts = Counter(terms_of(" ".join([document.abstract, *document.article.mesh])))
    counts.update(terms_of(document.title) * TITLE_WEIGHT)
    damping = K1 * (1 - B + B * counts.total() / TYPICAL_LENGTH)
    return {
        term: count * (K1 + 1) / (count + damping)
        for term, count in counts.items()
        if len(term) == 1 or not term.isdigit()
    }
