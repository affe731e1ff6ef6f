"""Split a title and its abstract into tokens. A number, a P value and a confidence interval are one token each."""

import math
import re
from functools import lru_cache

import numpy as np

from acres_db.text.document import Document
from acres_db.text.numbers import DIGITS, SPELLED, parse_number, plain_signs
from acres_db.text.span import Span
from acres_db.text.statistics import INTERVAL, INTERVAL_NAME, P_VALUE, parse_p_value, without_groups

MOST_TOKENS = 2500  # four times a long abstract; text after that is stored but not searched for results

# The first alternative takes most words at once: only a few begin a number, a P value or an interval.
_TOKEN = re.compile(
    r"(?!vs|one|tw|th[ri]|f[oi]|si?x|sev|eig|nin|ten|ele|zer|conf|cred|pva|pno|psu|pin|ptr)[a-z]{2}[^\W_]*|[,;:()%=/-]"
    rf"|(?=[Pp2]){without_groups(P_VALUE)}"
    rf"|(?=[89Cc])(?:{without_groups(INTERVAL)}|{without_groups(INTERVAL_NAME)})"
    rf"|(?=[0-9.]){DIGITS}|{SPELLED}|vs\.|[^\W\d_][^\W_]*|\S"
)
_NUMBER = re.compile(rf"[0-9., ]*[0-9]|{SPELLED}")
_P_VALUE, _INTERVAL, _INTERVAL_NAME = map(re.compile, (P_VALUE, INTERVAL, INTERVAL_NAME))
_SAME_WORD = {"vs.": "vs", "versus": "vs", "percent": "%", "[": "(", "]": ")", "{": "(", "}": ")"}
_IMPLIED_VALUES = {"no": 0.0, "none": 0.0, "nil": 0.0, "neither": 0.0, "nobody": 0.0, "all": 100.0}


@lru_cache(maxsize=200_000)
def read_token(token: str) -> tuple[str, float]:
    """A token's word (lower case, numbers in digits) and its value, which is NaN unless it is a number."""
    if _NUMBER.fullmatch(token):
        value = parse_number(token)
        return f"{value:g}", value if value < 1e9 else math.nan
    if match := _P_VALUE.fullmatch(token):
        relation, value = parse_p_value(match)
        return "<p-low>" if relation != ">" and value <= 0.05 else "<p-high>", math.nan
    if _INTERVAL.fullmatch(token):
        return "<interval>", math.nan
    if _INTERVAL_NAME.fullmatch(token):
        return "ci", math.nan
    word = token.lower()
    return _SAME_WORD.get(word, word), _IMPLIED_VALUES.get(word, math.nan)


def words_of(text: str) -> list[str]:
    return [read_token(match[0])[0] for match in _TOKEN.finditer(plain_signs(text))]


class Tokens:
    """The tokens of the title, which is sentence 0, and of each sentence after it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.offset = len(document.title) + 1
        self.original = f"{document.title}\n{document.abstract}"
        self.text = plain_signs(self.original)
        self.headings = ["TITLE", *(sentence.heading for sentence in document.sentences)]
        self.bounds = [0]  # sentence i holds tokens bounds[i] to bounds[i + 1]
        matches: list[re.Match[str]] = []
        extents = [(sentence.start + self.offset, sentence.end + self.offset) for sentence in document.sentences]
        for start, end in [(0, self.offset - 1), *extents]:
            found = list(_TOKEN.finditer(self.text, start, end))
            if len(matches) + len(found) > MOST_TOKENS:
                break
            matches += found
            self.bounds.append(len(matches))
        self.raw = [match[0] for match in matches]
        self.starts = [match.start() for match in matches]
        self.ends = [match.end() for match in matches]
        readings = list(map(read_token, self.raw))
        self.words = [word for word, _ in readings]
        self.values = np.array([value for _, value in readings])
        self.sentence = np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    def __len__(self) -> int:
        return len(self.words)

    def sentence_range(self, token: int) -> range:
        number = self.sentence[token]
        return range(self.bounds[number], self.bounds[number + 1])

    def marks(self, *words: str) -> np.ndarray:
        """Whether each token is one of `words`."""
        return np.fromiter(map(frozenset(words).__contains__, self.words), bool, len(self.words))

    def span(self, first: int, last: int) -> Span:
        return self.span_of_characters(self.starts[first], self.ends[last])

    def span_of_characters(self, start: int, end: int) -> Span:
        shift = self.offset if start >= self.offset else 0
        return Span(start - shift, end - shift, self.original[start:end], in_title=not shift)
