"""Mentions of groups, and the features that say whether two of them name the same group."""

from dataclasses import dataclass

import numpy as np

from acres_db.text.tokens import Tokens, words_of

Extent = tuple[int, int]  # first and last token

FILLER = frozenset("the of group groups arm arms patients - ( ) , treated with".split())
CONTROL_WORDS = frozenset("placebo control controls sham usual standard conventional routine no vehicle saline".split())
VAGUE_WORDS = frozenset("intervention treatment experimental study active test observation trial regimen".split())
COMBINATION_WORDS = frozenset("plus + and / combination combined both dual triple".split())
DOSE_UNITS = frozenset("mg g mcg μg µg microg micrograms iu u units ml gy".split())
DOSING_WORDS = DOSE_UNITS | frozenset(
    "kg m2 dose doses dosage high higher low lower medium standard once twice daily weekly monthly day days "
    "week weeks every per b i d bid qd od tid q2w q4w q8w q12w h x - / . %".split()
)
NAME_PAIR_SIZES = (6, 3, 4, 2, 4, 3, 3, 3, 3, 3)


@dataclass(frozen=True)
class Mentions:
    """Mentions in text order. Those with the same words share a name."""

    extents: list[Extent]
    name_of: np.ndarray
    names: list[tuple[str, ...]]

    @property
    def first(self) -> np.ndarray:
        return np.array([first for first, _ in self.extents], int)

    @property
    def last(self) -> np.ndarray:
        return np.array([last for _, last in self.extents], int)


def name_key(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in FILLER) or tuple(words)


def collect_mentions(tokens: Tokens, extents: list[Extent]) -> Mentions:
    numbers: dict[tuple[str, ...], int] = {}
    name_of = [numbers.setdefault(name_key(tokens.words[first : last + 1]), len(numbers)) for first, last in extents]
    return Mentions(extents, np.array(name_of, int), list(numbers))


def name_pair_features(tokens: Tokens, mentions: Mentions) -> np.ndarray:
    """How alike each two names are, with abbreviations spelled out."""
    long_forms = {short.lower(): name_key(words_of(long)) for short, long in tokens.document.abbreviations.items()}
    names = [_Name(words, long_forms) for words in mentions.names]
    features = np.zeros((len(names), len(names), len(NAME_PAIR_SIZES)), np.int64)
    for i, a in enumerate(names):
        holders = sum(a.stems < other.stems for other in names)
        for j, b in enumerate(names[: i + 1]):
            shared = a.stems & b.stems
            if b.stems < a.stems:
                within = min(2, sum(b.stems < other.stems for other in names))
            else:
                within = min(2, holders) if a.stems < b.stems else 0
            features[i, j] = features[j, i] = (
                int(10 * len(shared) / (len(a.stems) + len(b.stems)) + 0.5),
                within,
                1 + (a.numbers == b.numbers) if a.numbers and b.numbers else 3 * bool(a.numbers or b.numbers),
                a.abbreviates(b) or b.abbreviates(a),
                min(3, len(a.stems ^ b.stems)),
                a.control + b.control,
                a.combination + b.combination,
                a.vague + b.vague,
                a.label + b.label,
                min(2, len(a.stems - shared), len(b.stems - shared)),
            )
    return features


def is_label(words: tuple[str, ...]) -> bool:
    """Whether a name is only a tag, as in "group B" or "arm II"."""
    return len(words) == 1 and (len(words[0]) == 1 or words[0] in ("ii", "iii", "iv", "first", "second", "third"))


class _Name:
    def __init__(self, words: tuple[str, ...], long_forms: dict[str, tuple[str, ...]]) -> None:
        spelled = [part for word in words for part in long_forms.get(word, (word,))]
        self.stems = {word[:6] for word in spelled}
        self.numbers = {word for word in words if word[0].isdigit()}
        self.letters = "".join(filter(str.isalnum, "".join(words)))
        self.control = int(not CONTROL_WORDS.isdisjoint(spelled))
        self.combination = int(not COMBINATION_WORDS.isdisjoint(words))
        self.vague = int(VAGUE_WORDS.issuperset(words))
        self.label = int(is_label(words))
        self.initials = {word[0] for word in words}

    def abbreviates(self, other: "_Name") -> bool:
        if not 0 < len(self.letters) <= min(7, len(other.letters) - 2) or self.letters[0] not in other.initials:
            return False
        remaining = iter(other.letters)
        return all(letter in remaining for letter in self.letters)
