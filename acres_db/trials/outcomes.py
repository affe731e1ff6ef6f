"""The outcomes of a trial: those of its results, and those that it names without numbers."""

import re
from dataclasses import replace

from acres_db.text.span import Span
from acres_db.trials.mentions import Extent
from acres_db.trials.outputs import POLARITIES, Tag
from acres_db.trials.primary import PrimaryOutcomes
from acres_db.trials.reading import Reading, tagged_spans, trim
from acres_db.trials.report import Orientation, Outcome, Polarity
from acres_db.trials.row_words import RowWords, is_generic
from acres_db.trials.wording import spell_out
from acres_db.vocabulary import is_patient_oriented, outcome_polarity

_SURE_POLARITY = 0.7  # below this there is no ARR: a harm shown as a benefit is the worst error
_FUNCTION_WORDS = frozenset("the a an of in for from to with and or rate rates incidence".split())


def _key(name: str) -> frozenset[str]:
    return frozenset(
        word.removesuffix("s") for word in re.findall(r"\w+|[<>≤≥]", name.lower()) if word not in _FUNCTION_WORDS
    )


def outcome_of_row(reading: Reading, words: RowWords, primaries: PrimaryOutcomes) -> Outcome | None:
    """None if the abstract never says what the "primary end point" is."""
    tokens = reading.tokens
    extent = words.definition if words.generic else words.outcome
    if not extent or (
        words.generic and (words.definition_chance < 0.1 or is_generic(tokens.words[extent[0] : extent[1] + 1]))
    ):
        return None
    span = tokens.span(*extent)
    mentions = tuple(tokens.span(*place) for place in dict.fromkeys(filter(None, (words.outcome, extent))))
    polarity: Polarity = (
        POLARITIES[int(words.polarity.argmax())] if words.polarity.max() >= _SURE_POLARITY else "unknown"
    )
    orientation: Orientation = "patient" if words.patient_oriented > 0.5 else "disease"
    return Outcome(
        spell_out(span.text, tokens.document, keep_short=True),
        span,
        polarity,
        orientation,
        primaries.includes(span.text, words.primary),
        mentions,
    )


def named_outcomes(reading: Reading) -> list[Extent]:
    """The outcomes that the results and conclusions name, and the sentence that defines the primary one."""
    tokens = reading.tokens
    found = [
        extent for extent, _ in tagged_spans(tokens, reading.tags[:, Tag.OUTCOME], 0.45) if tokens.sentence[extent[0]]
    ]
    return [
        extent for extent in found if not is_generic(tokens.words[extent[0] : extent[1] + 1]) and trim(tokens, *extent)
    ]


class OutcomeList:
    """Outcomes merge only when their words are the same, since "stroke" and "stroke or death" differ."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.primaries = PrimaryOutcomes(reading.tokens)
        self.outcomes: list[Outcome] = []
        self._keys: list[frozenset[str]] = []

    def add(self, outcome: Outcome) -> int:
        key = _key(outcome.name)
        for number, known in enumerate(self.outcomes):
            if self._keys[number] == key and known.polarity == outcome.polarity:
                return self._mention(number, outcome.mentions, outcome.primary)
        self.outcomes.append(outcome)
        self._keys.append(key)
        return len(self.outcomes) - 1

    def add_named(self, extent: Extent) -> int:
        """An outcome with no figures. Words within the outcome of a result are that outcome."""
        tokens = self._reading.tokens
        span = tokens.span(*extent)
        name = spell_out(span.text, tokens.document, keep_short=True)
        key, primary = _key(name), self.primaries.includes(span.text)
        for number, known in enumerate(self.outcomes):
            if any(
                span.start < other.end and other.start < span.end and not other.in_title for other in known.mentions
            ):
                return self._mention(number, (), primary)
        if key in self._keys:
            return self._mention(self._keys.index(key), (span,), primary)
        return self.add(
            Outcome(
                name,
                span,
                outcome_polarity(name),
                "patient" if is_patient_oriented(name) else "disease",
                primary,
                (span,),
            )
        )

    def _mention(self, number: int, mentions: tuple[Span, ...], primary: bool) -> int:
        known = self.outcomes[number]
        self.outcomes[number] = replace(
            known, mentions=tuple(dict.fromkeys(known.mentions + mentions)), primary=known.primary or primary
        )
        return number
