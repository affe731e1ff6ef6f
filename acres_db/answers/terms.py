"""The terms of the search index: stems of words, spelled one way, each with its BM25 weight in an article."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain

import Stemmer

from acres_db.text.document import Document
from acres_db.vocabulary.spelling import words

K1, B = 1.2, 0.75
TYPICAL_LENGTH = 170  # fixed, so that adding an article changes no stored weight
TITLE_WEIGHT = 3

_NUMBER = re.compile(r"[\W\d]{2,}|\W")
_SAME = {
    word: group[0]
    for group in map(
        str.split,
        [
            "mortality death died die dying",
            "child children childhood pediatric kid",
            "women woman",
            "men man",
            "pregnancy pregnant",
            "blocker blockade blocking",
            "bleeding bleed hemorrhage",
            "hospitalization admission",
            "diagnosis diagnose diagnosed diagnosing diagnostic",
            "prognosis prognostic",
            "prophylaxis prophylactic",
            "surgery surgical",
            "smoking smoker",
            "asthma asthmatic",
            "2 ii",
            "3 iii",
        ],
    )
    for word in group[1:]
}
# Stemming would merge these with commoner words: "hospitalization" with "hospital", "AIDS" with "aid".
_UNSTEMMED = frozenset(["hospitalization", "aids", "ards", "sids"])
# "A" is kept, for vitamin A and hepatitis A.
_STOP_WORDS = frozenset(
    words(
        """about after all also an and any are as at be been before being between both but by can could did do does
        during each either for from had has have how however if in into is it its may more most no nor not of on or our
        over should such than that the their them there these they this those to under until upon versus was we
        were what when where whether which while who whom whose will with within without would you""",
    )
)


def terms_of(text: str) -> list[str]:
    return list(chain.from_iterable(map(_terms_of_chunk, text.split())))


@lru_cache(maxsize=200_000)
def _terms_of_chunk(chunk: str) -> tuple[str, ...]:
    """Single digits are terms ("type 2"); other numbers are not."""
    if _NUMBER.fullmatch(chunk) and sum(map(str.isdigit, chunk)) != 1:
        return ()
    return tuple(filter(None, map(_stem, words(chunk))))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    if word in _STOP_WORDS or _NUMBER.fullmatch(word):
        return ""
    word = _SAME.get(word, word)
    # A stemmer keeps state, so threads cannot share one; making one is cheap.
    return word if word in _UNSTEMMED else Stemmer.Stemmer("english", 0).stemWord(word)


def index_terms(document: Document) -> dict[str, float]:
    """The term-frequency half of BM25, over the title, the abstract and the MeSH headings."""
    counts = Counter(terms_of(" ".join([document.abstract, *document.article.mesh])))
    counts.update(terms_of(document.title) * TITLE_WEIGHT)
    damping = K1 * (1 - B + B * counts.total() / TYPICAL_LENGTH)
    return {term: count * (K1 + 1) / (count + damping) for term, count in counts.items()}
