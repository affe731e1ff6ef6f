"""What the network is told about each token: its word, its form, and how the abstract uses it elsewhere."""

import math
import re
import zlib
from bisect import bisect
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from acres_db.text.tokens import Tokens, read_token, words_of
from acres_db.trials.arithmetic import number_features

COMMON_WORDS, SUFFIXES = 4000, 1000
# How many values each column of `TokenFeatures.categories` takes.
CATEGORY_SIZES = (8, 14, 7, 10, 3, 3, 2, 5, 3, 2, 2, 3, 4, 4, 4, 4, 4, 8)
_MAGNITUDES = (0, 0.999, 1, 2, 5, 10, 20, 40, 70, 99.99, 100, 1000)
_SECTIONS = [
    re.compile(pattern)
    for pattern in (
        "^TITLE",
        "CONCLU|INTERPRET|DISCUSS",
        "RESULT|FINDING",
        "BACKG|OBJECT|AIM|PURPOSE|INTRO|CONTEXT|IMPORT",
    )
    + ("OUTCOME|MEASURE", ".")
]
_GROUP_WORDS = ("group", "groups", "arm", "arms")
_ASSIGNMENT_WORDS = ("randomized", "randomised", "randomly", "assigned", "allocated")


@dataclass(frozen=True)
class TokenFeatures:
    vectors: np.ndarray  # pretrained word vectors
    lexical: np.ndarray  # a common word's number, and a suffix's
    categories: np.ndarray
    identity: np.ndarray  # equal for tokens that are the same word


def vocabulary_word(word: str) -> str:
    """Numbers stand for their kind, apart from the small ones that name groups and times."""
    if not word[0].isdigit() or word in ("24", "100") or (word.isdecimal() and int(word) <= 12):
        return word
    return "<whole>" if word.isdigit() else "<decimal>"


@cache
def word_vectors() -> tuple[dict[str, int], np.ndarray]:
    """Each word's row, commonest first, and the rows in 8 bits. Row 0 is for unknown words."""
    with (files("acres_db.models") / "word_vectors.npz").open("rb") as file, np.load(file) as arrays:
        words = arrays["words"].tobytes().decode().split("\n")
        return {word: row for row, word in enumerate(words)}, arrays["vectors"]


def token_features(tokens: Tokens) -> TokenFeatures:
    rows, suffixes, shapes, magnitudes = np.array(list(map(_form, tokens.raw))).T
    numbers: dict[str, int] = {}
    identity = np.array([numbers.setdefault(word, len(numbers)) for word in tokens.words])
    vectors = word_vectors()[1][rows].astype(np.float32) / 32
    abbreviation = np.zeros(len(tokens), int)
    for short, long in tokens.document.abbreviations.items():
        long_words = words_of(long)
        abbreviation[tokens.marks(*long_words)] = 2
        if (number := numbers.get(short.lower())) is not None:
            abbreviation[identity == number] = 1
            vectors[identity == number] = word_vectors()[1][[_form(word)[0] for word in long_words]].mean(0) / 24

    def anywhere(marked: np.ndarray) -> np.ndarray:
        return np.bincount(identity, marked).clip(max=2).astype(int)[identity]

    sentence, group_word = tokens.sentence, tokens.marks(*_GROUP_WORDS)
    opens = np.cumsum(tokens.marks("(").astype(int) - tokens.marks(")"))
    first = np.array(tokens.bounds)[sentence]
    glued = np.array(tokens.starts) == np.roll(tokens.ends, 1)
    columns = (
        shapes,
        magnitudes,
        np.array([_section(heading) for heading in tokens.headings])[sentence],
        10 * sentence // (sentence[-1] + 1),
        (opens - np.append(0, opens)[first]).clip(0, 2),
        np.where(np.arange(len(tokens)) == first, 2, glued),
        anywhere(sentence == 0) > 0,
        np.digitize(np.bincount(identity)[identity], (2, 3, 5, 8)),
        anywhere(np.roll(group_word, -1)),
        anywhere(np.roll(group_word, 1)) > 0,
        anywhere((np.bincount(sentence, tokens.marks(*_ASSIGNMENT_WORDS)) > 0)[sentence] & (sentence > 0)) > 0,
        abbreviation,
    )
    categories = np.column_stack([*columns, number_features(tokens)])
    return TokenFeatures(vectors, np.column_stack([rows * (rows < COMMON_WORDS), suffixes]), categories, identity)


@lru_cache(maxsize=200_000)
def _form(token: str) -> tuple[int, int, int, int]:
    word, value = read_token(token)
    word = vocabulary_word(word)
    magnitude = 0 if math.isnan(value) else 1 + bisect(_MAGNITUDES, value - 1e-9)
    suffix = zlib.crc32(word[-3:].encode(errors="replace")) % SUFFIXES
    return word_vectors()[0].get(word, 0), suffix, _shape(token), magnitude


def _shape(token: str) -> int:
    if token.isalpha():
        return 0 if token.islower() else 1 if token.istitle() and len(token) > 1 else 2 if token.isupper() else 3
    return 4 if token.isdigit() else 5 if token.isalnum() else 6 if token[-1].isdigit() else 7


@lru_cache(maxsize=5000)
def _section(heading: str | None) -> int:
    return next((place for place, pattern in enumerate(_SECTIONS, 1) if pattern.search(heading or "")), 0)
