"""Match the words of a question with those of an abstract, through spellings, abbreviations and drug classes."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from acres_db.evidence.sentence_classes import classify_sentences
from acres_db.text.document import Document
from acres_db.vocabulary import drug_classes, normalise
from acres_db.vocabulary.concepts import longest_term
from acres_db.vocabulary.spelling import fold

Stems = frozenset[str]

WORD = re.compile(r"[^\W_]+(?:\.\d+)?")
_STOP_WORDS = (
    "a an the of in on at to for with by from as and or than that this these those which who what when how is are was"
    " were be been do does did have has had it its their there between among versus vs compared after during per"
    " group patient participant subject people should can best"
)
_STOP = frozenset(_STOP_WORDS.split())
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ly|e|y)$")
_STEM_LENGTH = 7


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Empty for a stop word."""
    folded = fold(word)
    return "" if folded in _STOP else _ENDING.sub("", folded)[:_STEM_LENGTH]


def stems(text: str) -> Stems:
    return frozenset(filter(None, map(stem, WORD.findall(text))))


@lru_cache(maxsize=100_000)
def _meanings(word: str) -> Stems:
    """A word's stem, with those of its preferred name and its drug class: "bisoprolol" also says "beta-blocker"."""
    _, term = longest_term([fold(word)], 0, exact=True)
    names = [term.name, *drug_classes(term.name)[:2]] if term else []
    return stems(" ".join([word, *names]))


class Reading:
    """The stems that each sentence of an abstract stands for."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._defined = {short.lower(): stems(f"{short} {long}") for short, long in document.abbreviations.items()}
        for short, meaning in list(self._defined.items()):
            if len(parts := WORD.findall(short)) > 1:  # "N-AVD" is read as two words
                self._defined.setdefault(max(parts, key=len), meaning)
        self.words = [WORD.findall(sentence.text.lower()) for sentence in document.sentences]
        self.sentences = [self.stems_of(set(words)) for words in self.words]
        self._classes: Sequence[str] = ()
        self._counts = Counter(stem for sentence in self.sentences for stem in sentence)

    @property
    def classes(self) -> Sequence[str]:
        if len(self._classes) != len(self.sentences):
            self._classes = classify_sentences(self.document)
        return self._classes

    def recall_classes(self, stored: Sequence[str] | None) -> None:
        """Use the sentence classes that were stored at ingest, to save working them out again."""
        self._classes = stored or self._classes

    def meanings(self, word: str) -> Stems:
        return self._defined.get(word) or _meanings(word)

    def stems_of(self, words: set[str]) -> Stems:
        return frozenset().union(
            *map(_meanings, words), *(self._defined[short] for short in words & self._defined.keys())
        )

    def rarity(self, stem: str) -> float:
        """Inverse sentence frequency: a word in every sentence does not tell them apart."""
        return math.log((len(self.sentences) + 1) / (self._counts[stem] or 2) + 0.5)

    def weight(self, words: Iterable[str]) -> float:
        return sum(map(self.rarity, words))

    def found(self, phrase: Stems) -> Stems:
        return frozenset(filter(self._counts.__contains__, phrase))

    def wording(self, text: str) -> Stems:
        """The stems of a phrase as written or as normalised, whichever this abstract is closer to."""
        written, preferred = _wordings(text)
        best = max(preferred, written, key=lambda phrase: len(self.found(phrase)) / max(len(phrase), 1))
        return best.union(*(self._defined[short] for short in self._defined.keys() & best))

    def coverage(self, phrase: Stems) -> list[float]:
        """The share of the phrase, by rarity, that each sentence holds."""
        rarities = {stem: self.rarity(stem) for stem in phrase}
        whole = sum(rarities.values()) or 1.0
        return [sum(rarities[stem] for stem in phrase & sentence) / whole for sentence in self.sentences]


@lru_cache(maxsize=1_000)
def _wordings(text: str) -> tuple[Stems, Stems]:
    return stems(text), stems(normalise(text, "outcome"))


@lru_cache(maxsize=512)
def read(document: Document) -> Reading:
    """One answer asks several things of the same document."""
    return Reading(document)
