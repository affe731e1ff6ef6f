"""Whether an abstract's conclusion is positive for one of its groups (after Sarker 2014).

"A was more effective than B" is positive for A only, so the groups' names are masked and their order counts.
"""

from collections.abc import Sequence

from acres_db.evidence.direction_cues import kind_of
from acres_db.evidence.linear import Features, LinearModel, load_model, ngrams, sigmoid
from acres_db.evidence.matching import read
from acres_db.evidence.roles import COMPARATOR, INTERVENTION, Roles
from acres_db.text.document import Document
from acres_db.text.sentences import Sentence
from acres_db.vocabulary import comparator_kind, outcome_polarity, section_category, word_class

_MOST_SENTENCES = 3
_CLOSING_SENTENCES = 2


def recommends(
    document: Document, intervention: str, other_groups: Sequence[str] = (), model: LinearModel | None = None
) -> float:
    """The probability that the conclusion says that the intervention works, is better or is recommended."""
    if not document.sentences:
        return 0.0
    scores = (model or load_model("polarity")).score(*polarity_features(document, intervention, other_groups))
    return sigmoid(scores[0]) * sigmoid(scores[1])


def polarity_features(document: Document, intervention: str, other_groups: Sequence[str]) -> Features:
    roles = Roles(read(document), intervention, other_groups)
    closing = conclusion(document)
    bag, values = [], {}
    for place, sentence in enumerate(closing):
        words = [_masked(word) for word in roles.mark(sentence.text)]
        kinds = [word if word[0] == "_" else kind for word in words if word[0] == "_" or (kind := kind_of(word))]
        grams = ngrams(["^", *words])
        bag += grams + ([f"first {gram}" for gram in grams] if place == 0 else [])
        values |= {
            f"cues {gram}": 0.2
            for gram in [*ngrams(["^", *kinds]), *map(" ".join, zip(kinds, kinds[1:], kinds[2:], strict=False))]
        }
        values |= _changes(words)
        values[f"order {min(place, 1)} {_order(words)}"] = 0.3
    values[f"title {_order(roles.mark(document.title))}"] = 0.3
    values[f"kind {comparator_kind(intervention)}"] = 0.5
    values |= {f"against {comparator_kind(group)}": 0.3 for group in other_groups}
    values[f"groups {min(len(other_groups), 3)}"] = 0.3
    earlier = [sentence for sentence in document.sentences if sentence.start < closing[0].start]
    values |= _findings(roles, earlier[-4:])
    values[f"opening {_order(roles.mark(' '.join(sentence.text for sentence in earlier[:2])))}"] = 0.3
    return bag, values


def conclusion(document: Document) -> list[Sentence]:
    """The sentences under a heading of conclusions, or else the last ones."""
    headed = [sentence for sentence in document.sentences if section_category(sentence.heading) == "CONCLUSIONS"]
    plain = [sentence for sentence in document.sentences if "egist" not in sentence.text + (sentence.heading or "")]
    return headed[:_MOST_SENTENCES] or (plain or list(document.sentences))[-_CLOSING_SENTENCES:]


def _masked(word: str) -> str:
    return "0" if word[0].isdigit() else word if word[0] in "_<" else word_class(word) or word


def _order(words: list[str]) -> str:
    return "".join(dict.fromkeys(word for word in words if word in (INTERVENTION, COMPARATOR)))


def _changes(words: list[str]) -> dict[str, float]:
    """More or less, of something good or bad: "reduced mortality" is less of a bad thing."""
    values = {}
    for at, word in enumerate(words):
        if (kind := kind_of(word)) in ("up", "down", "better", "worse"):
            denied = any(kind_of(earlier) == "not" for earlier in words[max(0, at - 5) : at])
            thing = outcome_polarity(" ".join(words[at + 1 : at + 6]))
            values[f"change {denied} {kind} {thing}"] = values[f"change {denied} {kind} {_order(words)[:2]}"] = 0.25
    return values


def _findings(roles: Roles, sentences: list[Sentence]) -> dict[str, float]:
    values: dict[str, float] = {}
    for sentence in sentences:
        words = roles.mark(sentence.text)
        for name in {*filter(None, map(kind_of, words)), _order(words)}:
            values[f"results {name}"] = values.get(f"results {name}", 0) + 0.1
    return values
